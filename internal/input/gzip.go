package input

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Logs unzip to 5 to 30 times their size, and a run of one byte to 1,000 times.
const (
	mostRatio     = 200
	anyRatioBelow = 16 << 20
)

func isGzip(data []byte) bool { return hasPrefix(data, "\x1f\x8b") }

// unzip stops as soon as the text outgrows the part of the data that it has come from.
func unzip(zipped []byte) ([]byte, error) {
	source := bytes.NewReader(zipped)
	reader, err := gzip.NewReader(source)
	if err != nil {
		return nil, damaged(err)
	}
	var text bytes.Buffer
	// The last four bytes give the size, unless the file is truncated or has several members.
	if size := int64(binary.LittleEndian.Uint32(zipped[len(zipped)-4:])); size > largestFile && size <= mostRatio*int64(len(zipped)) {
		return nil, errors.New("the gzip data is truncated, or unzips to more than the limit of 2 GiB")
	} else if size <= 32*int64(len(zipped)) {
		text.Grow(int(size) + bytes.MinRead)
	}
	for {
		_, err := io.CopyN(&text, reader, 1<<20)
		switch size, used := int64(text.Len()), int64(len(zipped)-source.Len()); {
		case size > anyRatioBelow && size > mostRatio*used:
			return nil, fmt.Errorf("the gzip data unzips to more than %d times its size, which is the limit; if that is meant, unzip it first", mostRatio)
		case size > largestFile:
			return nil, errors.New("the gzip data unzips to more than the limit of 2 GiB")
		case errors.Is(err, io.EOF):
			return text.Bytes(), nil
		case err != nil:
			return nil, damaged(err)
		}
	}
}

func damaged(cause error) error {
	return fmt.Errorf("the gzip data is truncated or damaged: %w", cause)
}
