package sed

import (
	"io"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/rewrite"
	"github.com/leash/leash/tools/internal/sys"
)

// input is the lines of all the files, and the place where their edited form goes.
type input struct {
	*settings
	call    *cli.Call
	names   []string // not yet opened
	restart func()   // called for each file that is treated separately

	reader *lines.Reader
	file   sys.File
	open   bool
	opened string // the open file, which may be one ahead of name
	name   string // the file of the current line
	line   int

	out  *output
	edit *rewrite.File
}

func newInput(c *cli.Call, s *settings, names []string, restart func()) *input {
	return &input{
		settings: s, call: c, names: names, restart: restart,
		reader: lines.NewReader(nil, s.eol), out: &output{Writer: c.Out, eol: s.eol},
	}
}

func (in *input) next() ([]byte, bool) {
	for in.open || in.openNext() {
		if line, ok := in.reader.Next(); ok {
			in.line++
			in.name = in.opened
			return line, true
		}
		in.close()
	}
	return nil, false
}

// atEnd reports whether the current line is the last, looking ahead if it must.
func (in *input) atEnd() bool {
	for in.open || in.openNext() {
		if len(in.reader.Pending()) > 0 || in.reader.Fill() {
			return false
		}
		if in.separate {
			break
		}
		in.close()
	}
	return true
}

func (in *input) openNext() bool {
	for !in.open && len(in.names) > 0 {
		name := in.names[0]
		in.names = in.names[1:]
		var err error
		if in.inPlace {
			in.file, err = sys.Open(name)
		} else {
			in.file, err = cli.OpenInput(name)
		}
		if err != nil {
			in.call.Warnf("can't read %s: %v", name, err)
			in.call.Status = statusBadInput
			continue
		}
		in.open, in.opened = true, name
		in.begin()
	}
	return in.open
}

func (in *input) begin() {
	var source io.Reader = in.file
	if in.unbuffered {
		if _, err := in.file.Seek(0, io.SeekCurrent); err != nil {
			source = oneByteReader(in.file)
		}
	}
	in.reader.Reset(source)
	if in.separate {
		in.line = 0
		in.restart()
	}
	if !in.inPlace {
		return
	}
	var err error
	in.edit, err = rewrite.Begin(in.opened, in.followLinks)
	if err != nil {
		in.call.Fatalf("couldn't edit %s: %v", in.opened, err)
	}
	in.out = newFileOutput(in.call, in.edit.Output, in.opened, in.eol)
}

// close ends the open file, and puts its edited form in its place.
func (in *input) close() {
	if !in.open {
		return
	}
	if err := in.reader.Err(); err != nil {
		in.call.Fatalf("read error on %s: %v", in.opened, err)
	}
	in.reader.Rewind()
	in.file.Release()
	in.open = false
	if in.edit != nil {
		in.out.Flush()
		if err := in.edit.Commit(backupName(in.edit.Name, in.backup)); err != nil {
			in.call.Fatalf("cannot rename %s: %v", in.opened, err)
		}
		in.edit = nil
	}
}

// abandonEdit leaves the open file as it was, after a failure.
func (in *input) abandonEdit() {
	if in.edit != nil {
		in.edit.Abandon()
	}
}

// backupName applies the suffix of -i, in which * stands for the file's name.
func backupName(name, suffix string) string {
	if suffix == "" || suffix == "*" {
		return ""
	}
	if !strings.Contains(suffix, "*") {
		return name + suffix
	}
	return strings.ReplaceAll(suffix, "*", name)
}

// oneByteReader takes no more from a pipe than is asked for.
type oneByteReader sys.File

func (r oneByteReader) Read(p []byte) (int, error) { return sys.File(r).Read(p[:1]) }
