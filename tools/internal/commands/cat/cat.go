// Package cat copies files to standard output.
package cat

import (
	"errors"
	"io"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

var errReadsOwnOutput = errors.New("input file is output file")

// Main is the cat command.
func Main(c *cli.Call) {
	var s style
	o := c.Options("[OPTION]... [FILE]...", "Copy each FILE, or standard input, to standard output.")
	o.Flag("A,show-all", "same as -vET", func() { s.controls, s.ends, s.tabs = true, true, true })
	o.Flag("b,number-nonblank", "number the lines that are not empty", func() { s.number, s.skipBlank = true, true })
	o.Flag("e", "same as -vE", func() { s.controls, s.ends = true, true })
	o.Bool(&s.ends, "E,show-ends", "end each line with $")
	o.Bool(&s.number, "n,number", "number all lines")
	o.Bool(&s.squeeze, "s,squeeze-blank", "print one empty line for a run of them")
	o.Flag("t", "same as -vT", func() { s.controls, s.tabs = true, true })
	o.Bool(&s.tabs, "T,show-tabs", "show tabs as ^I")
	o.NoEffect("u", "do not delay output, which is always so")
	o.Bool(&s.controls, "v,show-nonprinting", "show other control and high bytes as ^X and M-X")
	names := o.Parse()

	write := c.Out.Bytes
	if s != (style{}) {
		d := decorator{style: s, out: c.Out, label: []byte("     0\t")}
		defer d.finish()
		write = d.write
		if s == (style{number: true}) {
			write = d.numberLines
		}
	}
	block := make([]byte, cli.BlockSize)
	c.EachInput(names, func(f sys.File, _ string) error {
		if readsOwnOutput(f) {
			return errReadsOwnOutput
		}
		for {
			n, err := f.Read(block)
			if err == io.EOF {
				return nil
			} else if err != nil {
				return err
			}
			write(block[:n])
			c.Out.Flush()
		}
	})
}

// readsOwnOutput reports whether copying f would never end, as in cat f >> f.
func readsOwnOutput(f sys.File) bool {
	out, err := sys.Stdout.Stat()
	if err != nil || !out.Mode.IsRegular() {
		return false
	}
	in, err := f.Stat()
	if err != nil || in.Inode != out.Inode {
		return false
	}
	offset, err := f.Seek(0, io.SeekCurrent)
	return err == nil && offset < in.Size
}
