// Package text writes values for people and other programs, and keeps users' text
// harmless where it is shown or run.
package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isHarmful reports whether a terminal would act on a character, or it would break
// or reorder the text around it.
func isHarmful(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Printable escapes, as Go would, control characters, marks of writing direction, and
// bytes that are not UTF-8.
func Printable(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, isHarmful) {
		return s
	}
	var escaped strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if isHarmful(r) || r == utf8.RuneError && size == 1 {
			escaped.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		} else {
			escaped.WriteRune(r)
		}
		s = s[size:]
	}
	return escaped.String()
}

// ShellWords joins words so that a POSIX shell reads back just those.
func ShellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		plain := word != "" && !strings.ContainsFunc(word, func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:=,+@%", r)
		})
		quoted[i] = word
		if !plain {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
