package curl

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/leash/leash/internal/httpwire"
	"github.com/leash/leash/internal/weburl"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/web"
)

// output is where a body goes. A file is opened only when there is something for it, so that a failure leaves it alone.
type output struct {
	name string // as -o or -O gave it
	path string // "" for standard output
	// offset is how much of the file is kept from an earlier download.
	offset int64
	// mustBeNew is set for a name that the server chose.
	mustBeNew bool
	file      sys.File
	isOpen    bool
}

func (o *output) write(data []byte) error {
	if !o.isOpen {
		if err := o.open(); err != nil {
			return fmt.Errorf("%s: %w", o.path, err)
		}
	}
	_, err := o.file.Write(data)
	return err
}

func (o *output) open() (err error) {
	switch {
	case o.path == "":
		o.file = sys.Stdout
	case o.offset > 0:
		o.file, err = sys.OpenFile(o.path, sys.WriteOnly|sys.Creat|sys.Append, 0o666)
	case o.mustBeNew:
		o.file, err = sys.OpenFile(o.path, sys.WriteOnly|sys.Creat|sys.Excl, 0o666)
	default:
		o.file, err = sys.Create(o.path)
	}
	o.isOpen = err == nil
	return err
}

// rewind drops what a failed attempt wrote, where it can: a pipe or a device keeps it.
func (o *output) rewind() {
	if o.isOpen && o.path != "" && o.file.Truncate(o.offset) == nil {
		_, _ = o.file.Seek(o.offset, io.SeekStart) // what can be truncated can seek
	}
}

func (t *transfer) inOutputFolder(name string) string {
	if t.outputFolder == "" {
		return name
	}
	return paths.Join(t.outputFolder, name)
}

func (t *transfer) prepareOutput(target weburl.URL) error {
	o := &t.output
	o.offset = max(t.resumeAt, o.offset)
	if o.isOpen || o.name == "" || o.name == "-" {
		return nil
	}
	name := o.name
	if name == remoteName {
		name = target.Path[strings.LastIndexByte(target.Path, '/')+1:]
	}
	if name == "" && !t.nameFromHeader {
		return httpwire.Failf(statusCannotWrite, "Remote file name has no length!")
	}
	o.path = t.inOutputFolder(cmp.Or(name, "curl_response"))
	if t.createFolders {
		web.MakeFolders(paths.Dir(o.path))
	}
	if info, err := sys.Stat(o.path); err == nil && t.resumeAt == resumeAtEnd {
		o.offset = info.Size
	}
	return nil
}

func (t *transfer) takeNameFromHeader() {
	if !t.nameFromHeader || t.output.name != remoteName || t.output.isOpen {
		return
	}
	if name := t.response.FileName(); name != "" {
		t.output.path, t.output.mustBeNew = t.inOutputFolder(name), true
	}
}

func (t *transfer) finishOutput() {
	if !t.output.isOpen || t.output.path == "" {
		return
	}
	t.output.file.Release()
	if t.failure.Status != 0 && t.removeOnError {
		_ = sys.Unlink(t.output.path) // the transfer's own error is the one to report
	} else if t.remoteTime {
		t.response.CopyTime(t.output.path)
	}
}

func (s *settings) openHeaderLog() io.Writer {
	switch s.headerFile {
	case "":
		return io.Discard
	case "-":
		return sys.Stdout
	}
	file, err := sys.Create(s.headerFile)
	if err != nil {
		s.Exit(int(s.report(fmt.Errorf("%s: %w", s.headerFile, err)).Status))
	}
	return file
}
