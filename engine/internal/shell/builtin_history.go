package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/shell/history"
	"github.com/leash/leash/internal/glob"
)

func (sh *shell) historySize() int {
	size, err := strconv.Atoi(sh.value("HISTSIZE"))
	if err != nil {
		return history.Unlimited
	}
	return size
}

// recordLine adds a line of the script, unless HISTCONTROL or HISTIGNORE leaves it out.
func (sh *shell) recordLine(text string) {
	line, lines := strings.Trim(text, "\n"), sh.history.Lines()
	control := strings.Replace(sh.value("HISTCONTROL"), "ignoreboth", "ignorespace:ignoredups", 1)
	indented := strings.Contains(control, "ignorespace") && strings.HasPrefix(line, " ")
	repeated := strings.Contains(control, "ignoredups") && len(lines) > 0 && lines[len(lines)-1] == line
	ignores := func(source string) bool { return sh.matchesPattern(line, source, true) }
	if indented || repeated || slices.ContainsFunc(glob.SplitList(sh.value("HISTIGNORE")), ignores) {
		sh.history.Skip()
	} else {
		sh.history.Record(line, sh.historySize())
	}
}

func (sh *shell) readHistory(file string, onlyNew bool) error {
	text, err := sh.readFile(file)
	sh.history.Read(text, onlyNew, sh.historySize())
	return err
}

// writeHistory writes all lines, or with the operator >> the unsaved ones.
func (sh *shell) writeHistory(file, op string) error {
	lines := sh.history.Lines()
	if op == ">>" {
		lines = sh.history.TakeUnsaved()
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
	_ = sh.readHistory(sh.value("HISTFILE"), false) // there is none the first time
}

func (sh *shell) saveHistory() {
	if file := sh.value("HISTFILE"); sh.interactive && !sh.subshell && sh.history.HasUnsaved() && file != "" {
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
		h.Clear()
	}
	switch {
	case opts.has('s') && len(args) > 0:
		h.Substitute(sh.join(args, " "), sh.historySize())
	case opts.has('d'):
		return sh.deleteHistoryRange(opts.value('d'))
	case opts.last("anrw") != 0:
		return sh.transferHistory(opts.last("anrw"), append(args, cmp.Or(sh.value("HISTFILE"), sh.value("HOME")+"/.history"))[0])
	case len(opts) == 0:
		n, ok := sh.numericArgument(args, int64(len(h.Lines())))
		for i := len(h.Lines()) - int(min(max(n, -n, 0), int64(len(h.Lines())))); ok && i < len(h.Lines()); i++ {
			sh.printf("%5d  %s\n", h.Number(i), h.Lines()[i])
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
		err = sh.readHistory(file, false)
	default:
		err = sh.readHistory(file, true)
	}
	if err != nil {
		return sh.failf(1, "%v", err)
	}
	return 0
}

func (sh *shell) deleteHistoryRange(text string) int {
	h, first, last := &sh.history, text, text
	if i := strings.IndexByte(text[min(len(text), 1):], '-'); i >= 0 {
		first, last = text[:i+1], text[i+2:]
	}
	from, okFrom := h.Index(first, len(h.Lines()))
	to, okTo := h.Index(last, len(h.Lines()))
	if !okFrom || !okTo || from < 0 || to < from || to >= len(h.Lines()) {
		return sh.failf(1, "%s: history position out of range", text)
	}
	h.Delete(from, to+1)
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
	h, end := &sh.history, len(sh.history.Past())
	span := []int{max(end-16, 0), end - 1}
	for i, text := range append(bounds, args[n:]...) {
		if i < len(span) && end > 0 {
			span[i] = h.Find(text)
			if span[i] < 0 {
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
			sh.printf("%d", h.Number(at))
		}
		sh.print("\t " + h.Lines()[at] + "\n")
	}
	return 0
}
