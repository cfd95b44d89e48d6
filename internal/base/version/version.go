// Package version tells which Gridloom this is.
package version

import (
	"cmp"
	"runtime/debug"
	"slices"
)

// Module is Gridloom's module path.
const Module = "github.com/gridloom/gridloom"

// String returns the version of the release, or the one that Go recorded for the module, or "devel".
func String() string {
	recorded, _ := Recorded()
	return cmp.Or(release, recorded, "devel")
}

// Recorded returns the module's version, if Go knew it, and its checksum, if Go downloaded it.
func Recorded() (version, sum string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range slices.Concat(info.Deps, []*debug.Module{&info.Main}) {
			if module.Path == Module && module.Replace == nil && module.Version != "" && module.Version != "(devel)" {
				return module.Version, module.Sum
			}
		}
	}
	return "", ""
}
