package tar

import (
	"archive/tar"
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/sys"
)

const (
	blockSize  = 512
	recordSize = 20 * blockSize
)

func (a *archiver) open(flag int, standard sys.File) sys.File {
	if a.archive == "-" {
		return standard
	}
	f, err := sys.OpenFile(a.archive, flag, 0o666)
	if err != nil {
		a.fatalf("%s: Cannot open: %v", shown(a.archive), err)
	}
	return f
}

// throughFilter starts the command of -I on the archive, and returns the pipe that stands for it.
func (a *archiver) throughFilter(f, piped sys.File, options string) (pipe sys.File, wait func()) {
	command := sys.NewCommand("sh", "-c", a.filter+options)
	command.Files[1-piped] = f
	process, pipe, err := command.StartPiped(piped)
	a.Check(a.filter, err)
	return pipe, func() {
		pipe.Release()
		exit, err := process.Wait(sys.Forever)
		a.Check(a.filter, err)
		if exit.Status != 0 {
			a.fatalf("Child returned status %d", exit.Status)
		}
	}
}

// input is an archive being read.
type input struct {
	*archiver
	plain   *bufio.Reader
	counted codec.Counter
	entries *tar.Reader
	wait    func()
}

func (a *archiver) newInput(f sys.File) *input {
	in := &input{archiver: a, wait: func() {}}
	if a.filter != "" {
		f, in.wait = a.throughFilter(f, sys.Stdout, " -d")
	}
	raw := codec.Buffer(f)
	if _, err := raw.Peek(1); err != nil && err != io.EOF {
		a.fatalf("%s: Cannot read: %v", shown(a.archive), err)
	}
	found := codec.Sniff(raw)
	switch {
	case found != codec.None && (a.mode == appending || a.mode == updating || a.mode == deleting):
		a.fatalf("Cannot update compressed archives")
	case found != codec.None && a.compression == codec.None && a.archive == "-":
		a.fatalf("Archive is compressed. Use %s option", map[codec.Format]string{codec.Gzip: "-z", codec.Bzip2: "-j", codec.Xz: "-J", codec.Zstd: "--zstd"}[found])
	case a.compression != codec.None && found != a.compression:
		in.broken(fmt.Errorf("not in %s format", a.compression))
	}
	a.compression = found
	plain, err := codec.NewReader(found, raw)
	if err != nil {
		in.broken(err)
	}
	in.plain = codec.Buffer(plain)
	in.counted.From = in.plain
	in.entries = tar.NewReader(&in.counted)
	return in
}

// broken ends the command because the archive cannot be read any further.
func (in *input) broken(err error) {
	if in.compression != codec.None {
		in.Stderrf("\n%s: stdin: %s\n", in.compression, codec.DescribeGzip(err))
		in.fatalf("Child returned status 1")
	}
	in.wait()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		in.fatalf("Unexpected EOF in archive")
	}
	in.fatalf("%s: Cannot read: %v", shown(in.archive), err)
}

// next returns the next member, or nil at the end.
func (in *input) next() *tar.Header {
	for {
		atStart := in.counted.N == 0
		h, err := in.entries.Next()
		switch {
		case err == nil && h.Typeflag == tar.TypeXGlobalHeader:
		case err == nil:
			return h
		case atStart && in.counted.N == 0 && in.mode != listing && in.mode != extracting:
			return nil
		case atStart && ((in.counted.N < blockSize && in.endedCleanly()) || errors.Is(err, tar.ErrHeader)):
			in.Errorf("This does not look like a tar archive")
			return nil
		case errors.Is(err, tar.ErrHeader):
			in.Errorf("Damaged header; the rest of the archive is not read")
			return nil
		case err != io.EOF:
			in.broken(err)
		case !in.ignoreZeros || !in.skipZeros():
			return nil
		}
	}
}

// endedCleanly tells the end of the data from a failure to decompress it.
func (in *input) endedCleanly() bool {
	_, err := in.plain.Peek(1)
	return err == io.EOF
}

// skipZeros moves on to an archive that follows the one just ended, if there is one.
func (in *input) skipZeros() bool {
	for {
		block, err := in.plain.Peek(blockSize)
		if err != nil {
			return false
		} else if lines.Count(block, 0) < blockSize {
			in.entries = tar.NewReader(&in.counted)
			return true
		}
		_, _ = in.plain.Discard(blockSize) // it has been peeked at
	}
}

// close reads to the end, where the checksum of a compressed stream is.
func (in *input) close() {
	if _, err := codec.Copy(io.Discard, &in.counted); err != nil {
		in.broken(err)
	}
	in.wait()
	if in.totals {
		in.Stderrf("Total bytes read: %d\n", in.counted.N)
	}
}

// output is an archive being written.
type output struct {
	*archiver
	entries *tar.Writer
	counted codec.Counter
	closers []func() error

	inGNUHeader bool
}

func (a *archiver) newOutput(f sys.File, offset int64) *output {
	out := &output{archiver: a}
	if a.filter != "" {
		var wait func()
		f, wait = a.throughFilter(f, sys.Stdin, "")
		out.closers = append(out.closers, func() error { wait(); return nil })
	}
	buffered := bufio.NewWriterSize(f, cli.BlockSize)
	out.counted, out.closers = codec.Counter{To: buffered, N: offset}, append(out.closers, buffered.Flush)
	if a.compression != codec.None {
		w, err := codec.NewWriter(a.compression, buffered, 0)
		out.check(err)
		out.counted.To, out.closers = w, append(out.closers, w.Close)
	}
	out.entries = tar.NewWriter(out)
	return out
}

func (out *output) writeHeader(h *tar.Header) error {
	out.inGNUHeader = h.Format == tar.FormatGNU && h.Devmajor == 0 && h.Devminor == 0
	defer func() { out.inGNUHeader = false }()
	return out.entries.WriteHeader(h)
}

// Write leaves a header's unused device numbers blank, as GNU tar does, so that
// a reproducible archive has the same checksum.
func (out *output) Write(block []byte) (int, error) {
	const checksum, magic, devices = 148, 257, 329
	const zeros = "0000000\x000000000\x00"
	if out.inGNUHeader && len(block) == blockSize && string(block[magic:magic+8]) == "ustar  \x00" && string(block[devices:devices+len(zeros)]) == zeros {
		sum, _ := strconv.ParseInt(string(block[checksum:checksum+6]), 8, 32) // the library has just written it
		block = slices.Clone(block)
		clear(block[devices : devices+len(zeros)])
		copy(block[checksum:], fmt.Sprintf("%06o", sum-14*'0'))
	}
	return out.counted.Write(block)
}

func (out *output) check(err error) {
	if err != nil {
		out.fatalf("%s: Cannot write: %v", shown(out.archive), err)
	}
}

func (out *output) close() {
	out.check(out.entries.Close())
	_, err := out.counted.Write(make([]byte, (recordSize-out.counted.N%recordSize)%recordSize))
	out.check(err)
	for _, finish := range slices.Backward(out.closers) {
		out.check(finish())
	}
	if out.totals {
		out.Stderrf("Total bytes written: %d\n", out.counted.N)
	}
}
