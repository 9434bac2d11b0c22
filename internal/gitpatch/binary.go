package gitpatch

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

const (
	letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	base85  = "0123456789" + letters + "!#$%&()*+-;<=>?@^_`{|}~"
	radix   = uint32(len(base85))
)

// appendLiteral appends data deflated, in lines of base 85 that start with a letter for their length.
func appendLiteral(out, data []byte) []byte {
	var packed bytes.Buffer
	deflater := zlib.NewWriter(&packed)
	_, _ = deflater.Write(data) // writing to memory cannot fail
	_ = deflater.Close()
	out = fmt.Appendf(out, "literal %d\n", len(data))
	for line := range slices.Chunk(packed.Bytes(), len(letters)) {
		out = append(out, letters[len(line)-1])
		for group := range slices.Chunk(line, 4) {
			var padded [4]byte
			copy(padded[:], group)
			value := binary.BigEndian.Uint32(padded[:])
			for unit := radix * radix * radix * radix; unit > 0; unit /= radix {
				out = append(out, base85[value/unit%radix])
			}
		}
		out = append(out, '\n')
	}
	return append(out, '\n')
}

// AppendBinary appends the body of a binary patch that can also be reversed.
func AppendBinary(out, before, after []byte) []byte {
	return appendLiteral(appendLiteral(append(out, "GIT binary patch\n"...), after), before)
}

// DecodeLine reads a line of a binary patch, without its end.
func DecodeLine(line string) (data []byte, ok bool) {
	const groupDigits = 5
	if line == "" || len(line)%groupDigits != 1 {
		return nil, false
	}
	for digits := line[1:]; digits != ""; digits = digits[groupDigits:] {
		var value uint64
		for i := range groupDigits {
			digit := strings.IndexByte(base85, digits[i])
			if digit < 0 {
				return nil, false
			}
			value = value*uint64(radix) + uint64(digit)
		}
		data = binary.BigEndian.AppendUint32(data, uint32(value))
	}
	length := strings.IndexByte(letters, line[0]) + 1
	return data[:min(length, len(data))], length > 0 && length <= len(data)
}
