package shell

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
	"github.com/leash/leash/internal/errno"
)

// statusTimedOut is 128 plus SIGALRM.
const statusTimedOut = 142

// A reader takes one record at a time from a file, and never more.
type reader struct {
	sh        *shell
	ctx       context.Context
	fd        int
	file      *proc.File
	delimiter int
	limit     int  // in characters, or -1
	raw       bool // a backslash is plain text
}

// newReader applies the options -u and -d.
func (sh *shell) newReader(opts flags) (r reader, ok bool) {
	r = reader{sh: sh, ctx: sh.proc.Context(), delimiter: '\n', limit: -1, raw: true}
	if opts.has('d') {
		r.delimiter = int((opts.value('d') + "\x00")[0])
	}
	if opts.has('u') {
		fd, ok := parseInteger(opts.value('u'))
		if !ok || fd < 0 {
			return r, sh.failf(1, "%s: invalid file descriptor specification", opts.value('u')) == 0
		}
		r.fd = int(fd)
		if sh.proc.File(r.fd) == nil {
			return r, sh.failf(1, "%d: invalid file descriptor: Bad file descriptor", fd) == 0
		}
	}
	r.file = sh.proc.File(r.fd)
	return r, true
}

// fill reads once into buf. While it waits, traps run.
func (r *reader) fill(buf []byte) (int, error) {
	sh := r.sh
	for sh.traps != nil && r.file != nil && !r.file.Ready() {
		ctx, cancel := context.WithCancel(r.ctx)
		watched := make(chan struct{})
		go func() {
			defer close(watched)
			select {
			case <-sh.proc.Signaled():
				cancel()
			case <-ctx.Done():
			}
		}()
		n, err := r.file.ReadUntil(ctx, buf, r.delimiter)
		cancel()
		<-watched
		if !errors.Is(err, context.Canceled) || r.ctx.Err() != nil {
			return n, err
		}
		sh.handleSignals()
	}
	return r.file.ReadUntil(r.ctx, buf, r.delimiter)
}

// record reads through the next delimiter, and returns an error if there was none.
func (r *reader) record() (line []byte, err error) {
	if r.sh.readSpace == nil {
		r.sh.readSpace = make([]byte, 1024)
	}
	for buf := r.sh.readSpace; ; {
		n, err := r.fill(buf)
		r.sh.poll()
		r.sh.memory.Hold(2 * n)
		line = append(line, buf[:n]...)
		if err != nil || (n > 0 && int(buf[n-1]) == r.delimiter) {
			return line, err
		}
	}
}

// character reads one whole character.
func (r *reader) character() (char []byte, err error) {
	for len(char) == 0 || (!utf8.FullRune(char) && !r.sh.byteLocale()) {
		var one [1]byte
		n, err := r.fill(one[:])
		r.sh.poll()
		char = append(char, one[:n]...)
		if err != nil {
			return char, err
		}
	}
	r.sh.memory.Hold(2 * len(char))
	return char, nil
}

// line reads what read assigns, without the delimiter or NULs. Unless the reader
// is raw, a NUL is put before each character that a backslash quoted.
func (r *reader) line() (string, error) {
	var line []byte
	escaped := false
	for count := 0; count != r.limit; {
		next := r.record
		if r.limit >= 0 {
			next = r.character
		}
		chunk, err := next()
		if r.raw && r.limit < 0 {
			if err == nil {
				chunk = chunk[:len(chunk)-1]
			}
			return strings.ReplaceAll(string(chunk), "\x00", ""), err
		}
		before := len(line)
		for _, c := range chunk {
			switch {
			case escaped && c != '\n' && c != 0:
				line, escaped = append(line, 0, c), false
			case escaped:
				escaped = false
			case c == '\\' && !r.raw:
				escaped = true
			case int(c) == r.delimiter:
				return string(line), nil
			case c != 0:
				line = append(line, c)
			}
		}
		if err != nil {
			return string(line), err
		}
		if len(line) > before {
			count++
		}
	}
	return string(line), nil
}

func unmark(text string) string { return strings.ReplaceAll(text, "\x00", "") }

// A splitter cuts a line from reader.line into fields.
type splitter struct {
	ifs  *delimiters
	rest string
}

func (s *splitter) skipIdle() {
	for s.rest != "" && isIdle(s.rest[0]) && s.ifs.start[s.rest[0]] {
		s.rest = s.rest[1:]
	}
}

// next takes a field and the delimiter after it.
func (s *splitter) next() string {
	end, n := s.ifs.find(s.rest)
	for n > 0 && end > 0 && s.rest[end-1] == 0 {
		more, length := s.ifs.find(s.rest[end+n:])
		end, n = end+n+more, length
	}
	field, idle := s.rest[:end], n > 0 && isIdle(s.rest[end])
	s.rest = s.rest[end+n:]
	s.skipIdle()
	if idle && s.rest != "" {
		if at, n := s.ifs.find(s.rest[:charLength(s.rest, s.ifs.bytes)]); at == 0 {
			s.rest = s.rest[n:]
			s.skipIdle()
		}
	}
	return unmark(field)
}

// remainder takes what the last variable gets.
func (s *splitter) remainder() string {
	all := s.rest
	if field := s.next(); s.rest == "" {
		return field
	}
	for n := len(all) - 1; n > 0 && isIdle(all[n]) && s.ifs.start[all[n]]; n-- {
		all = all[:n]
	}
	return unmark(all)
}

func builtinRead(sh *shell, args []string) int {
	// Editing and silence concern only a terminal, which the input never is.
	opts, names, ok := sh.parseOptions(args, "ersa:d:i:n:N:p:t:u:")
	if !ok {
		return 2
	}
	r, ok := sh.newReader(opts)
	if !ok || !r.applyLimit(opts) {
		return 1
	}
	if len(names) > 0 && !isReference(names[0]) {
		return sh.failf(1, "%v", identifierError(names[0]))
	}
	timeout, timed := opts.value('t'), opts.has('t')
	if !timed {
		timeout = sh.value("TMOUT")
	}
	seconds, err := strconv.ParseFloat("0"+timeout, 64)
	switch {
	case timed && err != nil:
		return sh.failf(1, "%s: invalid timeout specification", timeout)
	case timed && seconds == 0:
		return statusOf(r.file != nil && r.file.Ready())
	case seconds > 0:
		var cancel func()
		r.ctx, cancel = context.WithTimeout(r.ctx, time.Duration(min(seconds, 1e9)*float64(time.Second)))
		defer cancel()
	}
	if opts.has('p') && r.file != nil && r.file.IsTyped() {
		_ = sh.proc.WriteString(2, opts.value('p')) // as in bash, it reads all the same
	}
	line, err := r.line()
	status := statusOf(err == nil)
	if errors.Is(err, context.DeadlineExceeded) {
		status = statusTimedOut
	} else if err != nil && err != io.EOF {
		return sh.failf(1, "read error: %d: %s", r.fd, errno.Text(err))
	}
	if !sh.assignLine(line, names, opts) {
		return 1
	}
	return status
}

func (r *reader) applyLimit(opts flags) bool {
	r.raw = opts.has('r')
	letter := opts.last("nN")
	if letter == 0 {
		return true
	}
	n, ok := parseInteger(opts.value(letter))
	if !ok || n < 0 {
		return r.sh.failf(1, "%s: invalid number", opts.value(letter)) == 0
	}
	r.limit = int(n)
	if opts.has('N') {
		r.delimiter = proc.NoDelimiter
	}
	return true
}

func (sh *shell) assignLine(line string, names []string, opts flags) bool {
	s := splitter{sh.ifs(), line}
	if opts.has('N') {
		s.ifs = newDelimiters("", true)
	}
	s.skipIdle()
	switch {
	case opts.has('a') && !parse.IsName(opts.value('a')):
		return sh.check(identifierError(opts.value('a')))
	case opts.has('a') && sh.lookup(opts.value('a')).Has(vars.Assoc):
		return sh.failf(1, "%s: not an indexed array", opts.value('a')) == 0
	case opts.has('a'):
		var fields []string
		for s.rest != "" {
			sh.memory.Hold(2 * fieldBytes)
			fields = append(fields, s.next())
		}
		return sh.setArray(opts.value('a'), fields...)
	case len(names) == 0:
		return sh.set("REPLY", unmark(line))
	}
	for _, name := range names[:len(names)-1] {
		if !sh.set(name, s.next()) {
			return false
		}
	}
	return sh.set(names[len(names)-1], s.remainder())
}

// value returns a record as mapfile stores it.
func (r *reader) value(record []byte, trim bool) string {
	if trim {
		record = bytes.TrimSuffix(record, []byte{byte(r.delimiter)})
	}
	record, _, _ = bytes.Cut(record, []byte{0})
	return string(record)
}
