package shell

import (
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/engine/internal/shell/quote"
	"github.com/leash/leash/engine/internal/tzdata"
	"github.com/leash/leash/internal/printf"
	"github.com/leash/leash/internal/strftime"
	"github.com/leash/leash/internal/zone"
)

func builtinPrintf(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "v:")
	switch {
	case !ok:
		return 2
	case opts.has('v') && !isReference(opts.value('v')):
		return sh.failf(2, "%v", identifierError(opts.value('v')))
	case len(args) == 0:
		return sh.usage()
	}
	p := &printer{sh: sh}
	p.Formatter = printf.Formatter{Dialect: p, Words: args[1:], UTF8: true, Float: (*printf.Formatter).LongDouble}
	p.Run(args[0])
	if opts.has('v') {
		text, _, _ := strings.Cut(string(p.out), "\x00")
		return statusOf(sh.set(opts.value('v'), text) && !p.failed)
	}
	_, err := sh.proc.Write(sh.proc.File(1), p.out)
	if len(p.out) > 0 {
		sh.outErr = err
	}
	return statusOf(!p.failed)
}

// A printer is bash's dialect of printf.
type printer struct {
	printf.Formatter
	sh     *shell
	out    []byte
	failed bool
}

func (p *printer) Write(text string) { p.out = append(p.out, text...) }

// Reserve charges twice, since the output is copied once it is complete.
func (p *printer) Reserve(bytes int) { p.sh.memory.Hold(2 * bytes) }

func (p *printer) warnf(format string, args ...any) { p.sh.failf(1, format, args...) }

func (p *printer) stopf(format string, args ...any) {
	p.warnf(format, args...)
	p.failed, p.Stopped = true, true
}

func (p *printer) Escape(text string) (rest string) {
	hasDigit := len(text) > 2 && strings.IndexByte("0123456789abcdefABCDEF", text[2]) >= 0
	switch escape := text[:min(len(text), 2)]; {
	case !hasDigit && escape == `\x`:
		p.warnf("missing hex digit for %s", escape)
	case !hasDigit && (escape == `\u` || escape == `\U`):
		p.warnf("missing unicode digit for %s", escape)
	}
	p.out, rest = quote.AppendEscape(p.out, text, quote.Format)
	return rest
}

func (p *printer) Complain(problem printf.Problem, word string) {
	switch problem {
	case printf.OutOfRange:
		p.warnf("warning: %s: Numerical result out of range", word)
	case printf.NotANumber, printf.TrailingText:
		base := ""
		if strings.HasPrefix(word, "0x") {
			base = "hex "
		} else if len(word) > 1 && word[0] == '0' && isNumber(word[1:2]) {
			base = "octal "
		}
		p.warnf("%s: invalid %snumber", word, base)
		p.failed = true
	}
}

func (p *printer) Convert(c printf.Conversion) (rest string) {
	switch c.Verb {
	case 0:
		p.stopf("`%%%s': missing format character", c.Written)
	case '(':
		return p.time(c)
	case 'b':
		var decoded string
		decoded, p.Stopped = quote.Decode(p.Next(), quote.Argument)
		p.Text(c.Spec, decoded)
	case 'q', 'Q':
		word := p.Next()
		if c.Verb == 'Q' && c.Precision >= 0 {
			word, c.Precision = word[:min(len(word), c.Precision)], -1
		}
		p.Reserve(len(word) * quote.Growth)
		p.Text(c.Spec, p.sh.inLocale(quote.Backslashed)(word))
	case 'n':
		name := p.Next()
		ok := name == "" || p.sh.set(name, strconv.Itoa(len(p.out)))
		if !ok {
			p.failed, p.Stopped = true, true
		}
	default:
		if !p.Standard(c.Spec) {
			p.stopf("`%c': invalid format character", c.Verb)
		}
	}
	return c.Rest
}

// time serves %(layout)T.
func (p *printer) time(c printf.Conversion) (rest string) {
	const now, shellStarted = -1, -2
	layout, rest, closed := strings.Cut(c.Rest, ")T")
	if !closed {
		p.warnf("warning: `(%s': invalid time format specification", c.Rest)
		p.Write("%")
		return c.Written + c.Rest
	}
	seconds := int64(now)
	if len(p.Words) > 0 {
		seconds = p.Signed()
	}
	when := time.Unix(seconds, 0)
	switch seconds {
	case now:
		when = time.Now()
	case shellStarted:
		when = p.sh.started
	}
	p.Text(c.Spec, p.sh.formatTime(layout, when))
	return rest
}

// maxTimeBytes is the size of bash's buffer for a time; a longer result is empty.
const maxTimeBytes = 128

// formatTime formats a time in the zone that the exported TZ names.
func (sh *shell) formatTime(layout string, when time.Time) string {
	if layout == "" {
		layout = "%X"
	}
	name := ""
	if sh.isExported("TZ") {
		name = sh.value("TZ")
	}
	return strftime.Libc(layout, when.In(zone.Named(name, tzdata.Load)), maxTimeBytes)
}
