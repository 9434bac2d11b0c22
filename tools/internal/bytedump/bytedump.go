// Package bytedump reads the input of od, hexdump, xxd and strings, and names its bytes.
package bytedump

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// Stream reads several files as one, in blocks of any size.
type Stream struct {
	call           *cli.Call
	names          []string
	name           string
	file           sys.File
	reader         *lines.Reader
	isOpen, Opened bool // a file is being read; any has been
	Offset         int64
	allowed        int64 // how much more may be read
}

func NewStream(c *cli.Call, names []string) *Stream {
	return &Stream{call: c, names: cli.OrStdin(names), allowed: math.MaxInt64}
}

// Read lets the line reader's buffer take no more than is allowed, which leaves the rest of a pipe to the next command.
func (s *Stream) Read(p []byte) (int, error) {
	for s.allowed > 0 {
		var err error
		if !s.isOpen && len(s.names) == 0 {
			break
		} else if !s.isOpen {
			s.name, s.names, s.isOpen = s.names[0], s.names[1:], true
			s.file, err = cli.OpenInput(s.name)
		}
		n := 0
		if err == nil {
			s.Opened = true
			n, err = s.file.Read(p[:min(int64(len(p)), s.allowed)])
		}
		s.allowed -= int64(n)
		if err == nil {
			return n, nil
		} else if err != io.EOF {
			s.call.Errorf("%s: %v", cli.QuoteIfNeeded(s.name), err)
		}
		s.file.Release()
		s.isOpen = false
	}
	return 0, io.EOF
}

// Window skips some bytes and then allows some. It reports whether there were enough to skip.
func (s *Stream) Window(skip, length int64) bool {
	s.allowed = skip
	s.Offset, _ = io.Copy(io.Discard, s) // errors were reported as they came
	s.allowed, s.reader = length, lines.NewReader(s, 0)
	return s.Offset == skip
}

// next returns up to size bytes and their offset.
func (s *Stream) next(size int) (block []byte, offset int64) {
	for len(s.reader.Pending()) < size && s.reader.Fill() {
	}
	block, offset = s.reader.Pending(), s.Offset
	block = block[:min(size, len(block))]
	s.reader.Skip(len(block))
	s.Offset += int64(len(block))
	return block, offset
}

// Each passes on every block, but prints one * for a run of repeats unless all is set.
func (s *Stream) Each(size int, all bool, show func(block []byte, offset int64)) {
	var previous []byte
	starred := false
	for block, offset := s.next(size); len(block) > 0; block, offset = s.next(size) {
		repeated := !all && bytes.Equal(block, previous)
		if !repeated {
			show(block, offset)
		} else if !starred {
			s.call.Out.String("*\n")
		}
		previous, starred = append(previous[:0], block...), repeated
	}
}

// ByteCount reads an offset or a length: decimal, 0x hexadecimal or 0 octal, with an optional unit.
func ByteCount(c *cli.Call, text, complaint string) int64 {
	if n, err := strconv.ParseUint(text, 0, 63); err == nil {
		return int64(n)
	}
	return units.MustParse(c, text, complaint, 0)
}

// Number reads up to eight bytes, little-endian. Missing ones are zero.
func Number(p []byte) uint64 {
	var padded [8]byte
	copy(padded[:], p)
	return binary.LittleEndian.Uint64(padded[:])
}

func SignExtend(n uint64, size int) int64 { return int64(n<<(64-8*size)) >> (64 - 8*size) }

func IsPrintable(b byte) bool { return b >= ' ' && b <= '~' }

func Dotted(b byte) byte {
	if IsPrintable(b) {
		return b
	}
	return '.'
}

// AsCharacter shows a byte as itself, a C escape or three octal digits.
func AsCharacter(b byte) string {
	if i := strings.IndexByte("\x00\a\b\f\n\r\t\v", b); i >= 0 {
		return `\` + "0abfnrtv"[i:i+1]
	} else if IsPrintable(b) {
		return string(b)
	}
	return strconv.FormatInt(0o1000+int64(b), 8)[1:]
}

// AsName shows an ASCII character, or the name of a control character.
func AsName(b byte) string {
	const names = "nulsohstxetxeotenqackbelbs ht nl vt ff cr so si dledc1dc2dc3dc4naksynetbcanem subescfs gs rs us sp "
	if b == 0x7f {
		return "del"
	} else if b > ' ' {
		return string(b)
	}
	return strings.TrimSpace(names[3*b:][:3])
}

func AppendDotted(out, data []byte) []byte {
	for _, b := range data {
		out = append(out, Dotted(b))
	}
	return out
}
