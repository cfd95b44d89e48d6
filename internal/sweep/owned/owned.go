// Package owned tells the files that simrun wrote from its users'. Simrun may delete or
// replace a file only if its content shows that it is simrun's: a name is no proof.
//
// The signs are those that every release has left, so they must not change.
package owned

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

// Files that simrun keeps beside the tables of a result.
const (
	LabelFile   = "study.json"
	TunedFile   = "best.yaml"
	SlurmFolder = "slurm"
	ScriptFile  = "job.sh" // in SlurmFolder
	JobsFile    = "jobs"   // in SlurmFolder
)

// ScriptMark is a line of every batch script.
const ScriptMark = "# $1 is the shard of this array's task 0. exec lets Slurm's signals reach simrun."

// Exists reports whether anything may be at path, a broken link included.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Same reports whether two paths lead to one file.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Claim returns an error if there is a file at path that is not simrun's.
func Claim(path string, isOwned func(path string) bool) error {
	if Exists(path) && !isOwned(path) {
		return InTheWay(path)
	}
	return nil
}

// InTheWay is the error for a user's file where simrun must write.
func InTheWay(path string) error {
	return input.Position{File: path}.Errorf("it is in the way, and nothing shows that simrun wrote it; move it away, or choose another --out")
}

// inspect applies a test to a plain file. Simrun makes no links.
func inspect(path string, test func(content *io.SectionReader) bool) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // it was only read
	return test(io.NewSectionReader(file, 0, info.Size()))
}

func hasInHead(path, mark string) bool {
	return inspect(path, func(content *io.SectionReader) bool {
		head, _ := io.ReadAll(io.LimitReader(content, 1024)) // a failed read shows no mark
		return bytes.Contains(head, []byte(mark))
	})
}

// Result returns the manifest of the result in dir, or nil. Other programs have a
// manifest.json with a format_version too.
func Result(dir string) *traces.Manifest {
	result, err := traces.Open(dir)
	if err != nil || result.Manifest.ProgramVersion == "" || result.Manifest.Scenario == nil {
		return nil
	}
	return &result.Manifest
}

var partName = lazy.Regexp(`^part-\d{9}\.parquet$`)

// IsPartName reports whether simrun might give this name to a file of a table.
func IsPartName(name string) bool { return partName().MatchString(name) }

// IsPart reports whether path is a file of the table that its folder is named after.
// An empty one counts, as a crash can leave it and it holds nothing to lose.
func IsPart(path string) bool {
	row := strings.TrimSuffix(filepath.Base(filepath.Dir(path)), "s")
	return IsPartName(filepath.Base(path)) && inspect(path, func(content *io.SectionReader) bool {
		if content.Size() == 0 {
			return true
		}
		defer func() { _ = recover() }() // the library's, on a damaged file
		file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		return err == nil && strings.Contains(file.Metadata().CreatedBy, "parquet-go") &&
			strings.EqualFold(file.Schema().Name(), row) && file.Schema().Fields()[0].Name() == "run_id"
	})
}

// hasHash reports whether the SHA-256 of a file begins with the digits.
func hasHash(path, digits string) bool {
	return len(digits) >= 16 && inspect(path, func(content *io.SectionReader) bool {
		hash := sha256.New()
		_, err := io.Copy(hash, content)
		return err == nil && strings.HasPrefix(fmt.Sprintf("%x", hash.Sum(nil)), digits)
	})
}

// IsCopy reports whether path is the copy of an input that came through a pipe.
func IsCopy(path string) bool {
	digits, found := strings.CutPrefix(filepath.Base(path), "input-")
	return found && hasHash(path, digits)
}

// IsProgram reports whether path is the copy of a program that Slurm's jobs run.
func IsProgram(path string) bool { return hasHash(path, filepath.Base(filepath.Dir(path))) }

// IsPage reports whether path is a page of simrun report.
func IsPage(path string) bool { return hasInHead(path, `<meta name="generator" content="Gridloom `) }

// IsScript reports whether path is the batch script of a sweep.
func IsScript(path string) bool { return hasInHead(path, ScriptMark) }

var jobLines = lazy.Regexp(`^(\d+ \d+( \S+)?\n)*$`)

// IsJobList reports whether path is the list of a sweep's Slurm jobs.
func IsJobList(path string) bool {
	return IsScript(filepath.Join(filepath.Dir(path), ScriptFile)) && inspect(path, func(content *io.SectionReader) bool {
		lines, err := io.ReadAll(content)
		return err == nil && jobLines().Match(lines)
	})
}

// Tuned returns the file of a tuned scenario. Its first line has a hash of the rest, so that a file that its user has edited is theirs.
func Tuned(scenario string) []byte {
	return fmt.Appendf(nil, "# The best that simrun tune found (%.8x).\n%s", sha256.Sum256([]byte(scenario)), scenario)
}

// IsTuned reports whether path is such a file, unchanged.
func IsTuned(path string) bool {
	return inspect(path, func(content *io.SectionReader) bool {
		whole, err := io.ReadAll(content)
		_, scenario, _ := strings.Cut(string(whole), "\n")
		return err == nil && bytes.Equal(whole, Tuned(scenario))
	})
}

// IsLabel reports whether path says which study its folder holds.
func IsLabel(path string) bool {
	return inspect(path, func(content *io.SectionReader) bool {
		var label struct {
			Study     string            `json:"study"`
			Warnings  []string          `json:"warnings"`
			Scenarios map[string]string `json:"scenario_sha256"`
		}
		decoder := json.NewDecoder(content)
		decoder.DisallowUnknownFields()
		return decoder.Decode(&label) == nil && label.Study != "" && label.Scenarios != nil
	})
}

// InResult reports whether writing to path would damage a result.
func InResult(path string) bool {
	dir, name := filepath.Dir(path), filepath.Base(path)
	switch {
	case name == traces.ManifestFile:
		return Result(dir) != nil
	case filepath.Ext(name) == ".parquet": // readers take even a new one for part of the table
		return slices.Contains(traces.AllTables(), filepath.Base(dir)) && Result(filepath.Dir(dir)) != nil
	default:
		return name == LabelFile && IsLabel(path) || name == JobsFile && IsJobList(path) || name == ScriptFile && IsScript(path) ||
			IsCopy(path) || IsProgram(path)
	}
}
