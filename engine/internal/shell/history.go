package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/glob"
)

// history is the list that set -o history keeps. Subshells share its lines, so
// none is changed in place.
type history struct {
	lines    []string
	dropped  int  // from the start, which keeps the numbers of the rest
	unsaved  int  // at the end, for history -a
	fileRead int  // lines of the file, for history -n
	current  bool // the last line is the one that is running
}

func (h *history) next() int { return h.dropped + len(h.lines) + 1 }

func (sh *shell) addHistory(line string) {
	h := &sh.history
	sh.keep(len(line) + fieldBytes)
	h.lines, h.current = append(h.lines, strings.Clone(line)), false
	if size, err := strconv.Atoi(sh.value("HISTSIZE")); err == nil && size >= 0 && len(h.lines) > size {
		h.dropped += len(h.lines) - size
		sh.deleteHistory(0, len(h.lines)-size)
	}
}

func (sh *shell) deleteHistory(from, to int) {
	h := &sh.history
	for _, line := range h.lines[from:to] {
		sh.keep(-len(line) - fieldBytes)
	}
	if h.current = h.current && to < len(h.lines); from == 0 {
		h.lines = h.lines[to:]
	} else {
		h.lines = slices.Concat(h.lines[:from], h.lines[to:])
	}
}

// recordLine adds a line of the script, unless HISTCONTROL or HISTIGNORE leaves it out.
func (sh *shell) recordLine(text string) {
	h, line := &sh.history, strings.Trim(text, "\n")
	control := strings.Replace(sh.value("HISTCONTROL"), "ignoreboth", "ignorespace:ignoredups", 1)
	if h.current = false; strings.Contains(control, "ignorespace") && strings.HasPrefix(line, " ") ||
		strings.Contains(control, "ignoredups") && len(h.lines) > 0 && h.lines[len(h.lines)-1] == line ||
		slices.ContainsFunc(glob.SplitList(sh.value("HISTIGNORE")), func(source string) bool { return sh.matchesPattern(line, source, true) }) {
		return
	}
	sh.addHistory(line)
	h.unsaved, h.current = h.unsaved+1, len(h.lines) > 0
}

func (sh *shell) readHistory(file string, skip int) error {
	text, err := sh.readFile(file)
	sh.history.fileRead = 0
	for line := range strings.Lines(text) {
		if sh.history.fileRead++; sh.history.fileRead > skip && line != "\n" {
			sh.addHistory(strings.TrimSuffix(line, "\n"))
		}
	}
	return err
}

// writeHistory writes all lines, or with the operator >> the unsaved ones.
func (sh *shell) writeHistory(file, op string) error {
	h := &sh.history
	lines := h.lines
	if op == ">>" {
		lines = lines[max(len(lines)-h.unsaved, 0):]
		h.fileRead, h.unsaved = h.fileRead+len(lines), 0
	}
	f, err := sh.openTarget(file, op)
	if err != nil {
		return err
	}
	defer f.Release()
	_, err = sh.proc.Write(f, []byte(sh.join(append(slices.Clip(lines), ""), "\n")))
	return err
}

func (sh *shell) loadHistory() {
	_ = sh.readHistory(sh.value("HISTFILE"), 0) // there is none the first time
}

func (sh *shell) saveHistory() {
	if file := sh.value("HISTFILE"); sh.interactive && !sh.subshell && sh.history.unsaved > 0 && file != "" {
		sh.check(sh.writeHistory(file, ">>"))
	}
}

func builtinHistory(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "acd:nrsw")
	if !ok {
		return 2
	}
	h := &sh.history
	if opts.has('c') {
		sh.deleteHistory(0, len(h.lines))
		h.dropped, h.unsaved = 0, 0
	}
	switch {
	case opts.has('s') && len(args) > 0:
		if h.current {
			sh.deleteHistory(len(h.lines)-1, len(h.lines))
		} else {
			h.unsaved++
		}
		sh.addHistory(sh.join(args, " "))
	case opts.has('d'):
		return sh.deleteHistoryRange(opts.value('d'))
	case opts.last("anrw") != 0:
		return sh.transferHistory(opts.last("anrw"), append(args, cmp.Or(sh.value("HISTFILE"), sh.value("HOME")+"/.history"))[0])
	case len(opts) == 0:
		n, ok := sh.numericArgument(args, int64(len(h.lines)))
		for i := len(h.lines) - int(min(max(n, -n, 0), int64(len(h.lines)))); ok && i < len(h.lines); i++ {
			sh.printf("%5d  %s\n", h.dropped+i+1, h.lines[i])
		}
		return statusOf(ok)
	}
	return 0
}

func (sh *shell) transferHistory(letter byte, file string) int {
	var err error
	switch letter {
	case 'a':
		err = sh.writeHistory(file, ">>")
	case 'w':
		err = sh.writeHistory(file, ">|")
	case 'r':
		err = sh.readHistory(file, 0)
	default:
		err = sh.readHistory(file, sh.history.fileRead)
	}
	if err != nil {
		return sh.failf(1, "%v", err)
	}
	return 0
}

// index turns a line's number, or a negative count back from end, into its place in the list.
func (h *history) index(text string, end int) (int, bool) {
	n, err := strconv.ParseInt(text, 10, 32)
	if n < 0 {
		return end + int(n), true
	}
	return int(n) - h.dropped - 1, err == nil
}

func (sh *shell) deleteHistoryRange(text string) int {
	h, first, last := &sh.history, text, text
	if i := strings.IndexByte(text[min(len(text), 1):], '-'); i >= 0 {
		first, last = text[:i+1], text[i+2:]
	}
	from, okFrom := h.index(first, len(h.lines))
	to, okTo := h.index(last, len(h.lines))
	if !okFrom || !okTo || from < 0 || to < from || to >= len(h.lines) {
		return sh.failf(1, "%s: history position out of range", text)
	}
	sh.deleteHistory(from, to+1)
	return 0
}

func builtinFc(sh *shell, args []string) int {
	n := slices.IndexFunc(args, func(arg string) bool { return isNumber(strings.TrimPrefix(arg, "-")) })
	if n < 0 {
		n = len(args)
	}
	opts, bounds, ok := sh.parseOptions(args[:n:n], "e:lnrs")
	if !ok {
		return 2
	}
	if !opts.has('l') {
		return sh.failf(1, "only listing, with -l, is supported in this shell")
	}
	h, end := &sh.history, len(sh.history.lines)
	if h.current {
		end--
	}
	span := []int{max(end-16, 0), end - 1}
	for i, text := range append(bounds, args[n:]...) {
		if i < len(span) && end > 0 {
			if span[i] = h.find(text, end); span[i] < 0 {
				return sh.failf(1, "no command found")
			}
		}
	}
	for i := 0; end > 0 && i <= max(span[1]-span[0], span[0]-span[1]); i++ {
		at := slices.Min(span) + i
		if opts.has('r') || span[0] > span[1] {
			at = slices.Max(span) - i
		}
		if !opts.has('n') {
			sh.printf("%d", h.dropped+at+1)
		}
		sh.print("\t " + h.lines[at] + "\n")
	}
	return 0
}

// find returns the line before end that is nearest to a number, or the last with a prefix, or -1.
func (h *history) find(text string, end int) int {
	if i, numeric := h.index(text, end); numeric {
		return min(max(i, 0), end-1)
	}
	for end--; end >= 0 && !strings.HasPrefix(h.lines[end], text); end-- {
	}
	return end
}
