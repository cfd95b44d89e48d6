package version

// release is filled in by scripts/release, in the source that goes into an archive.
// So a user's program that builds on that source knows the version too.
const release = ""
