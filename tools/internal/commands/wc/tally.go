package wc

import (
	"bytes"
	"io"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/width"
)

// tally counts one input.
type tally struct {
	wanted  [kinds]bool
	counts  [kinds]int64
	utf8    bool
	inWord  uint64 // 0x80 or 0, to line up with the masks of scanASCII
	column  int64
	partial []byte // the start of a character that the block cut
}

func (t *tally) read(f sys.File) error {
	if t.wanted == [kinds]bool{byteCount: true} {
		if info, err := f.Stat(); err == nil && info.Mode.IsRegular() {
			if at, err := f.Seek(0, io.SeekCurrent); err == nil && at < info.Size {
				t.counts[byteCount] = info.Size - at
				if _, err := f.Seek(info.Size, io.SeekStart); err != nil {
					return err
				}
			}
		}
	}
	return cli.EachBlock(f, func(block []byte) {
		t.counts[byteCount] += int64(len(block))
		if t.wanted[lineCount] {
			t.counts[lineCount] += int64(lines.Count(block, '\n'))
		}
		if t.wanted[wordCount] || t.wanted[charCount] || t.wanted[longestLine] {
			t.scan(block)
		}
	})
}

func (t *tally) scan(block []byte) {
	if len(t.partial) > 0 {
		block, t.partial = append(t.partial, block...), nil
	}
	for i := 0; i < len(block); {
		if !t.wanted[longestLine] {
			i = t.scanASCII(block, i)
		}
		for stop := min(i+8, len(block)); i < stop; {
			r, size := rune(block[i]), 1
			switch {
			case r < utf8.RuneSelf:
			case !t.utf8:
				r = 0
			case !utf8.FullRune(block[i:]):
				t.partial = bytes.Clone(block[i:])
				return
			default:
				r, size = utf8.DecodeRune(block[i:])
				if size == 1 {
					i++
					continue
				}
			}
			t.character(r)
			i += size
		}
	}
}

// scanASCII counts eight characters at a time while they are printable or spaces, and returns where it stopped.
func (t *tally) scanASCII(block []byte, start int) int {
	const each, top = 0x0101010101010101, 0x8080808080808080
	i, inWord, words := start, t.inWord, 0
	for ; i+8 <= len(block); i += 8 {
		w := lines.Word(block, i)
		space := (w + (0x80-'\t')*each) &^ (w + (0x7f-'\r')*each)
		if (w|(w+each)|^((w+(0x80-' ')*each)|space))&top != 0 {
			break
		}
		visible := (w + (0x7f-' ')*each) & top
		words += bits.OnesCount64(visible &^ (visible<<8 | inWord))
		inWord = visible >> 56
	}
	t.inWord = inWord
	t.counts[wordCount] += int64(words)
	t.counts[charCount] += int64(i - start)
	return i
}

func (t *tally) character(r rune) {
	t.counts[charCount]++
	switch {
	case r == '\n' || r == '\r' || r == '\f':
		t.column, t.inWord = 0, 0
	case r == '\t':
		t.column, t.inWord = t.column+8-t.column%8, 0
	case r == '\v':
		t.inWord = 0
	case r < ' ' || (r >= 0x7f && r < 0xa0):
	default:
		if t.wanted[longestLine] {
			t.column += int64(width.Rune(r))
		}
		if r == ' ' || (r > 0x7f && (unicode.IsSpace(r) || r == 0x2060)) {
			t.inWord = 0
		} else if t.inWord == 0 {
			t.inWord = 0x80
			t.counts[wordCount]++
		}
	}
	t.counts[longestLine] = max(t.counts[longestLine], t.column)
}
