package scenario

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/keys"
	"github.com/gridloom/gridloom/workloads"
)

// A parsedFile is a file in a foreign format, or one in our own keys.
type parsedFile struct {
	path     string
	contents *workloads.Contents
	keys     *config.Node
}

var ownKey = lazy.Regexp(`(?m)(^|[{,]\s*)"?(hosts|tasks|transfers|mix|platform|workload)"?\s*:`)

// parseOwnKeys reads a file that is in no foreign format. It returns nil if it does
// not seem to be in our keys either.
func parseOwnKeys(file *input.File) (*config.Node, error) {
	if !ownKey().Match(file.Text) || input.IsTar(file.Text) || input.IsParquet(file.Text) || bytes.HasPrefix(bytes.TrimSpace(file.Text), []byte("<")) || bytes.Contains(file.Text, []byte(`"workflow"`)) {
		return nil, nil //nolint:nilnil // the foreign reader's error stands
	}
	root, err := config.Parse(file)
	for _, key := range []string{"hosts", "tasks", "transfers", mixKey, "platform", "workload"} {
		if root.Get(key) != nil {
			return root, err
		}
	}
	return nil, err
}

// parseFile reads the file that use names. The caller holds the lock.
func (r *Resolver) parseFile(kind string, use *config.Node, known []string, options workloads.Options) (parsedFile, error) {
	if use.Kind != config.Scalar {
		return parsedFile{}, use.At.Errorf("use must be a name or a file")
	}
	file, err := r.readFile(kind, use, known)
	if err != nil {
		return parsedFile{}, err
	}
	path := file.Path
	key, err := json.Marshal(options) // fmt would round the figures
	if err != nil {
		return parsedFile{}, use.At.Locate(err)
	}
	return r.parsed.get(r.notes, path+"\x00"+string(key), func() (p parsedFile, weight int, err error) {
		p.path = path
		options.Open = func(name string, line int) (string, []byte, error) {
			named, err := r.namedFile(config.NewScalar(name, file.At(line)))
			if err != nil {
				return "", nil, err
			}
			return named.Path, named.Text, nil
		}
		if p.contents, err = workloads.Parse(path, file.Text, options); err != nil {
			keys, ownErr := parseOwnKeys(file)
			if keys == nil {
				return p, 0, cmp.Or(ownErr, err)
			}
			return parsedFile{path: path, keys: keys}, len(file.Text) / 20, nil
		}
		r.warnOfNotes(path, p.contents.Notes)
		return p, len(file.Text) / 200, nil
	})
}

// namedFile reads a file that a value inside a platform or workload names. The caller holds the lock.
func (r *Resolver) namedFile(name *config.Node) (*input.File, error) {
	return r.readFile("file", name, nil)
}

func (r *Resolver) namedFiles() *keys.Files {
	return &keys.Files{Open: r.namedFile, Warn: r.warnOfNotes, Named: r.Catalog.Of}
}

func (r *Resolver) warnOfNotes(path string, notes []string) {
	if len(notes) > 0 {
		r.warnOnce(path + ": " + strings.Join(notes, "; "))
	}
}

func (r *Resolver) readFile(kind string, use *config.Node, known []string) (*input.File, error) {
	path := locate(use)
	if file := r.files[use.Text]; file != nil {
		if r.filesFixed && file.Piped && use.At.Line == 0 {
			return nil, use.At.Errorf("the result has its own copy of an input called %s; give this one as a file", use.Text)
		} else if !r.filesFixed && filepath.Clean(file.Path) != filepath.Clean(input.Name(path)) {
			return nil, use.At.Errorf("%s means both %s and %s; spell one of them differently", use.Text, file.Path, path)
		}
		return file, nil
	}
	if _, err := confined.Stat(path); err != nil && path != "-" && !strings.ContainsAny(use.Text, `./\`) {
		return nil, use.At.Locate(neitherNameNorFile(kind, use.Text, known))
	} else if err = r.takeStdin(path, use.At); err != nil {
		return nil, err
	}
	file, err := input.ReadFileOrFolder(path)
	if err != nil && use.At.File != "" {
		return nil, use.At.Errorf("%w", err)
	} else if err != nil {
		return nil, err
	}
	r.files[use.Text] = file
	return file, nil
}

// neitherNameNorFile says what else would do, unless the name looks like a slip.
func neitherNameNorFile(kind, name string, known []string) error {
	err := input.Unknown(kind, name, known)
	if len(known) == 0 || isSlipOfAny(name, known) {
		return err
	}
	return fmt.Errorf("%w (`simrun list` has all the names; a file will do too)", err)
}

// locate returns the path of the file that a value names. Paths in a file are
// relative to it, and those in flags, which have no line, or in a pipe to the working folder.
func locate(use *config.Node) string {
	if use.At.Line == 0 || filepath.IsAbs(use.Text) || use.Text == "-" || input.IsDescriptor(use.At.File) {
		return use.Text
	}
	return filepath.Join(filepath.Dir(use.At.File), use.Text)
}

// writtenOut returns the platform or workload that a file in our own keys writes
// out, alone or as part of a scenario, with the user's further keys on top.
func (p parsedFile) writtenOut(kind string, user *config.Node) (*config.Node, error) {
	node := p.keys
	if inner := node.Get(kind); inner != nil {
		node = inner
	}
	if node.Kind != config.Map || node.Get(config.UseKey) != nil {
		return nil, node.At.Errorf("a file that is used as a %s must write it out", kind)
	}
	for _, e := range user.Without(config.UseKey).Entries {
		node = node.With(e.Key, e.Value)
	}
	return node, nil
}
