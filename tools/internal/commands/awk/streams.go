package awk

import (
	"slices"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

type streamKind uint8

const (
	toFile streamKind = iota
	fromFile
	toCommand
	fromCommand
	coprocess
	streamKinds
)

type streamName struct {
	text string
	kind streamKind
}

// stream is a redirection that stays open until close.
type stream struct {
	streamName
	reader     *reader     // nil if it cannot be read
	writer     *cli.Writer // nil if it cannot be written
	output     sys.File
	unbuffered bool
	process    sys.Process
}

func (in *interp) writerTo(f sys.File, name string) *cli.Writer {
	return cli.NewWriter(f, func(err error) { in.fatalf("print to \"%s\" failed: %v", name, err) })
}

// stream finds or opens a redirection. operator is as the program spells it.
func (in *interp) stream(name streamName, operator string) (*stream, error) {
	if s := in.byName[name]; s != nil {
		return s, nil
	}
	if name.text == "" {
		in.fatalf("expression for `%s' redirection has null string value", operator)
	}
	name.text = in.detach(name.text)
	s := &stream{streamName: name}
	var err error
	switch name.kind {
	case toFile:
		err = in.openOutput(s, operator == ">>")
	case fromFile:
		s.reader = &reader{}
		s.reader.file, err = openToRead(name.text)
	default:
		err = in.start(s)
	}
	if err != nil {
		return nil, err
	}
	in.byName[name], in.streams = s, append(in.streams, s)
	return s, nil
}

func (in *interp) openOutput(s *stream, appending bool) (err error) {
	switch {
	case s.text == "/dev/stdout" || s.text == "-" || s.text == "/dev/fd/1":
		s.output, s.writer = sys.Stdout, in.call.Out
		return nil
	case s.text == "/dev/stderr" || s.text == "/dev/fd/2":
		s.output, s.unbuffered = sys.Stderr, true
	case appending:
		s.output, err = sys.OpenFile(s.text, sys.WriteOnly|sys.Creat|sys.Append, 0o666)
	default:
		s.output, err = sys.Create(s.text)
	}
	s.writer = in.writerTo(s.output, s.text)
	return err
}

// shell returns the command for a script, with ENVIRON as it now stands.
func (in *interp) shell(script string) sys.Command {
	command := sys.NewCommand("sh", "-c", script)
	command.Env = []string{}
	for _, e := range in.environ.elements() {
		command.Env = append(command.Env, e.key.String()+"="+in.text(&e.value))
	}
	if in.main.edit != nil {
		command.Files[sys.Stdout] = in.main.edit.Output
	}
	return command
}

func (in *interp) start(s *stream) (err error) {
	in.flushAll()
	command := in.shell(s.text)
	if s.kind == toCommand {
		s.process, s.output, err = command.StartPiped(sys.Stdin)
		s.writer = in.writerTo(s.output, s.text)
		return err
	}
	if s.kind == coprocess {
		command.Files[sys.Stdin], s.output, err = sys.Pipe()
		if err != nil {
			return err
		}
		defer command.Files[sys.Stdin].Release()
		s.writer, s.unbuffered = in.writerTo(s.output, s.text), true
	}
	s.reader = &reader{}
	s.process, s.reader.file, err = command.StartPiped(sys.Stdout)
	return err
}

// wait returns a command's status as gawk gives it: 256 plus the signal, if one ended it.
func (in *interp) wait(process sys.Process) float64 {
	exit, err := process.Wait(sys.Forever)
	if err != nil {
		return in.failure(err)
	} else if exit.Signal != 0 {
		return float64(256 + exit.Signal)
	}
	return float64(exit.Status)
}

// failure sets ERRNO and returns -1.
func (in *interp) failure(err error) float64 {
	in.errno.value = text(err.Error())
	return -1
}

func (in *interp) system(script string) float64 {
	in.flushAll()
	if script == "" {
		return 0
	}
	process, err := in.shell(script).Start()
	if err != nil {
		return in.failure(err)
	}
	return in.wait(process)
}

func (in *interp) flushAll() {
	in.call.Out.Flush()
	in.stdout.Flush()
	for _, s := range in.streams {
		if s.writer != nil {
			s.writer.Flush()
		}
	}
}

func (in *interp) flush(name string) float64 {
	if name == "" || name == "/dev/stdout" || name == "/dev/stderr" {
		in.flushAll()
		return 0
	}
	for kind := range streamKinds {
		if s := in.byName[streamName{name, kind}]; s != nil && s.writer != nil {
			s.writer.Flush()
			return 0
		}
	}
	in.warnf("fflush: `%s' is not an open file, pipe or co-process", name)
	return -1
}

// close closes the newest stream of a name. end may be "to" or "from" for a coprocess.
func (in *interp) close(name, end string) float64 {
	if end != "" && end != "to" && end != "from" {
		in.fatalf("close: second argument must be `to' or `from'")
	}
	for _, s := range slices.Backward(in.streams) {
		if s.text == name {
			in.stdout.Flush()
			return in.closeStream(s, s.kind != coprocess || end != "from", s.kind != coprocess || end != "to")
		}
	}
	in.errno.value = text("close of redirection that was never opened")
	return -1
}

func (in *interp) closeStream(s *stream, writing, reading bool) float64 {
	if writer := s.writer; writer != nil && writing {
		s.writer = nil
		writer.Flush()
		s.output.Release()
	}
	if s.reader != nil && reading {
		s.reader.file.Release()
		s.reader = nil
	}
	if s.reader != nil || s.writer != nil {
		return 0
	}
	delete(in.byName, s.streamName)
	in.streams = slices.DeleteFunc(in.streams, func(other *stream) bool { return other == s })
	if s.kind == toFile || s.kind == fromFile {
		return 0
	}
	return in.wait(s.process)
}

func (in *interp) closeAll() {
	for len(in.streams) > 0 {
		in.closeStream(in.streams[len(in.streams)-1], true, true)
	}
}
