package find

import (
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

func (s *finder) parseAction(name string) test {
	var action test
	out := s.Out
	if name == "-fprint" || name == "-fprint0" || name == "-fprintf" || name == "-fls" {
		out, name = s.output(s.value()), "-"+name[2:]
	}
	switch name {
	case "-print":
		action = printer(out, '\n')
	case "-print0":
		action = printer(out, 0)
	case "-printf":
		action = s.formatter(out, s.value())
	case "-ls":
		action = s.lister(out)
	case "-exec", "-execdir", "-ok", "-okdir":
		action = s.parseExec(name)
	case "-delete":
		action, s.postOrder, s.deletes = s.remove, true, true
	case "-prune":
		s.prunes = true
		return func(f *file) bool { f.pruned = true; return true }
	case "-quit":
		return func(*file) bool { s.Exit(s.Status); return true }
	}
	s.acts = s.acts || action != nil
	return action
}

func printer(out *cli.Writer, end byte) test {
	return func(f *file) bool {
		out.Buf = append(append(out.Buf, f.path...), end)
		out.FlushIfFull()
		return true
	}
}

func (s *finder) output(name string) *cli.Writer {
	if name == "/dev/stdout" {
		return s.Out
	} else if out := s.outputs[name]; out != nil {
		return out
	}
	f, err := sys.Create(name)
	if err != nil {
		s.Fatalf("%s: %v", cli.QuoteValue(name), err)
	}
	out := s.WriterTo(f, name)
	s.outputs[name], s.atEnd = out, append(s.atEnd, out.Flush)
	return out
}

func (s *finder) remove(f *file) bool {
	if f.path == "." {
		return true
	}
	err := sys.Unlink(f.path)
	if err != nil && f.kind.IsDir() {
		err = sys.Rmdir(f.path)
	}
	if err != nil {
		s.Errorf("cannot delete %s: %v", cli.QuoteValue(f.path), err)
	}
	return err == nil
}

// maxBatch is the size of the names that one command of -exec + gets, as on Linux.
const maxBatch = 128 << 10

func (s *finder) parseExec(name string) test {
	ask, inDir := name[1] == 'o', strings.HasSuffix(name, "dir")
	locate := func(f *file) (dir, operand string) {
		if inDir {
			return paths.Dir(f.path), "./" + f.name
		}
		return "", f.path
	}
	var words []string
	for word := s.value(); word != ";"; word = s.value() {
		if word == "+" && !ask && len(words) > 0 && strings.Contains(words[len(words)-1], "{}") {
			return s.batcher(words, locate)
		}
		words = append(words, word)
	}
	if len(words) == 0 {
		s.Fatalf("invalid argument `;' to `%s'", name)
	}
	return func(f *file) bool {
		dir, operand := locate(f)
		args := make([]string, len(words))
		for i, word := range words {
			args[i] = strings.ReplaceAll(word, "{}", operand)
		}
		return (!ask || s.Ask("< "+args[0]+" ... "+f.path+" > ? ")) && s.run(dir, args)
	}
}

func (s *finder) batcher(words []string, locate func(*file) (dir, operand string)) test {
	fixed := len(words) - 1
	if strings.Count(strings.Join(words, " "), "{}") > 1 {
		s.Fatalf("Only one instance of {} is supported with %s ... +", s.previous)
	} else if words[fixed] != "{}" {
		s.Fatalf("In %s the %s must appear by itself, but you specified %s",
			cli.QuoteValue(s.previous+" ... {} +"), cli.QuoteValue("{}"), cli.QuoteValue(words[fixed]))
	}
	args, size, batchDir := words[:fixed], 0, ""
	flush := func() {
		if len(args) > fixed && !s.run(batchDir, args) {
			s.Status = 1
		}
		args, size = args[:fixed], 0
	}
	s.atEnd = append(s.atEnd, flush)
	return func(f *file) bool {
		dir, operand := locate(f)
		if dir != batchDir || size+len(operand) >= maxBatch {
			flush()
		}
		args, size, batchDir = append(args, operand), size+len(operand)+1, dir
		return true
	}
}

func (s *finder) run(dir string, args []string) bool {
	s.Out.Flush()
	command := sys.NewCommand(args...)
	command.Dir = dir
	exit, err := command.Run()
	if err != nil {
		s.fail(args[0], err)
	} else if exit.Signal != 0 {
		s.Warnf("%s terminated by signal %d", cli.QuoteValue(args[0]), exit.Signal)
	}
	return err == nil && exit.Status == 0
}
