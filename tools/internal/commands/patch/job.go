package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// job is the patching of one file.
type job struct {
	*patcher
	*header
	in                           *reader
	from, to                     string // they differ for a rename or a copy
	source                       *source
	editor                       editor
	reversed, skipping, mismatch bool
	hunks, failed                int
	rejects                      strings.Builder
}

func (j *job) turn() { j.old, j.new, j.reversed = j.new, j.old, !j.reversed }

func (j *job) run(later bool) {
	if j.reverse {
		j.turn()
	}
	j.chooseFiles()
	j.introduce(later)
	if j.from == "" && !j.skipping {
		j.reportMissing()
	}
	if !j.skipping {
		j.open()
	}
	for k := j.in.hunk(j.form); k != nil; k = j.in.hunk(j.form) {
		j.applyHunk(k)
	}
	if !j.skipping {
		j.editor.copyUpTo(len(j.editor.input))
		j.save()
	}
	if j.failed > 0 {
		j.saveRejects()
	}
	if j.skipping || j.failed > 0 {
		j.Status = 1
	}
}

func (j *job) introduce(later bool) {
	if j.verbose {
		opening := "Looks"
		if later {
			opening = "The next patch looks"
		}
		kind := [...]string{unifiedForm: "unified", contextForm: "new-style context", normalForm: "normal"}[j.form]
		j.sayf("Hmm...  %s like a %s diff to me...\n", opening, kind)
	}
	if n := j.in.indent; n > 0 && j.in.peek(0) != "" {
		j.notef("(Patch is indented %d space%s.)\n", n, plural(n))
	}
	if j.in.stripCR {
		j.notef("(Stripping trailing CRs from patch; use --binary to disable.)\n")
	}
	if j.verbose && j.from != "" {
		j.showLeading()
	}
}

func (j *job) showLeading() {
	const rule = "--------------------------\n"
	if len(j.leading) > 0 {
		j.sayf("The text leading up to this was:\n%s|%s%s", rule, strings.Join(j.leading, "|"), rule)
	}
}

func (j *job) reportMissing() {
	j.notef("can't find file to patch at input line %d\n", j.line)
	if j.form != normalForm && j.strip < 0 {
		j.notef("Perhaps you should have used the -p or --strip option?\n")
	} else if j.form != normalForm {
		j.notef("Perhaps you used the wrong -p or --strip option?\n")
	}
	j.showLeading()
	if j.force || j.batch {
		j.sayf("No file to patch.  Skipping patch.\n")
	} else {
		j.sayf("File to patch: \nSkip this patch? [y] \n")
		j.notef("Skipping patch.\n")
	}
	j.skipping = true
}

// candidates returns the header's names that stay below the working directory, plainest first.
func (j *job) candidates() (names []string) {
	listed := []string{j.old.name, j.new.name}
	if j.reversed {
		slices.Reverse(listed)
	}
	if j.old.name == "" && j.new.name == "" {
		listed = []string{j.index}
	}
	for _, name := range slices.Compact(listed) {
		if (strings.HasPrefix(name, "/") || strings.Contains("/"+name+"/", "/../")) && sys.Getwd() != "/" {
			j.sayf("Ignoring potentially dangerous file name %s\n", cli.QuoteForShell(name))
		} else if name != "" && staysInside(name) {
			names = append(names, name)
		} else if name != "" {
			j.sayf("Invalid file name %s -- skipping patch\n", cli.QuoteForShell(name))
			j.skipping = true
		}
	}
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), len(paths.Base(a))-len(paths.Base(b)), len(a)-len(b))
	})
	return names
}

// staysInside reports whether no symbolic link leads name out of the working directory.
func staysInside(name string) bool {
	here, err := paths.Resolve(".", paths.None, true)
	dir, dirErr := paths.Resolve(paths.Dir(name), paths.None, true)
	return err == nil && dirErr == nil && paths.Within(dir, here)
}

func exists(name string) bool {
	_, err := sys.Lstat(name)
	return err == nil
}

func (j *job) chooseFiles() {
	names := []string{j.target}
	if j.target == "" {
		names = j.candidates()
	}
	if len(names) == 0 {
		return
	}
	if (j.rename || j.copy) && len(names) == 2 {
		if exists(j.old.name) || j.originals[j.old.name] != nil {
			j.from, j.to = j.old.name, j.new.name
		} else if j.rename && exists(j.new.name) {
			j.from, j.to = j.new.name, j.new.name
		}
		return
	}
	found := slices.IndexFunc(names, exists)
	name := names[max(found, 0)]
	j.checkDirection(name)
	if !j.skipping && (found >= 0 || j.target != "" || j.old.presence != present) {
		j.from, j.to = name, name
	}
}

// checkDirection notices a patch that makes a file which exists, or removes one which does not.
func (j *job) checkDirection(name string) {
	info, err := sys.Lstat(name)
	var action, state string
	switch {
	case err == nil && info.Size > 0 && j.old.presence == absent:
		action, state = "create", "already exists"
	case err != nil && j.new.presence != present && (j.new.presence != empty || j.old.presence != absent):
		action, state = "delete", "does not exist"
	case err == nil && info.Size == 0 && j.new.presence != present && (j.old.presence != empty || j.new.presence != absent):
		action, state = "empty out", "is already empty"
	default:
		return
	}
	when := ""
	if j.reversed {
		when = ", when reversed,"
	}
	j.offerReversal(fmt.Sprintf("The next patch%s would %s the file %s,\nwhich %s!", when, action, cli.QuoteForShell(name), state))
}

func (j *job) open() {
	name, kind, wanted := cli.QuoteForShell(j.to), "file", "regular file"
	if j.isLink() {
		kind, wanted = "symbolic link", "symbolic link"
	}
	j.source = j.originals[j.from]
	if j.source == nil || j.from == j.to {
		j.source = j.load(j.from)
	}
	mode := j.source.mode
	readOnly := mode != 0 && mode&filemode.Writable == 0 && j.output == "" && j.readOnly != "ignore"
	j.skipping = true
	switch {
	case j.binary:
		j.sayf("File %s: git binary diffs are not supported.\n", name)
		return
	case mode != 0 && (mode.IsSymlink() != j.isLink() || (!mode.IsSymlink() && !mode.IsRegular())):
		j.sayf("File %s is not a %s -- refusing to patch\n", name, wanted)
		return
	case readOnly && j.readOnly == "fail":
		j.sayf("File %s is read-only; refusing to patch\n", name)
		return
	case readOnly:
		j.sayf("File %s is read-only; trying to patch anyway\n", name)
	}
	j.skipping = false
	j.editor = editor{input: slices.Collect(strings.Lines(j.source.text)), loose: j.looseSpace}
	verb := "patching"
	if j.dryRun {
		verb = "checking"
	}
	j.notef("%s %s %s%s\n", verb, kind, cli.QuoteForShell(cmp.Or(j.output, j.to)), j.origin())
	if j.verbose {
		j.sayf("Using Plan A...\n")
	}
}

func (j *job) isLink() bool { return cmp.Or(j.old.mode, j.new.mode).IsSymlink() }

func (j *job) origin() string {
	switch {
	case j.output != "":
		return " (read from " + j.from + ")"
	case j.rename && j.from == j.to && j.target == "":
		return " (already renamed from " + j.old.name + ")"
	case j.from == j.to:
		return ""
	case j.rename:
		return " (renamed from " + j.from + ")"
	}
	return " (copied from " + j.from + ")"
}
