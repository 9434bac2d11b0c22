// Package xargs builds command lines from its input and runs them.
package xargs

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

const (
	defaultSize = 128 << 10
	largestSize = 2 << 20
	// mostProcesses stands for -P 0, and stays well under the sandbox's usual limit.
	mostProcesses = 32
)

// The statuses that tell what became of a command.
const (
	someFailed = 123
	refused    = 124
	killed     = 125
	cannotRun  = 126
)

type builder struct {
	*cli.Call
	runner
	command                    []string
	placeholder                string
	maxArgs, maxLines, maxSize int
	exact, skipEmpty           bool
}

// Main is the xargs command.
func Main(c *cli.Call) {
	b := &builder{Call: c, maxSize: defaultSize, runner: runner{call: c, slots: make([]slot, 1)}}
	in := scanner{call: c, delimiter: -1}
	source := "-"
	o := c.Options("[OPTION]... [COMMAND [ARG]...]", "Run COMMAND, or echo, with more arguments from standard input.\n"+
		"Blanks and newlines separate them, unless quoted or escaped.")
	o.StopAtOperand = true
	cli.Assign(o, &in.delimiter, 0, "0,null", "items end in NUL; nothing is quoted")
	o.Value("d,delimiter", "CHAR", "items end in CHAR; nothing is quoted", in.setDelimiter)
	o.String(&source, "a,arg-file", "FILE", "read items from FILE")
	o.String(&in.stopWord, "E", "WORD", "stop reading at WORD")
	o.Optional("e,eof", "WORD", "same as -E", func(v string, _ bool) { in.stopWord = v })
	b.declareLimits(o)
	o.Value("P,max-procs", "N", "run up to N commands at once; 0 is many", func(v string) {
		b.slots = make([]slot, min(cmp.Or(b.number("P", v, 0), mostProcesses), 4*mostProcesses))
	})
	o.String(&b.slotVariable, "process-slot-var", "NAME", "give each running command a different number in NAME")
	o.Bool(&b.skipEmpty, "r,no-run-if-empty", "run nothing if there are no items")
	o.Bool(&b.verbose, "t,verbose", "print each command on standard error")
	o.Unsupported("p,interactive", "o,open-tty", "show-limits")
	b.command = o.Parse()
	if len(b.command) == 0 {
		b.command = []string{"echo"}
	}
	f, err := cli.OpenInput(source)
	if err != nil {
		c.Fatalf("Cannot open input file %s: %v", cli.QuoteValue(source), err)
	}
	if f == sys.Stdin { // keep the commands from eating the items
		b.stdin = c.MustOpen("/dev/null")
	}
	in.Reader, in.wholeLines = lines.NewReader(f, '\n'), b.placeholder != ""
	defer b.waitForAll()
	if b.placeholder != "" {
		b.replaceEach(&in)
	} else {
		b.appendAll(&in)
	}
}

func (b *builder) number(option, text string, least int) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		b.Usagef("invalid number \"%s\" for -%s option", text, option)
	} else if n < least {
		b.Usagef("value %s for -%s option should be >= %d", text, option, least)
	}
	return n
}

func (b *builder) declareLimits(o *cli.Options) {
	current := ""
	choose := func(option, spellings string) {
		if current != "" && current != option {
			b.Warnf("warning: options %s and %s are mutually exclusive, ignoring previous %[1]s value", current, spellings)
		}
		current, b.placeholder, b.maxArgs, b.maxLines = option, "", 0, 0
	}
	replace := func(v string) {
		choose("--replace", "--replace/-I/-i")
		b.placeholder = v
		if v == "" {
			b.Fatalf("the text to replace is empty")
		}
	}
	byLines := func(v string) { choose("--max-lines", "-L"); b.maxLines = b.number("L", v, 1) }
	o.Value("I", "TEXT", "run once a line, putting the line where TEXT is", replace)
	o.Optional("i,replace", "TEXT", "same as -I; TEXT is {} unless given", func(v string, _ bool) { replace(cmp.Or(v, "{}")) })
	o.Value("L", "N", "use at most N lines a command", byLines)
	o.Optional("l,max-lines", "N", "same as -L; N is 1 unless given", func(v string, _ bool) { byLines(cmp.Or(v, "1")) })
	o.Value("n,max-args", "N", "use at most N items a command", func(v string) {
		if n := b.number("n", v, 1); n > 1 || b.placeholder == "" {
			choose("--max-args", "--max-args/-n")
			b.maxArgs = n
		}
	})
	o.Value("s,max-chars", "N", "keep each command within N bytes", func(v string) { b.maxSize = min(b.number("s", v, 1), largestSize) })
	o.Bool(&b.exact, "x,exit", "fail if -n or -L items exceed -s")
}

func sizeOf(args []string) (size int) {
	for _, arg := range args {
		size += len(arg) + 1
	}
	return size
}

func (b *builder) replaceEach(in *scanner) {
	for item := range in.items {
		args := []string{b.command[0]}
		for _, word := range b.command[1:] {
			args = append(args, strings.ReplaceAll(word, b.placeholder, item))
		}
		if sizeOf(args) > b.maxSize {
			b.Fatalf("argument line too long")
		}
		b.start(args)
	}
	in.finish()
}

func (b *builder) appendAll(in *scanner) {
	args, fixed := b.command, len(b.command)
	base, ran := sizeOf(args), false
	size, lineCount := base, 0
	flush := func() {
		b.start(args)
		args, size, lineCount, ran = args[:fixed], base, 0, true
	}
	if base > b.maxSize {
		b.Fatalf("cannot fit single argument within argument list size limit")
	}
	for item, endsLine := range in.items {
		if size+len(item) >= b.maxSize && len(args) > fixed {
			if b.maxLines > 0 || (b.exact && b.maxArgs > 0) {
				b.Fatalf("argument list too long")
			}
			flush()
		}
		args, size = append(args, item), size+len(item)+1
		if size > b.maxSize {
			b.Fatalf("argument line too long")
		}
		if endsLine {
			lineCount++
		}
		if len(args)-fixed == b.maxArgs || (b.maxLines > 0 && lineCount == b.maxLines) {
			flush()
		}
	}
	if complete := in.finish(); len(args) > fixed || (!ran && !b.skipEmpty && complete) {
		flush()
	}
}
