// Package printf formats as bash's printf builtin does.
package printf

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/engine/internal/shell/quote"
)

// Env is what formatting needs from the shell.
type Env interface {
	// Reserve is told of output about to be made. It may panic to stop it.
	Reserve(bytes int)
	Complain(message string)
	// Assign serves %n.
	Assign(name, value string) bool
	// Zone returns the exported value of TZ.
	Zone() string
	// Started returns when the shell started.
	Started() time.Time
	// Quote serves %q.
	Quote(text string) string
}

type formatter struct {
	env     Env
	args    []string
	out     []byte
	failed  bool
	stopped bool
}

// A spec is one conversion, such as %-8.3s.
type spec struct {
	flags     string
	width     int
	precision int // -1 if absent
}

func (s spec) has(flag byte) bool { return strings.IndexByte(s.flags, flag) >= 0 }

// Format applies format to args, again and again while any are left. After a
// complaint ok is false, and out holds what could be made.
func Format(env Env, format string, args []string) (out []byte, ok bool) {
	f := formatter{env: env, args: args}
	for {
		left := len(f.args)
		env.Reserve(len(format))
		f.once(format)
		if f.stopped || len(f.args) == 0 || len(f.args) == left {
			return f.out, !f.failed
		}
	}
}

func (f *formatter) once(format string) {
	for format != "" && !f.stopped {
		i := strings.IndexAny(format, `\%`)
		if i < 0 {
			f.out = append(f.out, format...)
			return
		}
		f.out, format = append(f.out, format[:i]...), format[i:]
		switch {
		case format[0] == '\\':
			f.checkEscape(format)
			f.out, format = quote.AppendEscape(f.out, format, quote.Format)
		case strings.HasPrefix(format, "%%"):
			f.out, format = append(f.out, '%'), format[2:]
		default:
			format = f.conversion(format)
		}
	}
}

// checkEscape warns of an escape that lacks its digits.
func (f *formatter) checkEscape(s string) {
	if len(s) < 2 || len(s) > 2 && strings.IndexByte("0123456789abcdefABCDEF", s[2]) >= 0 {
		return
	}
	switch s[1] {
	case 'x':
		f.env.Complain(`missing hex digit for \x`)
	case 'u', 'U':
		f.env.Complain("missing unicode digit for " + s[:2])
	}
}

func (f *formatter) complain(format string, args ...any) {
	f.env.Complain(fmt.Sprintf(format, args...))
	f.failed = true
}

func (f *formatter) next() string {
	if len(f.args) == 0 {
		return ""
	}
	arg := f.args[0]
	f.args = f.args[1:]
	return arg
}

// count reads a width or a precision.
func (f *formatter) count(format string) (n int, rest string) {
	if rest, ok := strings.CutPrefix(format, "*"); ok {
		return int(max(min(f.signed(), math.MaxInt32), -math.MaxInt32)), rest
	}
	if rest = strings.TrimLeft(format, "0123456789"); rest == format {
		return 0, rest
	}
	value, _ := strconv.ParseInt(format[:len(format)-len(rest)], 10, 32)
	return int(value), rest
}

func (f *formatter) conversion(format string) (rest string) {
	rest = strings.TrimLeft(format[1:], "#'-+ 0")
	s := spec{flags: format[1 : len(format)-len(rest)], precision: -1}
	if s.width, rest = f.count(rest); s.width < 0 {
		s.width, s.flags = -s.width, s.flags+"-"
	}
	if strings.HasPrefix(rest, ".") {
		s.precision, rest = f.count(rest[1:])
		s.precision = max(s.precision, -1)
	}
	if rest = strings.TrimLeft(rest, "hjlLtz"); rest == "" {
		f.complain("`%s': missing format character", format)
		f.stopped = true
		return ""
	}
	if rest[0] == '(' {
		return f.time(s, format, rest)
	}
	f.convert(s, rest[0])
	return rest[1:]
}

func (f *formatter) convert(s spec, verb byte) {
	switch verb {
	case 's':
		f.text(s, f.next())
	case 'c':
		s.precision = 1
		f.text(s, f.next()+"\x00")
	case 'b':
		var decoded string
		decoded, f.stopped = quote.Decode(f.next(), quote.Argument)
		f.text(s, decoded)
	case 'q', 'Q':
		arg := f.next()
		if verb == 'Q' && s.precision >= 0 {
			arg, s.precision = arg[:min(len(arg), s.precision)], -1
		}
		f.env.Reserve(len(arg) * quote.Growth)
		f.text(s, f.env.Quote(arg))
	case 'n':
		if name := f.next(); name != "" && !f.env.Assign(name, strconv.Itoa(len(f.out))) {
			f.failed, f.stopped = true, true
		}
	case 'd', 'i', 'u', 'o', 'x', 'X':
		f.integer(s, verb)
	case 'f', 'F', 'e', 'E', 'g', 'G', 'a', 'A':
		f.float(s, verb)
	default:
		f.complain("`%c': invalid format character", verb)
		f.stopped = true
	}
}

func (f *formatter) text(s spec, text string) {
	if s.precision >= 0 {
		text = text[:min(len(text), s.precision)]
	}
	f.pad(s, "", 0, text)
}

// pad writes prefix, zeros and body in a field of the spec's width.
func (f *formatter) pad(s spec, prefix string, zeros int, body string) {
	length := len(prefix) + zeros + len(body)
	f.env.Reserve(max(s.width, length))
	if !s.has('-') {
		f.fill(' ', s.width-length)
	}
	f.out = append(f.out, prefix...)
	f.fill('0', zeros)
	f.out = append(f.out, body...)
	if s.has('-') {
		f.fill(' ', s.width-length)
	}
}

func (f *formatter) fill(c byte, n int) {
	if n > 0 {
		f.out = append(f.out, make([]byte, n)...)
		for i := len(f.out) - n; i < len(f.out); i++ {
			f.out[i] = c
		}
	}
}
