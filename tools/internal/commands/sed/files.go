package sed

import (
	"io"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// output writes lines. One that had no newline gets it only if more follows.
type output struct {
	*cli.Writer
	eol        byte
	unfinished bool
}

func newFileOutput(c *cli.Call, f sys.File, name string, eol byte) *output {
	failed := func(err error) { c.Fatalf("couldn't write to %s: %v", name, err) }
	return &output{Writer: cli.NewWriter(f, failed), eol: eol}
}

func (o *output) finishLine() {
	if o.unfinished {
		o.Buf, o.unfinished = append(o.Buf, o.eol), false
	}
}

func (o *output) line(text []byte, terminated bool) {
	o.finishLine()
	if terminated && len(text) < cli.BlockSize {
		o.Line(text, o.eol)
		return
	}
	o.Bytes(text)
	o.unfinished = true
	if terminated {
		o.finishLine()
	}
}

// sideFiles are those that a script names, in r, R, w and W.
type sideFiles struct {
	call    *cli.Call
	eol     byte
	outputs map[string]*output
	sources map[string]*source
}

type source struct {
	file   sys.File
	reader *lines.Reader // nil if the file could not be opened
}

func (s *sideFiles) output(name string) *output {
	if s.outputs == nil {
		s.outputs = map[string]*output{"/dev/stdout": {Writer: s.call.Out, eol: s.eol}}
	}
	if s.outputs[name] == nil {
		f, err := sys.Stderr, error(nil)
		if name != "/dev/stderr" {
			f, err = sys.Create(name)
		}
		if err != nil {
			s.call.Fatalf("couldn't open file %s: %v", name, err)
		}
		s.outputs[name] = newFileOutput(s.call, f, name, s.eol)
	}
	return s.outputs[name]
}

func (s *sideFiles) flush() {
	for _, out := range s.outputs {
		out.Flush()
	}
}

func openSideFile(name string) (sys.File, error) {
	if name == "/dev/stdin" {
		return sys.Stdin, nil
	}
	return sys.Open(name)
}

// copy outputs a whole file. One that is missing counts as empty.
func (s *sideFiles) copy(out *output, name string) {
	if written := s.outputs[name]; written != nil {
		written.Flush()
	}
	f, err := openSideFile(name)
	if err != nil {
		return
	}
	defer f.Release()
	if _, err := io.Copy(out, f); err != nil {
		s.call.Fatalf("read error on %s: %v", name, err)
	}
}

// nextLine returns a file's next line, with its terminator.
func (s *sideFiles) nextLine(name string) (string, bool) {
	src := s.sources[name]
	if src == nil {
		src = &source{}
		if f, err := openSideFile(name); err == nil {
			*src = source{f, lines.NewReader(f, s.eol)}
		}
		if s.sources == nil {
			s.sources = map[string]*source{}
		}
		s.sources[name] = src
	}
	if src.reader == nil {
		return "", false
	}
	line, ok := src.reader.Next()
	if err := src.reader.Err(); err != nil {
		s.call.Fatalf("read error on %s: %v", name, err)
	}
	if src.reader.Unterminated {
		return string(line), ok
	}
	return string(line) + string(s.eol), ok
}

// rewind starts the files of R again.
func (s *sideFiles) rewind() {
	for _, src := range s.sources {
		if src.reader == nil {
			continue
		}
		if _, err := src.file.Seek(0, io.SeekStart); err == nil {
			src.reader.Reset(src.file)
		}
	}
}
