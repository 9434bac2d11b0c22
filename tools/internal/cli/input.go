package cli

import (
	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/sys"
)

// OpenInput opens an operand for reading, where "-" is standard input.
// Close it with Release.
func OpenInput(name string) (sys.File, error) {
	if name == "-" {
		return sys.Stdin, nil
	}
	return sys.Open(name)
}

// EachInput opens each operand in turn, or standard input if there is none.
// An error in opening it or from read is reported after its name, and the
// command goes on to the next.
func (c *Call) EachInput(names []string, read func(f sys.File, name string) error) {
	if len(names) == 0 {
		names = []string{"-"}
	}
	for _, name := range names {
		f, err := OpenInput(name)
		if err == nil {
			err = read(f, name)
			f.Release()
		}
		if err != nil {
			c.Errorf("%s: %v", QuoteIfNeeded(name), err)
		}
	}
}

// ReadInput returns the whole content of an operand, where "-" is standard input.
func ReadInput(name string) ([]byte, error) {
	f, err := OpenInput(name)
	if err != nil {
		return nil, err
	}
	defer f.Release()
	return f.ReadAll()
}

// EachLine is [Call.EachInput] a line at a time. end is the delimiter that the line had, if any.
func (c *Call) EachLine(names []string, delimiter byte, use func(line, end []byte)) {
	r, end := lines.NewReader(nil, delimiter), []byte{delimiter}
	c.EachInput(names, func(f sys.File, _ string) error {
		r.Reset(f)
		for line, ok := r.Next(); ok; line, ok = r.Next() {
			if r.Unterminated {
				use(line, nil)
			} else {
				use(line, end)
			}
		}
		return r.Err()
	})
}
