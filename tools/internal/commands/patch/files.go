package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// source is a file before it is patched. Its mode is 0 if it does not exist.
type source struct {
	text string
	mode sys.Mode
}

func (p *patcher) load(name string) *source {
	info, err := paths.Stat(name, p.followLinks)
	s := &source{mode: info.Mode}
	switch {
	case err != nil:
		return &source{}
	case info.Mode.IsSymlink():
		s.text, err = sys.Readlink(name)
	case info.Mode.IsRegular():
		var data []byte
		data, err = sys.ReadFile(name)
		s.text = string(data)
	}
	p.must(err, "Can't open file", name)
	return s
}

func (p *patcher) must(err error, complaint, name string) {
	if err != nil {
		p.fatalf("%s %s : %v", complaint, cli.QuoteForShell(name), err)
	}
}

// save puts the result in place.
func (j *job) save() {
	result := j.editor.output
	remove := len(result) == 0 && (j.removeEmpty || j.new.presence == absent)
	if !remove && j.new.presence == absent {
		j.notef("Not deleting file %s as content differs from patch\n", cli.QuoteForShell(j.to))
		j.Status = 1
	}
	switch {
	case j.dryRun:
		return
	case j.output == "-":
		j.Out.Bytes(result)
		return
	case j.output != "":
		j.accumulate(j.output, result)
		return
	}
	before := j.source
	if j.from != j.to {
		before = j.load(j.to)
	}
	if j.git && before.mode != 0 && j.originals[j.to] == nil {
		j.originals[j.to] = before
	}
	if j.backup || (j.backupOnMismatch && (j.mismatch || j.failed > 0)) {
		j.backUp(j.to, before)
	}
	mode := j.source.mode
	if j.new.mode != 0 && j.new.mode != j.old.mode {
		mode = j.new.mode
	}
	if remove {
		j.remove(j.to)
	} else if j.failed == 0 || j.failed < j.hunks || j.from != j.to || mode != j.source.mode {
		j.replace(j.to, result, mode)
	}
	if j.rename && j.from != j.to && !j.written[j.from] {
		j.remove(j.from)
	}
}

// remove deletes a file, and the directories that this leaves empty.
func (j *job) remove(name string) {
	if j.verbose {
		j.sayf("Removing file %s\n", cli.QuoteForShell(name))
	}
	if err := sys.Unlink(name); err != sys.ENOENT {
		j.must(err, "Can't remove file", name)
	}
	for _, dir := range slices.Backward(paths.Prefixes(name)) {
		if sys.Rmdir(dir) != nil {
			return
		}
	}
}

// replace swaps in new content all at once, so that a failure leaves the old. A mode of 0 is the default.
func (p *patcher) replace(name string, content []byte, mode sys.Mode) {
	for _, dir := range paths.MissingPrefixes(name) {
		if !paths.IsDir(dir) {
			p.must(sys.Mkdir(dir, 0o777), "Can't create directory", dir)
		}
	}
	draft := paths.Join(paths.Dir(name), ".patch"+paths.RandomLetters(8))
	var err error
	if mode.IsSymlink() {
		err = sys.Symlink(string(content), draft)
	} else {
		err = write(draft, content, sys.Excl)
		if err == nil && mode != 0 {
			err = sys.Chmod(draft, mode.Perm())
		}
	}
	if err == nil {
		err = sys.Rename(draft, name)
	}
	if err != nil {
		_ = sys.Unlink(draft) // it may never have been made
	}
	p.must(err, "Can't write file", name)
	p.written[name] = true
}

func write(name string, content []byte, flag int) error {
	f, err := sys.OpenFile(name, sys.WriteOnly|sys.Creat|flag, 0o666)
	if err != nil {
		return err
	}
	defer f.Release()
	_, err = f.Write(content)
	return err
}

// accumulate writes a file that several patches of one run may add to.
func (p *patcher) accumulate(name string, content []byte) {
	if info, err := sys.Stat(name); p.written[name] || (err == nil && !info.Mode.IsRegular()) {
		p.must(write(name, content, sys.Append), "Can't write file", name)
	} else {
		p.replace(name, content, 0)
	}
}

func (p *patcher) backUp(name string, before *source) {
	if !p.backedUp[name] {
		p.replace(p.backupName(name), []byte(before.text), before.mode)
		p.backedUp[name] = true
	}
}

func (p *patcher) backupName(name string) string {
	base := paths.Base(name)
	if p.backupPrefix != "" || p.basePrefix != "" {
		return p.backupPrefix + strings.TrimSuffix(name, base) + p.basePrefix + base + p.suffix
	}
	highest := 0
	entries, _ := sys.ReadDir(paths.Dir(name)) // a directory still to be made has no backups
	for _, e := range entries {
		if rest, ok := strings.CutPrefix(e.Name, base+".~"); ok {
			n, _ := strconv.Atoi(strings.TrimSuffix(rest, "~")) // 0 if it is not a backup
			highest = max(highest, n)
		}
	}
	controls := []string{"numbered", "t", "existing", "nil", "simple", "never", "none", "off"}
	if i := p.Choice("--version-control", cmp.Or(p.control, "existing"), controls...); i < 2 || (i < 4 && highest > 0) {
		return fmt.Sprintf("%s.~%d~", name, highest+1)
	}
	return name + cmp.Or(p.suffix, sys.Getenv("SIMPLE_BACKUP_SUFFIX"), ".orig")
}
