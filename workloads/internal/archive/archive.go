// Package archive reads the files of one folder from a tar archive, as which a folder is read too.
package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
)

// Files yields those that are not hidden, each unzipped and called by its name in the folder. It counts the links and special files, which it leaves out.
// The paths in an archive are only names: nothing is opened or written by them.
func Files(text []byte, links *int) iter.Seq2[*input.File, error] {
	return func(yield func(*input.File, error) bool) {
		const mostRatio = 20 // for files that are each gzipped
		archive, room := tar.NewReader(bytes.NewReader(text)), mostRatio*len(text)
		var folder *string
		for {
			header, data, err := next(archive, len(text))
			if errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				yield(nil, fmt.Errorf("the archive is truncated or damaged: %w", err))
				return
			}
			dir, name := path.Split(path.Clean(header.Name))
			switch {
			case header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader || strings.HasPrefix(name, "."):
				continue
			case header.Typeflag != tar.TypeReg:
				*links++
				continue
			case folder != nil && dir != *folder:
				yield(nil, fmt.Errorf("it has files in both %q and %q; give the traces of one day, in one folder", path.Clean(*folder), path.Clean(dir)))
				return
			}
			file, err := input.NewFile(name, data)
			folder = &dir
			if err == nil {
				if room -= len(file.Text); room < 0 {
					err = fmt.Errorf("its files unzip to more than %d times its size, which is the limit", mostRatio)
				}
			}
			if !yield(file, err) || err != nil {
				return
			}
		}
	}
}

func next(archive *tar.Reader, most int) (*tar.Header, []byte, error) {
	header, err := archive.Next()
	if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
		return nil, nil, err
	} else if header.Size > int64(most) { // a sparse file could unfold without limit
		return nil, nil, io.ErrUnexpectedEOF
	}
	data, err := io.ReadAll(archive)
	return header, data, err
}

// Any reports whether a text is an archive, and one of its first few files is accepted.
func Any(text []byte, accept func(*input.File) bool) bool {
	if !input.IsTar(text) {
		return false
	}
	const mostTried = 8
	tried := 0
	for file, err := range Files(text, new(int)) {
		if tried++; err != nil || tried > mostTried {
			break
		} else if accept(file) {
			return true
		}
	}
	return false
}
