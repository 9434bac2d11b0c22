package shell

import (
	"cmp"
	"errors"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/pattern"
	"github.com/leash/leash/engine/internal/shell/vars"
)

// test evaluates [[ ]]. Negated is for the trace alone.
func (sh *shell) test(t *parse.Test, negated bool) (status int) {
	sh.descend()
	switch t.Op {
	case "(":
		status = sh.test(t.Terms[0], false)
	case "!":
		status = statusOf(sh.test(t.Terms[0], !negated) != 0)
	case "&&", "||":
		for _, term := range t.Terms {
			if status = sh.test(term, false); (status == 0) == (t.Op == "||") {
				break
			}
		}
	default:
		status = sh.testOperands(t, negated)
	}
	sh.ascend()
	return status
}

func (sh *shell) traceTest(negated bool, words ...string) {
	if !sh.opts[optXTrace] {
		return
	}
	text := "[[ "
	if negated {
		text += "! "
	}
	for _, word := range words {
		text += cmp.Or(word, "''") + " "
	}
	sh.traceText(text + "]]")
}

// traceEscaped are the other characters that the trace shows as quoted in a pattern.
const traceEscaped = " \"#$%&',./0123456789:;<=>ABCDEFGHIJKLMNOPQRSTUVWXYZ_`abcdefghijklmnopqrstuvwxyz{}~"

func (sh *shell) testOperands(t *parse.Test, negated bool) int {
	if t.Op == "-v" || isComparison(t.Op) {
		return sh.testReferences(t, negated)
	}
	x := sh.text(t.X)
	switch t.Op {
	case "=", "==", "!=":
		special := pattern.Special
		if sh.opts[optXTrace] {
			special += traceEscaped
		}
		source := sh.escapedText(t.Y, special)
		sh.traceTest(negated, x, t.Op, source)
		return statusOf(sh.matchesPattern(x, source, true) == (t.Op != "!="))
	case "=~":
		source := sh.regexText(t.Y)
		sh.traceTest(negated, x, t.Op, strings.ReplaceAll(source, string(pattern.RegexQuote), `\`))
		return sh.matchRegex(x, source)
	}
	if t.Y == nil {
		sh.traceTest(negated, t.Op, x)
		return statusOf(sh.unaryTest(t.Op[1], x))
	}
	y := sh.text(t.Y)
	sh.traceTest(negated, x, t.Op, y)
	return statusOf(sh.binaryTest(x, t.Op, y))
}

// testReferences handles the operators whose operands may hold subscripts.
func (sh *shell) testReferences(t *parse.Test, negated bool) int {
	x := sh.arithmeticText(t.X)
	if t.Op == "-v" {
		sh.traceTest(negated, t.Op, x)
		return statusOf(sh.isSet(x))
	}
	y := sh.arithmeticText(t.Y)
	sh.traceTest(negated, x, t.Op, y)
	a, err := sh.evaluate(x)
	var b int64
	if err == nil {
		b, err = sh.evaluate(y)
	}
	if err != nil {
		sh.arithmeticFailed("[[", err)
		return 1
	}
	return statusOf(compareNumbers(a, t.Op, b))
}

func isComparison(op string) bool {
	return op == "-eq" || op == "-ne" || op == "-lt" || op == "-le" || op == "-gt" || op == "-ge"
}

func compareNumbers(a int64, op string, b int64) bool {
	switch op {
	case "-eq":
		return a == b
	case "-ne":
		return a != b
	case "-lt":
		return a < b
	case "-le":
		return a <= b
	case "-gt":
		return a > b
	}
	return a >= b
}

func (sh *shell) isSet(name string) bool {
	if isNumber(name) {
		return sh.subject(ref{name: name, special: true}, false).set
	}
	if !isReference(name) {
		return false
	}
	r, err := sh.reference(name)
	if err != nil && !r.outOfRange {
		sh.abort(err)
	} else if err != nil && sh.variableOf(r).Has(vars.Indexed) {
		sh.errorf("%s: bad array subscript", r.name)
	}
	if r.all != 0 && sh.variableOf(r).Has(vars.Assoc) {
		r.key, r.all = vars.Key{Name: string(r.all)}, 0
	}
	return sh.subject(r, false).set
}

var modeTests = map[byte]fs.FileMode{
	'd': fs.ModeDir, 'c': fs.ModeCharDevice, 'p': fs.ModeNamedPipe, 'S': fs.ModeSocket, 'h': fs.ModeSymlink, 'L': fs.ModeSymlink,
	'g': fs.ModeSetgid, 'u': fs.ModeSetuid, 'k': fs.ModeSticky, 'r': 0o400, 'w': 0o200, 'x': 0o100,
}

func (sh *shell) unaryTest(op byte, x string) bool {
	switch op {
	case 'n':
		return x != ""
	case 'z':
		return x == ""
	case 'v':
		return sh.isSet(x)
	case 'R':
		return sh.vars.Get(x).Has(vars.Nameref) && sh.vars.Get(x).IsSet()
	case 'o':
		o := findOption(setOptions, x)
		return o != nil && sh.opts[o.option]
	case 't', 'b': // the sandbox has no terminal or block device
		return false
	}
	info, err := sh.proc.Describe(x, op != 'h' && op != 'L')
	switch {
	case err != nil:
		return false
	case op == 'f':
		return info.Mode.IsRegular()
	case op == 's':
		return info.Size > 0
	case op == 'N':
		return info.Modified.After(info.Accessed)
	}
	mask, ok := modeTests[op]
	return !ok || info.Mode&mask != 0
}

// binaryTest compares strings or files.
func (sh *shell) binaryTest(x, op, y string) bool {
	switch op {
	case "=", "==":
		return x == y
	case "!=":
		return x != y
	case "<":
		return x < y
	case ">":
		return x > y
	case "-ot":
		x, y = y, x
	}
	a, errA := sh.proc.Stat(x)
	b, errB := sh.proc.Stat(y)
	if op == "-ef" {
		return errA == nil && errB == nil && a.Inode == b.Inode
	}
	return errA == nil && (errB != nil || a.Modified.After(b.Modified))
}

type regexKey struct {
	source string
	fold   bool
}

const (
	cachedRegexes = 8
	// maxRegexBytes bounds a regex, whose program may be a thousand times as large.
	maxRegexBytes = 32 << 10
	// directMatchWork is the most text times regex that is matched without a chance to stop.
	directMatchWork = 1 << 16
)

func (sh *shell) regex(source string) (*regexp.Regexp, error) {
	key := regexKey{source, sh.opts[optNoCaseMatch]}
	if re := sh.regexes[key]; re != nil {
		return re, nil
	}
	if len(source) > maxRegexBytes {
		sh.exceeded("regular expression too large: the limit is " + strconv.Itoa(maxRegexBytes) + " bytes")
	}
	re, err := pattern.Regex(source, key.fold, sh.hold)
	if err == nil && len(source) <= cachedPatternLength {
		if sh.regexes == nil || len(sh.regexes) == cachedRegexes {
			sh.regexes = map[regexKey]*regexp.Regexp{}
		}
		key.source = strings.Clone(source)
		sh.regexes[key] = re
	}
	return re, err
}

// A pollingReader lets a long match be stopped.
type pollingReader struct {
	*strings.Reader
	sh *shell
}

func (r pollingReader) ReadRune() (rune, int, error) {
	r.sh.poll()
	return r.Reader.ReadRune()
}

func (sh *shell) matchRegex(text, source string) int {
	re, err := sh.regex(source)
	if errors.Is(err, pattern.ErrUnsupported) {
		sh.errorf("[[: %v", err)
	}
	if err != nil {
		return 2
	}
	var spans []int
	if len(text)*len(source) <= directMatchWork {
		spans = re.FindStringSubmatchIndex(text)
	} else {
		spans = re.FindReaderSubmatchIndex(pollingReader{strings.NewReader(text), sh})
	}
	v := sh.vars.EditAt("BASH_REMATCH", 0)
	v.Reset()
	v.MakeArray(vars.Indexed)
	v.Touch()
	for i := 0; i < len(spans); i += 2 {
		v.Set(vars.Key{Index: int64(i / 2)}, text[max(spans[i], 0):max(spans[i+1], 0)])
	}
	return statusOf(spans != nil)
}
