package diff

import (
	"io"
	"slices"
	"strings"

	"github.com/leash/leash/internal/linediff"
	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

const (
	spaces = " \t\n\v\f\r"
	// A file is binary if it has a NUL this near its start.
	binaryProbe = 4096
)

// equality says which lines count as the same.
type equality struct {
	foldCase, tabExpansion, trailingSpace, spaceChange, allSpace bool
	tabSize                                                      int
}

func (e equality) exact() bool { return e == equality{tabSize: e.tabSize} }

func (e equality) trimsEnd() bool { return e.trailingSpace || e.spaceChange || e.allSpace }

// key returns a text that lines share if they count as the same.
func (e equality) key(line string) string {
	if e.trimsEnd() {
		line = strings.TrimRight(line, spaces)
	}
	if e.tabExpansion && !e.spaceChange && !e.allSpace {
		line = expandTabs(line, e.tabSize)
	}
	key, afterSpace := make([]byte, 0, len(line)), false
	for i := range len(line) {
		b := line[i]
		space := b == ' ' || b-'\t' < 5
		switch {
		case space && (e.allSpace || (e.spaceChange && afterSpace)):
		case space && e.spaceChange:
			key = append(key, ' ')
		case e.foldCase && b-'A' < 26:
			key = append(key, b+'a'-'A')
		default:
			key = append(key, b)
		}
		afterSpace = space
	}
	return string(key)
}

// change is an edit, and whether the options say to overlook it.
type change struct {
	linediff.Edit
	trivial bool
}

func (c change) deletes() bool { return c.Old < c.OldEnd }

func (c change) inserts() bool { return c.New < c.NewEnd }

func (c change) matters() bool { return !c.trivial }

func (d *differ) read(f *file) (text string, ok bool) {
	if f.absent {
		return "", true
	}
	data, err := cli.ReadInput(f.name)
	if err != nil {
		d.Errorf("%s: %v", f.name, err)
	}
	return string(data), err == nil
}

var blocks [2][]byte

// sameBytes compares two regular files without holding them in memory. It leaves anything else unknown.
func sameBytes(a, b *file) (same, known bool) {
	var inputs [2]sys.File
	for i, f := range []*file{a, b} {
		if f.absent || f.name == "-" || !f.Mode.IsRegular() {
			return false, false
		}
		input, err := sys.Open(f.name)
		if err != nil {
			return false, false
		}
		defer input.Release()
		inputs[i] = input
		if blocks[i] == nil {
			blocks[i] = make([]byte, cli.BlockSize)
		}
	}
	for left := a.Size; left > 0 && a.Size == b.Size; left -= cli.BlockSize {
		n := int(min(left, cli.BlockSize))
		for i, input := range inputs {
			if _, err := io.ReadFull(input, blocks[i][:n]); err != nil {
				return false, false
			}
		}
		if lines.Mismatch(blocks[0][:n], blocks[1][:n], 0) < n {
			return false, true
		}
	}
	return a.Size == b.Size, true
}

func (d *differ) compareFiles(p *pair) {
	showsCommon := !d.brief && (d.style == merged || (d.style == sideBySide && !d.hideCommon))
	onlyBytes := d.brief && d.exact() && !d.stripCR && !d.ignoreBlank && d.ignored == nil
	if same, known := sameBytes(&p.old, &p.new); known && (onlyBytes || (same && !showsCommon)) {
		d.verdict(p, "Files", same)
		return
	}
	a, ok := d.read(&p.old)
	b := a
	if ok && p.new.name != p.old.name {
		b, ok = d.read(&p.new)
	}
	if !ok {
		return
	}
	isBinary := func(text string) bool {
		return !d.asText && strings.Contains(text[:min(len(text), binaryProbe)], "\x00")
	}
	binary := isBinary(a) || isBinary(b)
	switch {
	case onlyBytes || (d.brief && binary):
		d.verdict(p, "Files", a == b)
	case binary || (a == b && !showsCommon):
		d.verdict(p, "Binary files", a == b)
	default:
		d.compareTexts(p, a, b, showsCommon)
	}
}

func (d *differ) compareTexts(p *pair, a, b string, showsCommon bool) {
	warnings := ""
	p.old.lines, p.new.lines = d.split(a), d.split(b)
	for _, f := range []*file{&p.old, &p.new} {
		// An ed script cannot say that the last newline is missing.
		if n := len(f.lines); (d.style == edScript || d.style == forwardEd) && n > 0 && !strings.HasSuffix(f.lines[n-1], "\n") {
			f.lines[n-1] += "\n"
			d.Status = d.FailStatus
			warnings += "diff: " + f.name + ": No newline at end of file\n\n"
		}
	}
	changes := d.changes(p.old.lines, p.new.lines)
	same := !slices.ContainsFunc(changes, change.matters)
	if !d.brief && (!same || showsCommon) {
		d.print(p, changes)
	}
	if same || d.brief {
		d.verdict(p, "Files", same)
	} else {
		d.differs()
	}
	if warnings != "" {
		d.Stderrf("%s", warnings)
	}
}

func (d *differ) split(text string) []string {
	if d.stripCR {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	return slices.Collect(strings.Lines(text))
}

func (d *differ) changes(a, b []string) (changes []change) {
	horizon, shorter := max(d.horizon, d.context), min(len(a), len(b))
	head, tail := 0, 0
	for head < shorter && a[head] == b[head] {
		head++
	}
	head = max(0, head-horizon)
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	tail = max(0, tail-horizon)
	classes := make(linediff.Classes, len(a)-head-tail)
	before, after := classes.Of(d.keys(a[head:len(a)-tail])), classes.Of(d.keys(b[head:len(b)-tail]))
	for _, e := range linediff.Arrange(before, after, d.minimal) {
		e = linediff.Edit{Old: e.Old + head, OldEnd: e.OldEnd + head, New: e.New + head, NewEnd: e.NewEnd + head}
		changes = append(changes, change{e, d.allTrivial(a[e.Old:e.OldEnd]) && d.allTrivial(b[e.New:e.NewEnd])})
	}
	return changes
}

// keys returns the lines in a form in which equal ones are the same.
func (e equality) keys(text []string) []string {
	if e.exact() {
		return text
	}
	keys := make([]string, len(text))
	for i, line := range text {
		keys[i] = e.key(line)
	}
	return keys
}

func (d *differ) allTrivial(text []string) bool {
	for _, line := range text {
		blank := d.ignoreBlank && (line == "\n" || (d.trimsEnd() && strings.Trim(line, spaces) == ""))
		if !blank && (d.ignored == nil || !d.matches(d.ignored, line)) {
			return false
		}
	}
	return true
}
