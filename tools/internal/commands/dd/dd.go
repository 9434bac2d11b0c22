// Package dd copies a part of a file in blocks.
package dd

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

const summary = `Copy standard input to standard output in blocks, and report the counts. The operands are:
  if=FILE of=FILE      read or write FILE
  bs=N ibs=N obs=N     the size of all blocks, or of those read or written; 512 unless given
  count=N              copy N blocks, or N bytes if N ends in B
  skip=N seek=N        start N blocks into the input or the output
  conv=WORDS           lcase, ucase, swab, sync, notrunc, nocreat, excl, sparse, fsync, fdatasync
  iflag=WORDS          fullblock, count_bytes, skip_bytes
  oflag=WORDS          append, seek_bytes
  status=LEVEL         none, noxfer or progress`

// records counts whole and partial blocks.
type records struct{ whole, partial int64 }

func (r *records) add(n int, size int64) {
	if int64(n) == size {
		r.whole++
	} else {
		r.partial++
	}
}

type copier struct {
	settings
	in, out       sys.File
	read, written records
	total         int64
	pending       []byte // less than an output block
	unpaired      []byte // the byte that swab holds back
}

// Main is the dd command.
func Main(c *cli.Call) {
	k := copier{settings: settings{Call: c, inSize: 512, outSize: 512}, in: sys.Stdin, out: sys.Stdout}
	for _, operand := range c.Options("[KEY=VALUE]...", summary).Parse() {
		k.set(operand)
	}
	k.settle()
	if k.inSize > sys.MemoryLimit()/2 {
		c.Fatalf("memory exhausted by input buffer of size %d bytes", k.inSize)
	}
	k.open()
	defer k.summarize(time.Now())
	k.position()
	k.copy()
}

func (k *copier) open() {
	mustOpen := func(name string, flag int) sys.File {
		f, err := sys.OpenFile(name, flag, 0o666)
		if err != nil {
			k.Fatalf("failed to open %s: %v", cli.Quote(name), err)
		}
		return f
	}
	if k.input != "" {
		k.in = mustOpen(k.input, sys.ReadOnly)
	}
	if k.output == "" {
		return
	}
	flag := sys.WriteOnly | sys.Creat
	if k.converts("nocreat") {
		flag = sys.WriteOnly
	} else if k.converts("excl") {
		flag |= sys.Excl
	}
	if slices.Contains(k.oflag, "append") {
		flag |= sys.Append
	}
	k.out = mustOpen(k.output, flag)
	if info, _ := k.out.Stat(); info.Mode.IsRegular() && !k.converts("notrunc") {
		k.Check(k.output, k.out.Truncate(k.offset(k.seek, k.outSize)))
	}
}

func (k *copier) position() {
	if n := k.offset(k.skip, k.inSize); n > 0 && !k.skipInput(n) && k.report != "none" {
		k.Warnf("%s: cannot skip to specified offset", cli.QuoteIfNeeded(cmp.Or(k.input, "standard input")))
	}
	if n := k.offset(k.seek, k.outSize); n > 0 {
		if _, err := k.out.Seek(n, io.SeekCurrent); err != nil {
			k.Fatalf("%s: cannot seek: %v", cli.QuoteIfNeeded(cmp.Or(k.output, "standard output")), err)
		}
	}
}

// skipInput reports whether the input had n bytes to skip.
func (k *copier) skipInput(n int64) bool {
	if at, err := k.in.Seek(n, io.SeekCurrent); err == nil {
		info, _ := k.in.Stat()
		return !info.Mode.IsRegular() || at <= info.Size
	}
	_, err := io.CopyN(io.Discard, k.in, n)
	return err == nil
}

func (k *copier) copy() {
	blocks, bytes := int64(math.MaxInt64), int64(math.MaxInt64)
	if k.count.bytes && k.count.given {
		bytes = k.count.n
	} else if k.count.given {
		blocks = k.count.n
	}
	buffer := make([]byte, k.inSize)
	direct := k.oneSize > 0 && !k.converts("swab") && !k.converts("lcase") && !k.converts("ucase")
	least := int64(1)
	// The host cuts a long read short, where Linux does that only on a pipe.
	if info, _ := k.in.Stat(); info.Mode.Type() != sys.TypePipe || slices.Contains(k.iflag, "fullblock") {
		least = k.inSize
	}
	for ; blocks > 0 && bytes > 0; blocks-- {
		n, err := io.ReadAtLeast(k.in, buffer[:min(k.inSize, bytes)], int(min(least, bytes)))
		if err == io.EOF {
			break
		} else if err != nil && err != io.ErrUnexpectedEOF {
			k.Errorf("error reading %s: %v", cli.Quote(cmp.Or(k.input, "standard input")), err)
			break
		}
		bytes -= int64(n)
		k.read.add(n, k.inSize)
		if k.converts("sync") {
			clear(buffer[n:])
			n = len(buffer)
		}
		if direct {
			k.write(buffer[:n])
		} else {
			k.gather(k.convert(buffer[:n]))
		}
	}
	k.gather(k.unpaired)
	if len(k.pending) > 0 {
		k.write(k.pending)
	}
}

func (k *copier) convert(block []byte) []byte {
	if lower := k.converts("lcase"); lower || k.converts("ucase") {
		for i, b := range block {
			if b|0x20 >= 'a' && b|0x20 <= 'z' && (b < 'a') == lower {
				block[i] ^= 0x20
			}
		}
	}
	if k.converts("swab") {
		block = append(k.unpaired, block...)
		even := len(block) &^ 1
		block, k.unpaired = block[:even], block[even:]
		for i := 0; i < even; i += 2 {
			block[i], block[i+1] = block[i+1], block[i]
		}
	}
	return block
}

// gather writes the whole output blocks that data completes.
func (k *copier) gather(data []byte) {
	all := append(k.pending, data...)
	whole := int64(len(all)) / k.outSize
	k.pending = all
	if whole > 0 {
		k.send(all[:whole*k.outSize])
		k.written.whole += whole
		k.pending = append(all[:0], all[whole*k.outSize:]...)
	}
}

func (k *copier) write(block []byte) {
	k.send(block)
	k.written.add(len(block), k.outSize)
}

func (k *copier) send(data []byte) {
	n, err := k.out.Write(data)
	k.total += int64(n)
	if err != nil {
		k.Fatalf("error writing %s: %v", cli.Quote(cmp.Or(k.output, "standard output")), err)
	}
}

func (k *copier) summarize(start time.Time) {
	if k.report == "none" {
		return
	}
	k.Stderrf("%d+%d records in\n%d+%d records out\n", k.read.whole, k.read.partial, k.written.whole, k.written.partial)
	if k.report == "noxfer" {
		return
	}
	total, seconds := float64(k.total), max(time.Since(start).Seconds(), 1e-6)
	size := fmt.Sprintf("%d bytes", k.total)
	switch {
	case total == 1:
		size = "1 byte"
	case total >= 1024:
		size += " (" + scaled(total, 1000, "B") + ", " + scaled(total, 1024, "iB") + ")"
	case total >= 1000:
		size += " (" + scaled(total, 1000, "B") + ")"
	}
	k.Stderrf("%s copied, %.6g s, %s/s\n", size, seconds, scaled(total/seconds, 1000, "B"))
}

func scaled(n, base float64, unit string) string {
	power, decimals := 0, 0
	for n /= base; n >= base; n /= base {
		power++
	}
	letter := units.Letters[power]
	if base == 1000 && power == 0 {
		letter = 'k'
	}
	if n < 9.95 {
		decimals = 1
	}
	return fmt.Sprintf("%.*f %c%s", decimals, n, letter, unit)
}
