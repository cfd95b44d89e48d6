package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/traces"
)

// toReplace returns what must be removed from dir to make way for the result next, in the
// order of removal. It changes nothing, so that a refusal leaves the old result whole.
func toReplace(dir string, next *traces.Manifest, overwrite bool) (paths []string, err error) {
	at := input.Position{File: dir}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, at.Errorf("this is a file, and a result is a folder")
	}
	for _, in := range next.Inputs {
		if in.Copied {
			if err := owned.Claim(copyPath(dir, in), owned.IsCopy); err != nil {
				return nil, err
			}
		}
	}
	old := owned.Result(dir)
	if old == nil {
		for _, name := range slices.Concat(traces.Tables(), next.Tables(), []string{traces.ManifestFile}) {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				return nil, at.Errorf("it holds %q, which is no part of a result and would be in the way; choose another folder", name)
			}
		}
		return nil, nil
	} else if !overwrite {
		return nil, at.Errorf("it already holds a result; choose another folder, or replace it with --overwrite")
	}
	// The runs go before their detail and the manifest last, so that what a crash leaves is still a result.
	paths = sideFiles(dir, old)
	for _, table := range traces.AllTables() {
		parts, err := tableFiles(filepath.Join(dir, table), slices.Contains(old.Tables(), table), slices.Contains(next.Tables(), table))
		if err != nil {
			return nil, err
		}
		paths = append(paths, parts...)
	}
	return paths, checkNoInput(paths, next)
}

// tableFiles returns the old result's files in the folder of a table, and then the folder if they are
// all that it holds. A user's file may stay, unless the next result would write or read it.
func tableFiles(folder string, inOld, inNext bool) (paths []string, _ error) {
	info, err := os.Lstat(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist) || !inOld && !inNext:
		return nil, nil
	case err != nil:
		return nil, err
	case !info.IsDir() && inNext: // a link may lead into another result
		return nil, owned.InTheWay(folder)
	case !info.IsDir():
		return nil, nil
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		isRead := filepath.Base(folder) == "runs" && filepath.Ext(path) == ".parquet"
		if inOld && owned.IsPart(path) {
			paths = append(paths, path)
		} else if inNext && (isRead || owned.IsPartName(entry.Name())) {
			return nil, owned.InTheWay(path)
		}
	}
	if inOld && len(paths) == len(entries) {
		paths = append(paths, folder)
	}
	return paths, err
}

// sideFiles returns a result's files other than its tables and manifest.
func sideFiles(dir string, manifest *traces.Manifest) []string {
	paths := derived(dir, manifest.Runs)
	for _, in := range manifest.Inputs {
		if path := copyPath(dir, in); in.Copied && owned.IsCopy(path) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	if jobs := jobList(dir); owned.IsJobList(jobs) {
		paths = append(paths, jobs)
	}
	return paths
}

func jobList(dir string) string { return filepath.Join(dir, owned.SlurmFolder, owned.JobsFile) }

var runPage = lazy.Regexp(`^report-(0|[1-9]\d*)\.html$`)

// derived returns what describes a folder's results, and would be wrong for others: the pages of
// simrun report and a study's label. A page such as report-2024.html is the user's choice of name.
func derived(dir string, runs int64) (paths []string) {
	entries, _ := os.ReadDir(dir) // without the folder there are none
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		isPage := name == "report.html"
		if match := runPage().FindStringSubmatch(name); match != nil {
			runID, err := strconv.ParseInt(match[1], 10, 64)
			isPage = err == nil && runID < runs
		}
		if isPage && owned.IsPage(path) || name == owned.LabelFile && owned.IsLabel(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// RemoveStudyFiles removes the page and label of a whole study, which lie outside its parts.
func RemoveStudyFiles(dir string) error { return remove(derived(dir, 0)) }

// checkNoInput refuses to remove a file that the next result could not be verified or repeated without.
func checkNoInput(paths []string, next *traces.Manifest) error {
	for _, in := range next.Inputs {
		source, err := os.Stat(in.Path)
		if in.Copied || err != nil {
			continue
		}
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil && os.SameFile(source, info) {
				return input.Position{File: path}.Errorf("it is an input, and part of the result that would be overwritten; choose another folder")
			}
		}
	}
	return nil
}

// remove removes files and empty folders.
func remove(paths []string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
