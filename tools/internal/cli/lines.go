package cli

import (
	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/sys"
)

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
