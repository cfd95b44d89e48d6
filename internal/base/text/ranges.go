package text

import "strconv"

// Ranges writes rising numbers as "0-3 8", with the given separator.
func Ranges(numbers []int, separator byte) string {
	written := make([]byte, 0, 32)
	for i, n := range numbers {
		switch {
		case i == 0:
		case n != numbers[i-1]+1:
			written = append(written, separator)
		case i+1 < len(numbers) && numbers[i+1] == n+1:
			continue
		default:
			written = append(written, '-')
		}
		written = strconv.AppendInt(written, int64(n), 10)
	}
	return string(written)
}
