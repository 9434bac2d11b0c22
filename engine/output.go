package engine

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/leash/leash/internal/openflag"
	"github.com/leash/leash/vfs"
)

const (
	spillDir = tempDir + "/leash-output"
	// spillShare of the disk quota is the most that one stream's saved output
	// takes. Older files give way, so that endless output leaves room to work.
	spillShare = 8
)

type spillFile struct {
	name string
	size int64
}

// output is a script's stdout or stderr: passed on, or else captured within the policy's limit.
type output struct {
	passedTo io.Writer
	sandbox  *Sandbox
	stream   string
	limit    int

	head, tail []byte // tail starts once head is full, and keeps between one and two limits
	total      int64
	lines      int
	spill      *vfs.File
	spillFile
	spillFailed bool
}

func (s *Sandbox) newOutput(w io.Writer, stream string) *output {
	return &output{passedTo: w, sandbox: s, stream: stream, limit: int(s.engine.policy.Execution.MaxOutputBytes)}
}

func (o *output) Write(p []byte) (int, error) {
	if o.passedTo != nil {
		return o.passedTo.Write(p)
	}
	o.total += int64(len(p))
	o.lines += bytes.Count(p, []byte{'\n'})
	fits := min(len(p), o.limit-len(o.head))
	o.head = append(o.head, p[:fits]...)
	if rest := p[fits:]; len(rest) > 0 {
		if o.tail == nil {
			o.startSpill()
			o.tail = bytes.Clone(o.head)
		}
		o.save(rest)
		o.tail = append(o.tail, rest[max(0, len(rest)-o.limit):]...)
		if len(o.tail)-o.limit >= o.limit {
			o.tail = append(o.tail[:0], o.tail[len(o.tail)-o.limit:]...)
		}
	}
	return len(p), nil
}

func (o *output) startSpill() {
	s := o.sandbox
	_, quota := s.fs.Usage()
	kept := int64(0)
	for i := len(s.spilled) - 1; i >= 0; i-- {
		kept += s.spilled[i].size
		if kept > quota/spillShare {
			for _, old := range s.spilled[:i+1] {
				_ = s.fs.Unlink(old.name) // the script may have removed it
			}
			s.spilled = s.spilled[i+1:]
			break
		}
	}
	o.name = fmt.Sprintf("%s/%d.%s", spillDir, s.scripts, o.stream)
	err := s.fs.MkdirAll(spillDir, 0o755)
	// A mount, or a link to one, must not turn saved output into a change to the host.
	if resolved, _ := s.fs.Realpath(spillDir); err == nil && resolved == spillDir && s.mountHolding(spillDir) == nil {
		o.spill, _ = s.fs.OpenHandle(o.name, openflag.WriteOnly|openflag.Create|openflag.Exclusive, 0o644)
	}
	o.spillFailed = o.spill == nil
	o.save(o.head)
}

func (o *output) save(p []byte) {
	if o.spillFailed {
		return
	}
	_, quota := o.sandbox.fs.Usage()
	n, _ := o.spill.Write(p[:min(int64(len(p)), quota/spillShare-o.size)]) // the marker says how much was kept
	o.size += int64(n)
	o.spillFailed = n < len(p)
}

// finish returns what was captured, and notes in the result what was cut or saved.
func (o *output) finish(result *Result) string {
	text, tooLong := string(o.head), o.total > int64(o.limit)
	if tooLong {
		text, result.Truncated = o.shortened(), true
	}
	binary := isBinary(text)
	if !tooLong && !binary {
		return text
	}
	if !tooLong {
		o.startSpill()
	}
	saved := SavedOutput{Stream: o.stream, Size: o.total, Kept: o.size, Binary: binary}
	if o.spill != nil {
		_ = o.spill.Close() // it is in memory
		o.sandbox.spilled, saved.Path = append(o.sandbox.spilled, o.spillFile), o.name
	}
	result.Saved = append(result.Saved, saved)
	return text
}

// shortened keeps the start and, mostly, the end of too much output.
func (o *output) shortened() string {
	where := "all of it is in " + o.name
	if o.spill == nil {
		where = "it could not be saved"
	} else if o.size < o.total {
		where = fmt.Sprintf("the first %d bytes are in %s", o.size, o.name)
	}
	const markerRoom = 200
	room := max(o.limit-markerRoom, o.limit/2)
	head, tail := cutEnd(o.head, room/3), cutStart(o.tail, room-room/3)
	newline := []byte{'\n'}
	marker := fmt.Sprintf("[output truncated: %d bytes (%d lines) omitted (execution.max_output_bytes); %s]\n",
		o.total-int64(len(head)+len(tail)), o.lines-bytes.Count(head, newline)-bytes.Count(tail, newline), where)
	if len(head) > 0 && !bytes.HasSuffix(head, newline) {
		marker = "\n" + marker
	}
	return string(head) + marker + string(tail)
}

// cutEnd returns at most size bytes of the start of text, in whole lines or else whole characters.
func cutEnd(text []byte, size int) []byte {
	if i := bytes.LastIndexByte(text[:size], '\n'); i >= 0 {
		return text[:i+1]
	}
	for limit := max(0, size-utf8.UTFMax); size > limit && !utf8.RuneStart(text[size]); {
		size--
	}
	return text[:size]
}

// cutStart is cutEnd for the end of text.
func cutStart(text []byte, size int) []byte {
	start := max(1, len(text)-size)
	if i := bytes.IndexByte(text[start-1:len(text)-1], '\n'); i >= 0 {
		return text[start+i:]
	}
	for limit := min(len(text), start+utf8.UTFMax); start < limit && !utf8.RuneStart(text[start]); {
		start++
	}
	return text[start:]
}
