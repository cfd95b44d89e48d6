package input

import (
	"archive/tar"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/gridloom/gridloom/internal/input/confined"
)

const largestFolder = 1 << 30

// ReadFileOrFolder is [Read], but takes a folder too. Its text is then a tar archive of the
// files directly in it, other than hidden ones, and its hash is that of what sha256sum
// prints for those, in name order.
func ReadFileOrFolder(path string) (*File, error) {
	if info, err := confined.Stat(path); err != nil || !info.IsDir() || IsDescriptor(path) {
		return Read(path)
	}
	file, err := readFolder(path)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, Position{File: failed.Path}.Locate(failed.Err)
	}
	return file, Position{File: path}.Locate(err)
}

func readFolder(path string) (*File, error) {
	entries, err := confined.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var text, sums bytes.Buffer
	archive := tar.NewWriter(&text)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		name := filepath.Join(path, entry.Name())
		info, err := confined.Stat(name)
		switch {
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular():
			continue
		case int64(text.Len())+info.Size() > largestFolder:
			return nil, errors.New("it is a folder of more than 1 GiB")
		}
		data, err := confined.ReadFile(name)
		if err != nil {
			return nil, err
		}
		headerErr := archive.WriteHeader(&tar.Header{Name: "./" + entry.Name(), Size: int64(len(data)), Format: tar.FormatGNU})
		if _, err = archive.Write(data); err != nil || headerErr != nil {
			return nil, cmp.Or(headerErr, err)
		}
		sums.Write(fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(data), entry.Name()))
	}
	if sums.Len() == 0 {
		return nil, errors.New("it is a folder with no files directly in it; name a file, or the folder that has the traces themselves")
	}
	err = archive.Close()
	return &File{Path: path, Text: text.Bytes(), stored: sums.Bytes()}, err
}
