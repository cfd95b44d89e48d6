package wfformat

import (
	"encoding/binary"
	"math/bits"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Most of a file is indentation and plain strings, so both are passed eight bytes at a time.
const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
)

// peek moves to the next token and returns its first byte, or 0 at the end.
func (s *scanner) peek() byte {
	if s.offset < len(s.json) && s.json[s.offset] > ' ' {
		return s.json[s.offset]
	}
	return s.afterSpace()
}

func (s *scanner) afterSpace() byte {
	json, i := s.json, s.offset
	for i < len(json) {
		switch c := json[i]; c {
		case '\n':
			s.line++
		case ' ', '\t', '\r':
		default:
			s.offset = i
			return c
		}
		for i++; i+8 <= len(json); i += 8 {
			if others := binary.LittleEndian.Uint64(json[i:]) ^ ' '*ones; others != 0 {
				i += bits.TrailingZeros64(others) / 8
				break
			}
		}
	}
	s.offset = i
	return 0
}

// sign reads a token of one byte.
func (s *scanner) sign(wanted byte) {
	if s.peek() == wanted {
		s.offset++
	} else {
		s.fail(errSyntax)
	}
}

// unquote reads the string at the offset.
func (s *scanner) unquote() []byte {
	json, start := s.json, s.offset+1
	for i := start; i+8 <= len(json); i += 8 {
		// The lowest mark is on the first quote, backslash, control character or byte beyond ASCII.
		word := binary.LittleEndian.Uint64(json[i:])
		if marks := (word | (word - ' '*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones)) & highs; marks != 0 {
			if i += bits.TrailingZeros64(marks) / 8; json[i] != '"' {
				break
			}
			s.offset = i + 1
			return json[start:i]
		}
	}
	return s.unescape()
}

func (s *scanner) unescape() []byte {
	end := s.offset + 1
	for ; end < len(s.json) && s.json[end] != '"'; end++ {
		if s.json[end] == '\\' {
			end++
		}
	}
	end = min(end+1, len(s.json))
	unquoted, err := jsontext.AppendUnquote([]byte{}, s.json[s.offset:end])
	s.offset = end
	if err != nil {
		s.fail(errSyntax)
	}
	return unquoted
}

// word reads true, false or null.
func (s *scanner) word() {
	for _, word := range [...]string{"null", "true", "false"} {
		if end := s.offset + len(word); end <= len(s.json) && string(s.json[s.offset:end]) == word {
			s.offset = end
			return
		}
	}
	s.fail(errSyntax)
}

// number reads the number at the offset. One that is too large is infinite.
func (s *scanner) number() float64 {
	const exactDigits = 15 // so many, and their power of ten, are exact; their quotient is then rounded correctly
	start := s.offset
	plain := !s.take('-')
	leadingZero := s.offset < len(s.json) && s.json[s.offset] == '0'
	digits, scale := s.digits(0)
	if leadingZero && scale > 10 {
		s.fail(errSyntax)
	}
	scale = 1
	if s.take('.') {
		digits, scale = s.digits(digits)
	}
	if s.take('e') || s.take('E') {
		plain, _ = false, s.take('+') || s.take('-')
		s.digits(0)
	}
	if plain && s.offset-start <= exactDigits {
		return digits / scale
	}
	value, _ := strconv.ParseFloat(string(s.json[start:s.offset]), 64)
	return value
}

// digits appends one or more to a value, and returns ten to the power of their count too.
func (s *scanner) digits(value float64) (_, scale float64) {
	json, i := s.json, s.offset
	for scale = 1; i < len(json) && json[i]-'0' <= 9; i++ {
		value, scale = 10*value+float64(json[i]-'0'), 10*scale
	}
	s.offset = i
	if scale == 1 {
		s.fail(errSyntax)
	}
	return value, scale
}

func (s *scanner) take(c byte) bool {
	if s.offset == len(s.json) || s.json[s.offset] != c {
		return false
	}
	s.offset++
	return true
}
