package lines

// Word loads the eight bytes at i, little-endian. The caller has checked that they exist.
func Word(p []byte, i int) uint64 { return word(p, i) }

// All returns the lines of data, without their delimiters.
func All(data []byte, delimiter byte) [][]byte {
	all := make([][]byte, 0, Count(data, delimiter)+1)
	for len(data) > 0 {
		end := Index(data, delimiter)
		if end < 0 {
			return append(all, data)
		}
		all, data = append(all, data[:end:end]), data[end+1:]
	}
	return all
}

// Mismatch returns the first position from i on where x and y differ, or the length of x. y is at least as long.
func Mismatch(x, y []byte, i int) int {
	for i+8 <= len(x) && Word(x, i) == Word(y, i) {
		i += 8
	}
	for i < len(x) && x[i] == y[i] {
		i++
	}
	return i
}
