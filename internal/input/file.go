package input

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/gridloom/gridloom/internal/input/confined"
)

// A File is the text of an input file.
type File struct {
	Path  string
	Text  []byte // unzipped; unless tar or Parquet, with \n for line ends and no byte order mark, and perhaps not valid UTF-8
	Piped bool   // it cannot be read again from its path

	stored                 []byte
	lastOffset, lastBreaks int
}

// Stdin is the Path of standard input.
const Stdin = "<stdin>"

// largestFile holds before and after unzipping. It keeps line numbers within an int32.
const largestFile = 1<<31 - 1

var errTooLarge = errors.New("it is larger than the limit of 2 GiB")

// Name returns the Path that the file at a path will have.
func Name(path string) string {
	if path == "-" || path == "/dev/stdin" || path == "/dev/fd/0" || path == "/proc/self/fd/0" {
		return Stdin
	}
	return path
}

// IsDescriptor reports whether a path stands for something that this process has open,
// as a shell's <(command) does, and so lies in no folder.
func IsDescriptor(path string) bool {
	return Name(path) == Stdin || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

// Read loads a file, a pipe, or for "-" standard input.
func Read(path string) (*File, error) {
	path = Name(path)
	stored, piped, err := load(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err // the position already names the file
	}
	if err != nil {
		return nil, Position{File: path}.Locate(err)
	}
	file, err := NewFile(path, stored)
	if err == nil {
		file.Piped = piped
	}
	return file, err
}

func load(path string) (stored []byte, piped bool, err error) {
	source := os.Stdin
	if path == Stdin && confined.On() {
		return nil, false, errors.New("a page has no standard input; name a file in the served folder")
	} else if path != Stdin {
		if source, err = confined.Open(path); err != nil {
			return nil, false, err
		}
		defer func() { _ = source.Close() }() // it was only read
	}
	info, err := source.Stat()
	switch {
	case err != nil:
		return nil, false, err
	case info.IsDir():
		return nil, false, errors.New("it is a folder, not a file")
	case info.Size() > largestFile:
		return nil, false, errTooLarge
	}
	// What is no input shows in its first bytes, however much follows.
	const headSize = 4096
	var all bytes.Buffer
	if _, err = all.ReadFrom(io.LimitReader(source, headSize)); err != nil {
		return nil, false, err
	} else if _, err := textOf(all.Bytes()); err != nil && !isGzip(all.Bytes()) {
		return nil, false, err
	}
	if all.Len() == headSize { // or else it has ended, which a terminal says only once
		all.Grow(int(info.Size()) + bytes.MinRead)
		_, err = all.ReadFrom(io.LimitReader(source, largestFile))
	}
	if int64(all.Len()) > largestFile {
		err = errTooLarge
	}
	return all.Bytes(), IsDescriptor(path) || !info.Mode().IsRegular(), err
}

// NewFile is [Read] for bytes already in memory, which it does not change.
func NewFile(path string, stored []byte) (*File, error) {
	f := &File{Path: path, stored: stored}
	if err := f.decode(); err != nil {
		return nil, f.At(0).Locate(err)
	}
	return f, nil
}

// Stored returns the file as it is stored.
func (f *File) Stored() []byte { return f.stored }

// SHA256 returns the hash of the file as it is stored.
func (f *File) SHA256() string {
	sum := sha256.Sum256(f.stored)
	return hex.EncodeToString(sum[:])
}

// At returns the position of a line.
func (f *File) At(line int) Position { return Position{f.Path, line} }

// AtOffset returns the position of a byte of Text. Calls with rising offsets
// take one pass over the text between them.
func (f *File) AtOffset(offset int) Position {
	offset = min(offset, len(f.Text))
	if offset < f.lastOffset {
		f.lastOffset, f.lastBreaks = 0, 0
	}
	f.lastBreaks += bytes.Count(f.Text[f.lastOffset:offset], []byte{'\n'})
	f.lastOffset = offset
	return f.At(f.lastBreaks + 1)
}

// CheckLines is for the formats that have a record on each line. It refuses a line that is
// longer than the list of a million parents would be.
func (f *File) CheckLines() error {
	const longestLine = 16 << 20
	for start := 0; len(f.Text)-start > longestLine; {
		last := bytes.LastIndexByte(f.Text[start:start+longestLine+1], '\n')
		if last < 0 {
			return f.AtOffset(start).Errorf("the line is longer than the limit of 16 MiB")
		}
		start += last + 1
	}
	return nil
}
