package cli

import (
	"io"
	"math"
	"strings"

	"github.com/leash/leash/tools/internal/sys"
)

// AnyNumber is the maximum of a command that takes as many operands as it is given.
const AnyNumber = math.MaxInt

// ParseBetween is [Options.Parse] that also checks the number of operands.
func (o *Options) ParseBetween(least, most int) []string {
	operands := o.Parse()
	o.call.CheckOperands(operands, least, most)
	return operands
}

// CheckOperands ends the command if it has too few or too many operands.
func (c *Call) CheckOperands(operands []string, least, most int) {
	switch n := len(operands); {
	case n == 0 && least > 0:
		c.Usagef("missing operand")
	case n < least:
		c.Usagef("missing operand after %s", QuoteValue(operands[n-1]))
	case n > most:
		c.Usagef("extra operand %s", QuoteValue(operands[most]))
	}
}

// OrStdin returns the operands, or "-" if there are none.
func OrStdin(names []string) []string {
	if len(names) == 0 {
		return []string{"-"}
	}
	return names
}

// LineEnd sets end to a newline, and declares the option -z that makes it NUL.
//
//go:noinline
func (o *Options) LineEnd(end *byte, longName string) {
	*end = '\n'
	o.Flag("z,"+longName, "end lines with NUL, not newline", func() { *end = 0 })
}

// Assign declares an option that stores a fixed value in target.
//
//go:noinline
func Assign[T any](o *Options, target *T, value T, names, help string) {
	o.Flag(names, help, func() { *target = value })
}

// MustOpen is [OpenInput] for a command that cannot go on without the file.
func (c *Call) MustOpen(name string) sys.File {
	f, err := OpenInput(name)
	c.Check(name, err)
	return f
}

// MustRead returns the whole content of an operand, or ends the command.
func (c *Call) MustRead(name string) []byte {
	f := c.MustOpen(name)
	defer f.Release()
	data, err := f.ReadAll()
	c.Check(name, err)
	return data
}

// Check ends the command if there was an error with the named file.
//
//go:noinline
func (c *Call) Check(name string, err error) {
	if err != nil {
		c.Fatalf("%s: %v", QuoteIfNeeded(name), err)
	}
}

// WriterTo returns a buffer before f, whose failure ends the command.
func (c *Call) WriterTo(f sys.File, name string) *Writer {
	return NewWriter(f, func(err error) { c.Check(name, err) })
}

// RedirectOutput sends the rest of the command's output to a new file.
func (c *Call) RedirectOutput(name string) {
	f, err := sys.Create(name)
	c.Check(name, err)
	c.Out.Flush()
	c.Out.to = f
}

// NamesFrom reads the NUL-ended names of --files0-from, which excludes operands.
func (c *Call) NamesFrom(list string, operands []string) []string {
	if len(operands) > 0 {
		c.Usagef("extra operand %s\nfile operands cannot be combined with --files0-from", Quote(operands[0]))
	}
	f, err := OpenInput(list)
	if err != nil {
		c.Fatalf("cannot open %s for reading: %v", Quote(list), err)
	}
	defer f.Release()
	data, err := f.ReadAll()
	c.Check(list, err)
	if len(data) == 0 {
		return nil
	}
	var names []string
	for i, name := range strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00") {
		if name == "" {
			c.Errorf("%s:%d: invalid zero-length file name", QuoteIfNeeded(list), i+1)
		} else {
			names = append(names, name)
		}
	}
	return names
}

// Ask prints a question on standard error and reports whether the next line of input says yes.
func (c *Call) Ask(question string) bool {
	c.Stderrf("%s", question)
	var b [1]byte
	for yes, first := false, true; ; first = false {
		if n, _ := sys.Stdin.Read(b[:]); n == 0 || b[0] == '\n' {
			return yes
		}
		yes = yes || (first && b[0]|0x20 == 'y')
	}
}

// EachBlock passes f's content to use as it arrives. use may modify the block.
func EachBlock(f io.Reader, use func(block []byte)) error {
	if sharedBlock == nil {
		sharedBlock = make([]byte, BlockSize)
	}
	for {
		n, err := f.Read(sharedBlock)
		if n > 0 {
			use(sharedBlock[:n])
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// sharedBlock saves an allocation for each file.
var sharedBlock []byte

// Repeat writes n copies of b, or none if n is negative.
func (w *Writer) Repeat(b byte, n int) {
	for ; n > 0; n-- {
		w.Buf = append(w.Buf, b)
		w.FlushIfFull()
	}
}
