package text

import "strconv"

// Count writes a number with its thousands set apart, and the thing counted, if any.
func Count[N int | int64](n N, thing string) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	switch {
	case thing == "":
		return digits
	case n == 1:
		return digits + " " + thing
	default:
		return digits + " " + thing + "s"
	}
}
