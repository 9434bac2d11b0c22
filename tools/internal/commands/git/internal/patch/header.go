package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/quote"
)

const noFile = "/dev/null"

// stripped takes folders from the start of a path. It returns "" if there are not so many.
func stripped(name string, folders int) string {
	for ; folders > 0 && name != ""; folders-- {
		_, name, _ = strings.Cut(name, "/")
	}
	for strings.Contains(name, "//") {
		name = strings.ReplaceAll(name, "//", "/")
	}
	return name
}

// cutName returns the name that a header's line gives, and the time after it.
func cutName(text string) (name, when string) {
	text = strings.TrimRight(text, "\r\n")
	if name, when, quoted := quote.Cut(text); quoted {
		return name, when
	}
	if name, when, found := strings.Cut(text, "\t"); found {
		return name, when
	}
	// The tab may have become spaces.
	for at := 1; at+len(time.DateOnly) < len(text); at++ {
		if _, err := time.Parse(time.DateOnly, text[at:at+len(time.DateOnly)]); err == nil && text[at-1] == ' ' && text[at+len(time.DateOnly)] == ' ' {
			return strings.TrimRight(text[:at], " "), text[at:]
		}
	}
	return text, ""
}

// isAbsent reports whether a side of a plain diff does not exist, which diff -N shows by the time 0.
func isAbsent(name, when string) bool {
	t, err := time.Parse("2006-01-02 15:04:05 -0700", strings.TrimSpace(when))
	return name == noFile || (err == nil && t.Unix() == 0)
}

func (r *reader) plainHeader() (*File, error) {
	start := *r
	before, oldTime := cutName(r.next()[len("--- "):])
	after, newTime := cutName(r.next()[len("+++ "):])
	if r.Strip == GuessStrip && !strings.Contains(after, "/") {
		r.Strip = 0
	} else if r.Strip == GuessStrip && after == noFile && !strings.Contains(before, "/") {
		r.Strip = 0
	}
	old, name := stripped(before, r.folders()), stripped(after, r.folders())
	if before != noFile && old != "" && (after == noFile || name == "" || strings.HasPrefix(name, old)) {
		name = old // of x and x.new, the shorter
	}
	f := &File{OldPath: name, NewPath: name, Plain: true}
	switch {
	case name == "":
		return nil, start.fault("unable to find filename in patch")
	case isAbsent(before, oldTime):
		f.OldPath = ""
	case isAbsent(after, newTime):
		f.NewPath = ""
	}
	return f, nil
}

func (r *reader) folders() int {
	if r.Strip == GuessStrip {
		return 1
	}
	return r.Strip
}

// sharedName returns the path that both halves of the line "diff --git A B" name, or "".
func (r *reader) sharedName(names string) string {
	if first, _, quoted := quote.Cut(names); quoted {
		return stripped(first, r.folders())
	}
	for at := range len(names) {
		if names[at] != ' ' {
			continue
		}
		if first := stripped(names[:at], r.folders()); first != "" && first == stripped(names[at+1:], r.folders()) {
			return first
		}
	}
	return ""
}

var headerKeys = [...]string{
	"--- ", "+++ ", "old mode ", "new mode ", "deleted file mode ", "new file mode ", "copy from ", "copy to ",
	"rename from ", "rename to ", "similarity index ", "dissimilarity index ", "index ",
}

// gitHeader returns nil if nothing follows the first line.
func (r *reader) gitHeader() (*File, error) {
	const longestLine = 1 << 14
	names := trimLineEnd(r.next()[len("diff --git "):])
	if len(names) > longestLine {
		return nil, r.fault("file name too long")
	}
	fields := map[string]string{}
	for {
		at := slices.IndexFunc(headerKeys[:], func(key string) bool { return strings.HasPrefix(r.rest, key) })
		if at < 0 {
			break
		}
		fields[strings.TrimSpace(headerKeys[at])] = trimLineEnd(r.next()[len(headerKeys[at]):])
	}
	if len(fields) == 0 {
		return nil, nil
	}
	f := &File{Renames: fields["rename to"] != "", Copies: fields["copy to"] != ""}
	ids, keptMode, _ := strings.Cut(fields["index"], " ")
	f.OldID, f.NewID, _ = strings.Cut(ids, "..")
	f.Score, _ = strconv.Atoi(strings.TrimSuffix(fields["similarity index"]+fields["dissimilarity index"], "%")) // it is only shown
	var oldValid, newValid bool
	f.OldMode, oldValid = parseMode(cmp.Or(fields["old mode"], fields["deleted file mode"], keptMode))
	f.NewMode, newValid = parseMode(cmp.Or(fields["new mode"], fields["new file mode"]))
	if !oldValid || !newValid {
		return nil, r.fault("invalid mode")
	}
	return f, r.namePaths(f, fields, r.sharedName(names))
}

func trimLineEnd(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}

func parseMode(text string) (gitobject.Mode, bool) {
	if text == "" {
		return 0, true
	}
	mode, err := strconv.ParseUint(strings.TrimSpace(text), 8, 32)
	return gitobject.Mode(mode).Canonical(), err == nil && gitobject.Mode(mode).Canonical() != gitobject.ModeTree
}

func (r *reader) namePaths(f *File, fields map[string]string, shared string) error {
	consistent := true
	side := func(moved, marked string, absent bool) string {
		movedName, _ := cutName(moved)
		markedName, _ := cutName(marked)
		if absent || markedName == noFile {
			return ""
		}
		movedName, markedName = stripped(movedName, r.folders()-1), stripped(markedName, r.folders())
		consistent = consistent && (movedName == "" || markedName == "" || movedName == markedName)
		return cmp.Or(movedName, markedName, shared)
	}
	isNew, isDeleted := fields["new file mode"] != "", fields["deleted file mode"] != ""
	f.OldPath = side(cmp.Or(fields["rename from"], fields["copy from"]), fields["---"], isNew)
	f.NewPath = side(cmp.Or(fields["rename to"], fields["copy to"]), fields["+++"], isDeleted)
	switch {
	case !consistent:
		return r.fault("bad git-diff - inconsistent filename")
	case (f.OldPath == "" && !isNew && fields["---"] != noFile) || (f.NewPath == "" && !isDeleted && fields["+++"] != noFile) || f.Path() == "":
		return r.fault(fmt.Sprintf("git diff header lacks filename information when removing %d leading pathname component(s)", r.folders()))
	}
	return nil
}
