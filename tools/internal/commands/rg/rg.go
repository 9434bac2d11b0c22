// Package rg searches directories as ripgrep does when its output is not a terminal.
package rg

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

const (
	statusNoMatch = 1
	statusTrouble = 2
)

// target is a file to search.
type target struct {
	name     string
	explicit bool // it was an operand
}

// Main is the rg command.
func Main(c *cli.Call) {
	c.FailStatus = statusTrouble
	started := time.Now()
	s, operands := parseOptions(c)
	if s.mode == listTypes {
		s.types.list(c.Out)
		return
	}
	if s.mode != listFiles && (s.limit == 0 || (len(s.patterns) == 0 && !s.invert)) {
		c.Exit(statusNoMatch)
	}
	if len(operands) == 0 && s.mode != listFiles && !s.patternsFromStdin && hasInput() {
		operands = []string{"-"}
	}
	r := newRunner(c, s, operands)
	seen := r.visitAll(operands)
	if seen == 0 && len(operands) == 0 && s.mode != listFiles && s.sortBy == "" {
		r.complain("No files were searched, which means ripgrep probably applied a filter you didn't expect.")
	}
	r.printTotals(time.Since(started))
	if r.found && s.quiet {
		c.Status = 0
	} else if c.Status == 0 && !r.found {
		c.Status = statusNoMatch
	}
}

// hasInput reports whether standard input is a pipe or a file, rather than a terminal or /dev/null.
func hasInput() bool {
	info, err := sys.Stdin.Stat()
	return err == nil && (info.Mode.IsRegular() || info.Mode.Type() == sys.TypePipe)
}

// visitAll searches or lists every file, and returns how many there were.
func (r *runner) visitAll(operands []string) (seen int) {
	var held []target
	inWalkOrder := r.sortBy == "" || (r.sortBy == "path" && !r.reverse)
	w := newWalker(r.call, r.settings, r.fileError, func(t target) {
		seen++
		if inWalkOrder {
			r.visit(t)
		} else {
			held = append(held, t)
		}
	})
	if len(operands) == 0 {
		w.walkRoot("")
	}
	for _, name := range operands {
		w.operand(name)
	}
	for _, t := range r.sorted(held) {
		r.visit(t)
	}
	return seen
}

func (r *runner) sorted(targets []target) []target {
	times := map[string]int64{}
	for _, t := range targets {
		info, _ := sys.Stat(t.name) // searching it will report the error
		times[t.name] = map[string]int64{"modified": info.Mtime, "accessed": info.Atime, "created": info.Ctime}[r.sortBy]
	}
	slices.SortStableFunc(targets, func(a, b target) int {
		if r.reverse {
			a, b = b, a
		}
		if r.sortBy == "path" {
			return slices.Compare(strings.Split(a.name, "/"), strings.Split(b.name, "/"))
		}
		return cmp.Compare(times[a.name], times[b.name])
	})
	return targets
}

func (r *runner) complain(message string) {
	r.call.Status = statusTrouble
	if !r.silent {
		r.call.Warnf("%s", message)
	}
}

func (r *runner) fileError(name string, err error) {
	message := name + ": " + err.Error()
	var errno sys.Errno
	if errors.As(err, &errno) && errno == sys.ENOENT {
		if !r.showNames || r.sortBy != "" {
			message = name + ": IO error for operation on " + message
		}
		message += " (os error 2)"
	}
	r.complain(message)
}
