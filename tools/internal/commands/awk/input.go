package awk

import (
	"cmp"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
	"github.com/leash/leash/tools/internal/rewrite"
	"github.com/leash/leash/tools/internal/sys"
)

// mainInput is the files that ARGV names.
type mainInput struct {
	reader  reader
	open    bool
	next    int // in ARGV
	sawFile bool

	inPlace bool
	edit    *rewrite.File
}

// nextRecord reads from the main input, and counts the record.
func (in *interp) nextRecord() (string, bool) {
	for in.main.open || in.openNext() {
		if line, ok := in.read(&in.main.reader); ok {
			in.nr.increment()
			in.fnr.increment()
			return line, true
		}
		if err := in.main.reader.failure(); err != nil {
			in.fatalf("error reading input file `%s': %v", in.filename.s, err)
		}
		in.closeFile()
	}
	return "", false
}

func (c *cell) increment() {
	if c.kind != kindNumber {
		c.becomeNumber()
	}
	c.n++
}

func (c *cell) becomeNumber() { c.value = number(c.number()) }

func (in *interp) openNext() bool {
	m := &in.main
	for !m.open && m.next+1 < toInt(in.argc.number()) {
		m.next++
		if e := in.argv.find(intKey(m.next)); e != nil {
			if arg := in.text(&e.value); arg != "" && !in.assignArgument(arg) {
				in.argind.value = number(float64(m.next))
				in.openFile(arg)
			}
		}
	}
	if !m.sawFile {
		in.openFile("-")
	}
	return m.open
}

// openToRead opens a file that is not a directory.
func openToRead(name string) (sys.File, error) {
	if name == "/dev/stdin" {
		name = "-"
	}
	f, err := cli.OpenInput(name)
	if err != nil {
		return f, err
	}
	if info, err := f.Stat(); err == nil && info.Mode.IsDir() {
		f.Release()
		return f, sys.EISDIR
	}
	return f, nil
}

func (in *interp) openFile(name string) {
	m := &in.main
	m.sawFile, in.filename.value, in.fnr.value, in.errno.value = true, input(name), number(0), text("")
	f, err := openToRead(name)
	m.open = err == nil
	if m.open {
		// The last file's block may have room to spare.
		m.reader = reader{file: f, data: m.reader.data[len(m.reader.data):]}
		in.beginEdit(name)
	} else {
		in.errno.value = text(err.Error())
	}
	if in.beginFile != nil {
		in.record.set("", kindInput)
		if in.runSection("BEGINFILE", in.beginFile) == flowNextFile {
			in.closeFile()
			return
		}
	}
	in.at = (&syntax.Pos{})
	if err == sys.EISDIR {
		in.warnf("command line argument `%s' is a directory: skipped", name)
	} else if err != nil {
		in.fatalf("cannot open file `%s' for reading: %v", name, err)
	}
}

func (in *interp) closeFile() {
	if !in.main.open {
		return
	}
	in.main.open = false
	in.main.reader.file.Release()
	in.runSection("ENDFILE", in.endFile)
	in.commitEdit()
}

// beginEdit sends standard output to the file's replacement, under -i inplace.
func (in *interp) beginEdit(name string) {
	if enable := in.globals["inplace::enable"]; !in.main.inPlace || !enable.isTrue() {
		return
	}
	edit, err := rewrite.Begin(name, false)
	if err != nil {
		in.warnf("inplace::begin: cannot edit `%s' in place: %v", name, err)
		return
	}
	in.main.edit, in.stdout = edit, in.writerTo(edit.Output, name)
}

func (in *interp) commitEdit() {
	edit := in.main.edit
	if edit == nil {
		return
	}
	in.stdout.Flush()
	backup := cmp.Or(in.text(&in.global("inplace::suffix").value), in.text(&in.global("INPLACE_SUFFIX").value))
	if backup != "" {
		backup = edit.Name + backup
	}
	if err := edit.Commit(backup); err != nil {
		in.fatalf("inplace::end: cannot replace `%s': %v", edit.Name, err)
	}
	in.main.edit, in.stdout = nil, in.call.Out
}
