package files

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/traces"
)

// mostEntries keeps a list quick, even of a home folder.
const mostEntries = 50_000

// Walk shows visit each folder, nearest first, until it returns false, and reports whether it saw them all.
// It follows no link, and leaves out what is hidden, unreadable, or the table of a result.
func Walk(folder *confined.Folder, visit func(dir string, entries []fs.DirEntry) bool) (whole bool) {
	seen := 0
	for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		entries, _ := fs.ReadDir(folder.FS(), filepath.ToSlash(dir))
		entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return isHidden(e.Name()) })
		if seen > mostEntries || !visit(dir, entries) {
			return false
		}
		seen += len(entries)
		hasManifest := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == traces.ManifestFile })
		for _, entry := range entries {
			if entry.IsDir() && (!hasManifest || !isOfResult(entry.Name())) {
				queue = append(queue, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return true
}

// isMark reports whether a file of this name makes a result or a study of its folder.
func isMark(name string) bool {
	return strings.EqualFold(name, traces.ManifestFile) || strings.EqualFold(name, owned.LabelFile)
}

// isOfResult reports whether a result may have an entry of this name.
func isOfResult(name string) bool {
	name = strings.ToLower(name)
	return isMark(name) || name == owned.SlurmFolder || strings.HasPrefix(name, "input-") || slices.Contains(traces.AllTables(), name)
}

// isResult goes by the first bytes of a manifest or a label, as the server parses no result.
func (s *Store) isResult(dir string) bool {
	const head = 16 << 10
	manifest, _ := s.head(filepath.Join(dir, traces.ManifestFile), head)
	label, _ := s.head(filepath.Join(dir, owned.LabelFile), head)
	return strings.Contains(string(manifest), `"program_version"`) || strings.Contains(string(label), `"scenario_sha256"`)
}
