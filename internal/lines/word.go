package lines

import "unsafe"

// Word loads the eight bytes at i, little-endian. The caller has checked that they exist.
// encoding/binary would load them one by one in wasm. Every supported machine is little-endian.
func Word(p []byte, i int) uint64 {
	return *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(p)), i))
}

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
