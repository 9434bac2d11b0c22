package diff

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitpatch"
	"github.com/leash/leash/tools/internal/commands/git/internal/color"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/search"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

const (
	noFile    = "/dev/null"
	noNewline = "\n\\ No newline at end of file\n"
)

func (o *Options) printPatch(p *Pair) {
	switch {
	case p.Status == Unmerged:
		o.Out.String("* Unmerged path " + o.name(&p.New) + "\n")
	case p.Old.Mode == gitobject.ModeTree || p.New.Mode == gitobject.ModeTree:
	case max(p.Old.Mode, p.New.Mode) == gitobject.ModeSubmodule && o.submodules != "" && o.submodules != "short":
		fail.Unsupported("showing a submodule's change by --submodule=" + o.submodules)
	case p.Status == TypeChanged:
		o.printFile(NewPair(p.Old, File{}))
		o.printFile(NewPair(File{}, p.New))
	default:
		o.printFile(p)
	}
}

// labels returns the two names of a patch, with their prefixes.
func (o *Options) labels(p *Pair) (old, current string) {
	oldPrefix, newPrefix := o.OldPrefix, o.NewPrefix
	if o.reverse {
		oldPrefix, newPrefix = newPrefix, oldPrefix
	}
	label := func(prefix string, f *File) string { return o.Repo.Quote(prefix + strings.TrimPrefix(o.name(f), "/")) }
	return label(oldPrefix, &p.Old), label(newPrefix, &p.New)
}

// header returns the lines before a file's hunks, and whether they say something even without any.
func (o *Options) header(p *Pair, wholeIDs bool) (text string, informs bool) {
	old, current := o.labels(p)
	switch {
	case !p.Old.Exists():
		text = "new file mode " + p.New.Mode.String() + "\n"
	case !p.New.Exists():
		text = "deleted file mode " + p.Old.Mode.String() + "\n"
	case p.Old.Mode != p.New.Mode:
		text = "old mode " + p.Old.Mode.String() + "\nnew mode " + p.New.Mode.String() + "\n"
	}
	if p.hasTwoNames() {
		text += fmt.Sprintf("similarity index %d%%\n%s from %s\n%[2]s to %[4]s\n",
			p.Similarity, p.verb(), o.Repo.Quote(o.name(&p.Old)), o.Repo.Quote(o.name(&p.New)))
	}
	informs = text != ""
	if p.Old.ID != p.New.ID {
		digits := o.Abbrev
		if wholeIDs {
			digits = 0
		} else if digits == 0 {
			digits = UsualAbbrev
		}
		text += "index " + Abbreviate(o.Repo, p.Old.ID, digits) + ".." + Abbreviate(o.Repo, p.New.ID, digits)
		if p.Old.Mode == p.New.Mode {
			text += " " + p.Old.Mode.String()
		}
		text += "\n"
	}
	return "diff --git " + old + " " + current + "\n" + text, informs
}

func (o *Options) printFile(p *Pair) {
	var before, after []byte
	same := p.Old.ID == p.New.ID && !p.New.Dirty
	withheld := !same && p.withheld(o.Repo)
	if !same && !withheld {
		before, after = p.Old.Content(o.Repo), p.New.Content(o.Repo)
	}
	binary := !same && !withheld && o.isBinary(p, before, after)
	header, informs := o.header(p, o.fullIndex || (binary && o.Binary))
	header = o.Color.Lines(color.Bold, header)
	old, current := o.labels(p)
	if !p.Old.Exists() {
		old = noFile
	} else if !p.New.Exists() {
		current = noFile
	}
	switch {
	case o.omitsDeleted && !p.New.Exists():
		o.Out.String(header)
	case withheld:
		o.Out.String(header + "Hidden files " + old + " and " + current + " differ: the sandbox withholds their content\n")
	case binary && o.Binary:
		o.Out.Bytes(gitpatch.AppendBinary([]byte(header), before, after))
	case binary:
		o.Out.String(header + "Binary files " + old + " and " + current + " differ\n")
	default:
		c := o.compare(p, before, after, true)
		if len(c.hunks) > 0 {
			o.Out.String(header + o.nameLine("--- ", old) + o.nameLine("+++ ", current))
			o.printHunks(p, c)
		} else if informs {
			o.Out.String(header)
		}
	}
}

// nameLine ends a name that has a space with a tab, for other programs that read patches.
func (o *Options) nameLine(mark, label string) string {
	line := o.Color.Paint(color.Bold, mark+label)
	if strings.Contains(label, " ") {
		return line + "\t\n"
	}
	return line + "\n"
}

func lineRange(start, end int) string {
	switch end - start {
	case 0:
		return strconv.Itoa(start) + ",0"
	case 1:
		return strconv.Itoa(end)
	}
	return strconv.Itoa(start+1) + "," + strconv.Itoa(end-start)
}

func hunkHeader(h textdiff.Hunk) string {
	header := "@@ -" + lineRange(h.Old, h.OldEnd) + " +" + lineRange(h.New, h.NewEnd) + " @@"
	if h.Heading != "" {
		header += " " + h.Heading
	}
	for i, r := range header {
		if r == utf8.RuneError && !strings.HasPrefix(header[i:], string(utf8.RuneError)) {
			return header[:i] + "\n" // the heading was cut in the middle of a character
		}
	}
	return header + "\n"
}

func (o *Options) printHunks(p *Pair, c comparison) {
	byWords := o.words.mode != "" && o.words.mode != "none"
	if byWords {
		o.RefuseColor("a diff by words")
		o.words.compiled = search.WordsFor(o.Repo, p.Old.Path, o.words.source)
	} else if o.Color {
		o.printColoredHunks(p, c)
		return
	}
	for _, h := range c.hunks {
		o.Out.String(hunkHeader(h))
		if byWords {
			o.printWords(c, h)
			continue
		}
		h.Each(c.old, c.current, func(sign byte, line string) {
			o.Out.Buf = append(append(o.Out.Buf, o.signs[strings.IndexByte(" -+", sign)]...), line...)
			if line[len(line)-1] != '\n' {
				o.Out.String(noNewline)
			}
			o.Out.FlushIfFull()
		})
	}
}
