// Package plural makes a noun agree with its number.
package plural

import "strconv"

// Of returns a number and a regular noun, as in "1 file" and "2 files".
func Of[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatInt(int64(n), 10) + " " + noun
}
