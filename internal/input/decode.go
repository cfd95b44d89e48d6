package input

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// IsTar reports whether the data is a tar archive.
func IsTar(data []byte) bool {
	const magicAt = 257
	return len(data) > magicAt && (hasPrefix(data[magicAt:], "ustar\x00") || hasPrefix(data[magicAt:], "ustar  \x00"))
}

// IsParquet reports whether the data begins as a Parquet file does.
func IsParquet(data []byte) bool {
	return len(data) > 4 && hasPrefix(data, "PAR1") && data[4] < ' ' && data[4] != '\t' && data[4] != '\n' && data[4] != '\r'
}

// decode makes the text from the stored bytes.
func (f *File) decode() (err error) {
	data := f.stored
	if isGzip(data) {
		if data, err = unzip(data); err != nil {
			return err
		}
	}
	if f.Text, err = textOf(data); err == nil && len(bytes.TrimSpace(f.Text)) == 0 {
		return f.At(1).Errorf("the file is empty")
	}
	return err
}

// textOf leaves invalid bytes as they are, since only a format's reader can tell a comment from a value.
func textOf(data []byte) (text []byte, err error) {
	if IsTar(data) || IsParquet(data) {
		return data, nil
	}
	text = data
	if len(data) > 0 && data[0] >= utf8.RuneSelf { // otherwise the call would only copy it
		if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
			return nil, err
		}
	}
	const endOfDOSFile = "\x1a"
	text = withNewlines(bytes.TrimRight(text, endOfDOSFile))
	if zero := bytes.IndexByte(text, 0); zero >= 0 {
		return nil, Position{Line: 1 + bytes.Count(text[:zero], []byte{'\n'})}.Errorf(
			"this is not UTF-8 text: it has a zero byte; unpack an archive, save a spreadsheet as CSV, or save text as UTF-8")
	}
	return text, nil
}

// withNewlines ends each line with \n. Two returns before one, as Python writes on Windows, are one end.
func withNewlines(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	mended := make([]byte, 0, len(text))
	for {
		line, rest, found := bytes.Cut(text, []byte{'\r'})
		mended = append(mended, line...)
		if !found {
			return mended
		}
		if hasPrefix(rest, "\r\n") {
			rest = rest[1:]
		}
		mended, text = append(mended, '\n'), bytes.TrimPrefix(rest, []byte{'\n'})
	}
}

// CheckText refuses a value that is not UTF-8, or has U+FFFD, which decoders put in place of invalid text.
func CheckText(value string) error {
	if !strings.ContainsRune(value, utf8.RuneError) {
		return nil
	}
	return fmt.Errorf("%.60q is not valid text; save the file as UTF-8", value)
}

// CheckText is the function [CheckText] for each line that is no comment. A nil isComment finds none.
func (f *File) CheckText(isComment func(line []byte) bool) error {
	if utf8.Valid(f.Text) && !bytes.Contains(f.Text, []byte("\ufffd")) {
		return nil
	}
	number := 0
	for line := range bytes.Lines(f.Text) {
		number++
		if bad := bytes.IndexRune(line, utf8.RuneError); bad >= 0 && (isComment == nil || !isComment(line)) {
			const before, after = 20, 10
			return f.At(number).Locate(CheckText(string(bytes.TrimSpace(line[max(0, bad-before):min(len(line), bad+after)]))))
		}
	}
	return nil
}

func hasPrefix(text []byte, prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
