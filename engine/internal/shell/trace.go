package shell

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/quote"
	"github.com/leash/leash/engine/internal/shell/vars"
)

// traceText writes a line of set -x.
func (sh *shell) traceText(text string) {
	if !sh.opts[option.XTrace] || sh.tracing {
		return
	}
	sh.tracing = true
	substituted := sh.substituted
	prefix := sh.prompt(sh.value("PS4"))
	sh.substituted, sh.tracing = substituted, false
	if prefix != "" {
		prefix = strings.Repeat(prefix[:charLength(prefix, false)], min(sh.traceLevel, 100)) + prefix
	}
	fd, err := strconv.Atoi(sh.value("BASH_XTRACEFD"))
	if err != nil || sh.proc.File(fd) == nil {
		fd = 2
	}
	// Bash too goes on if the trace cannot be written.
	_ = sh.proc.WriteString(fd, prefix+text+"\n")
}

func (sh *shell) traceCommand(args []string) {
	if !sh.opts[option.XTrace] {
		return
	}
	words := make([]string, len(args))
	for i, arg := range args {
		if d := sh.deferred[arg]; d != nil {
			sh.traceElements(d, slices.ContainsFunc(args[:i], isAssocOption))
			arg = d.Name
		}
		words[i] = sh.quoted(quote.Traced, arg)
	}
	sh.traceText(sh.join(words, " "))
}

func isAssocOption(arg string) bool { return strings.HasPrefix(arg, "-") && strings.Contains(arg, "A") }

// traceElements shows a declaration's array, which it has to expand early.
func (sh *shell) traceElements(d *deferredArray, assoc bool) {
	d.elements = sh.expandElements(d.Elements, assoc || sh.lookup(d.Name).Has(vars.Assoc))
	words := make([]string, len(d.elements))
	for i, e := range d.elements {
		e.subscript, e.value = sh.quoted(quote.Single, e.subscript), sh.quoted(quote.Single, e.value)
		words[i] = e.text()
	}
	sh.traceText(d.Name + assignmentOperator(d.Append) + "(" + sh.join(words, " ") + ")")
}

func assignmentOperator(appending bool) string {
	if appending {
		return "+="
	}
	return "="
}

func (sh *shell) traceAssignment(w *parse.Word, value string) {
	if !sh.opts[option.XTrace] {
		return
	}
	target := w.Assign.Name
	if w.Assign.Index != nil {
		target = w.Text[:max(strings.Index(w.Text, "]="), strings.Index(w.Text, "]+="))+1]
	}
	sh.traceValue(target, w.Assign.Append, value)
}

func (sh *shell) traceValue(target string, appending bool, value string) {
	if value != "" {
		value = sh.quoted(quote.Traced, value)
	}
	sh.traceText(target + assignmentOperator(appending) + value)
}

func (sh *shell) traceHead(cmd *parse.Command) {
	if sh.opts[option.XTrace] {
		sh.line = cmd.Line
		sh.traceText(strings.TrimSuffix(parse.FormatCommand(cmd), " "))
	}
}

// prompt decodes and expands a prompt such as PS4.
func (sh *shell) prompt(text string) string {
	if !strings.ContainsAny(text, "\\$`") {
		return text
	}
	b := sh.memory.NewText()
	for {
		before, rest, found := strings.Cut(text, `\`)
		b.Add(before)
		if !found {
			break
		}
		var decoded string
		decoded, text = sh.promptEscape(rest)
		b.Add(decoded)
	}
	sh.descend()
	defer sh.ascend()
	w, err := parseFragment(sh, b.String(), (*parse.Parser).Document)
	if !sh.check(err) {
		return b.String()
	}
	// An error leaves the prompt as it is, and the command goes on.
	text, status := b.String(), sh.status
	if sh.contain(func() { text = sh.documentText(&parse.Redirect{Body: w}) }) == exitShell {
		panic(exitShell)
	}
	sh.status = status
	return text
}

var promptEscapes = map[byte]string{
	'a': "\a", 'e': "\x1b", 'n': "\n", 'r': "\r", '\\': `\`, '$': `\$`, '[': "", ']': "", '"': `"`,
	'h': hostName, 'H': hostName, 'u': userName, 'l': "tty", 'v': "5.2", 'V': "5.2.15",
}

var promptLayouts = map[byte]string{'d': "%a %b %d", 't': "%H:%M:%S", 'T': "%I:%M:%S", '@': "%I:%M %p", 'A': "%H:%M"}

// promptEscape decodes what follows a backslash.
func (sh *shell) promptEscape(s string) (decoded, rest string) {
	if s == "" {
		return `\`, ""
	}
	c := s[0]
	if decoded, ok := promptEscapes[c]; ok {
		return decoded, s[1:]
	}
	if n, err := strconv.ParseUint(s[:min(len(s), 3)], 8, 16); err == nil {
		return strings.Trim(string([]byte{byte(n)}), "\x00"), s[min(len(s), 3):]
	}
	rest = s[1:]
	switch {
	case promptLayouts[c] != "":
		decoded = sh.formatTime(promptLayouts[c], time.Now())
	case strings.HasPrefix(s, "D{"):
		decoded, rest, _ = strings.Cut(s[2:], "}")
		decoded = sh.formatTime(decoded, time.Now())
	case c == '!':
		decoded = strconv.Itoa(sh.history.Next())
	case c == '#':
		decoded = strconv.Itoa(sh.linesRead)
	case c == 'j':
		decoded = strconv.Itoa(len(sh.jobs))
	case c == 's':
		decoded = path.Base(sh.name)
	case c == 'w':
		decoded = sh.abbreviate(sh.value("PWD"))
	case c == 'W':
		decoded = path.Base(sh.abbreviate(sh.value("PWD")))
	default:
		return `\` + s[:1], rest
	}
	return quote.Escape(decoded, "$`\\"), rest
}

// startTimer returns the function that reports for time. The sandbox does not
// count processor time, so that reads as zero.
func (sh *shell) startTimer(posix bool) func() {
	start := time.Now()
	return func() {
		format, ok := sh.lookup("TIMEFORMAT").Scalar()
		if posix {
			format = "real %2R\nuser %2U\nsys %2S"
		} else if !ok {
			format = "\nreal\t%3lR\nuser\t%3lU\nsys\t%3lS"
		}
		if text, bad := formatTimes(format, time.Since(start)); bad != "" {
			sh.errorf("TIMEFORMAT: `%s': invalid format character", bad)
		} else if format != "" {
			sh.proc.Warn(text)
		}
	}
}

func formatTimes(format string, elapsed time.Duration) (text, bad string) {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(format, "%")
		if !found || rest == "" {
			return b.String() + format, ""
		}
		b.WriteString(before)
		digits := 3
		if isNumber(rest[:1]) {
			digits, rest = min(int(rest[0]-'0'), 3), rest[1:]
		}
		rest, long := strings.CutPrefix(rest, "l")
		switch verb := rest[:min(len(rest), 1)]; verb {
		case "%":
			b.WriteByte('%')
		case "P":
			b.WriteString("0.00")
		case "R", "E":
			b.WriteString(formatSeconds(elapsed, digits, long))
		case "U", "S":
			b.WriteString(formatSeconds(0, digits, long))
		default:
			return "", verb + " "[len(verb):]
		}
		format = rest[1:]
	}
}

func formatSeconds(d time.Duration, digits int, long bool) string {
	fraction := strings.TrimSuffix(fmt.Sprintf(".%03d", d.Milliseconds()%1000)[:1+digits], ".")
	if seconds := int64(d / time.Second); long {
		return fmt.Sprintf("%dm%d%ss", seconds/60, seconds%60, fraction)
	}
	return fmt.Sprintf("%d%s", d/time.Second, fraction)
}
