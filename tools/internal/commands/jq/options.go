package jq

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/jq/jsonread"
	"github.com/leash/leash/tools/internal/commands/jq/value"
	"github.com/leash/leash/tools/internal/sys"
)

type options struct {
	program   string
	fromFile  bool
	files     []string
	libraries []string

	named      *value.Object
	positional []value.Value

	nullInput, rawInput, slurp, streamErrors bool
	format                                   jsonread.Options

	style                             value.Style
	terminator                        string
	rawOutput, unbuffered, exitStatus bool
}

// optionParser reads jq's command line, which getopt cannot: some options
// take two values, none is abbreviated, and -1 is a filter.
type optionParser struct {
	options
	c                 *cli.Call
	args              []string
	hasProgram        bool
	operand           func(text string)
	color, monochrome bool
	joined, nulEnded  bool
}

func parseOptions(c *cli.Call) *options {
	p := &optionParser{c: c, args: c.Args}
	p.options = options{program: ".", named: value.NewObject(), terminator: "\n", style: value.Style{Pretty: true, Indent: "  "}}
	p.operand = func(name string) { p.files = append(p.files, name) }
	for ended := false; len(p.args) > 0; {
		switch arg := p.take(); {
		case ended || len(arg) < 2 || arg[0] != '-' || (arg[1] != '-' && arg[1]|0x20-'a' >= 26):
			p.addOperand(arg)
		case arg == "--":
			ended = true
		case arg[1] == '-':
			p.long(arg[2:])
		default:
			p.cluster(arg[1:])
		}
	}
	p.finish()
	return &p.options
}

func (p *optionParser) take() (arg string) {
	arg, p.args = p.args[0], p.args[1:]
	return arg
}

func (p *optionParser) addOperand(arg string) {
	if p.hasProgram {
		p.operand(arg)
	} else {
		p.program, p.hasProgram = arg, true
	}
}

func (p *optionParser) finish() {
	if p.fromFile && !p.hasProgram {
		p.fail("-f needs the name of a file")
	}
	if p.nulEnded {
		p.terminator = "\x00"
	} else if p.joined {
		p.terminator = ""
	}
	p.rawOutput = p.rawOutput || p.joined || p.nulEnded
	p.format.Stream = p.format.Stream || p.streamErrors
	if colors := palette(p.c); p.color && !p.monochrome {
		p.style.Colors = colors
	}
	if p.libraries == nil {
		p.libraries = []string{"~/.jq", "$ORIGIN/../lib/jq", "$ORIGIN/../lib"}
	}
}

func (p *optionParser) fail(format string, args ...any) {
	p.c.Fatalf(format+"\nUse jq --help for help with command-line options,\n"+
		"or see the jq manpage, or online docs at https://jqlang.org", args...)
}

var longNames = map[rune]string{
	'n': "null-input", 'R': "raw-input", 's': "slurp", 'c': "compact-output", 'r': "raw-output", 'j': "join-output",
	'a': "ascii-output", 'S': "sort-keys", 'C': "color-output", 'M': "monochrome-output", 'f': "from-file",
	'L': "library-path", 'e': "exit-status", 'b': "binary", 'V': "version", 'h': "help",
}

func (p *optionParser) cluster(letters string) {
	for i, letter := range letters {
		switch {
		case longNames[letter] == "":
			p.fail("Unknown option -%c", letter)
		case letter == 'L' && i+1 < len(letters):
			p.libraries = append(p.libraries, letters[i+1:])
			return
		}
		p.long(longNames[letter])
	}
}

func (p *optionParser) switches() map[string]*bool {
	return map[string]*bool{
		"null-input": &p.nullInput, "raw-input": &p.rawInput, "slurp": &p.slurp, "from-file": &p.fromFile,
		"seq": &p.format.Seq, "stream": &p.format.Stream, "stream-errors": &p.streamErrors,
		"raw-output": &p.rawOutput, "join-output": &p.joined, "raw-output0": &p.nulEnded,
		"ascii-output": &p.style.ASCII, "sort-keys": &p.style.SortKeys, "color-output": &p.color,
		"monochrome-output": &p.monochrome, "unbuffered": &p.unbuffered, "exit-status": &p.exitStatus,
	}
}

func (p *optionParser) long(name string) {
	if target := p.switches()[name]; target != nil {
		*target = true
		return
	}
	switch name {
	case "binary": // line ends are never translated
	case "compact-output":
		p.style.Pretty = false
	case "tab":
		p.indent("-1")
	case "indent":
		p.need(1, "--indent takes one parameter")
		p.indent(p.take())
	case "library-path":
		p.need(1, "-L takes a parameter: (e.g. -L /search/path or -L/search/path)")
		p.libraries = append(p.libraries, p.take())
	case "arg":
		p.variable(name, "value", func(_, text string) value.Value { return value.Text(text) })
	case "argjson":
		p.variable(name, "text", func(_, text string) value.Value { return p.parseJSON(name, text) })
	case "rawfile", "slurpfile":
		p.variable(name, "filename", func(variable, file string) value.Value { return p.load(name, variable, file) })
	case "args":
		p.operand = func(text string) { p.positional = append(p.positional, value.Text(text)) }
	case "jsonargs":
		p.operand = func(text string) { p.positional = append(p.positional, p.parseJSON(name, text)) }
	case "help":
		p.answer(help)
	case "version":
		p.answer("jq-1.8.2\n")
	case "build-configuration", "run-tests", "debug-trace", "debug-trace=all", "debug-dump-disasm":
		p.c.Unsupported("--" + name)
	default:
		p.fail("Unknown option --%s", name)
	}
}

func (p *optionParser) answer(text string) {
	p.c.Out.String(text)
	p.c.Exit(0)
}

func (p *optionParser) need(count int, complaint string) {
	if len(p.args) < count {
		p.fail("%s", complaint)
	}
}

func (p *optionParser) indent(width string) {
	n, err := strconv.Atoi(width)
	if err != nil || n < -1 || n > 7 {
		p.fail("--indent takes a number between -1 and 7")
	}
	p.style.Pretty, p.style.Indent = true, "\t"
	if n >= 0 {
		p.style.Indent = strings.Repeat(" ", n)
	}
}

// variable reads an option's name and value. The first of a name wins.
func (p *optionParser) variable(option, example string, convert func(name, text string) value.Value) {
	p.need(2, fmt.Sprintf("--%s takes two parameters (e.g. --%[1]s varname %s)", option, example))
	name := string(value.Text(p.take()))
	if text := p.take(); p.named.Get(name) == nil {
		p.named.Put(name, convert(name, text))
	}
}

func (p *optionParser) parseJSON(option, text string) value.Value {
	v, err := jsonread.Parse(text)
	if err != nil {
		p.fail("invalid JSON text passed to --%s", option)
	}
	return v
}

func (p *optionParser) load(option, variable, file string) value.Value {
	data, err := sys.ReadFile(file)
	if err != nil {
		p.c.Fatalf("Bad JSON in --%s %s %s: Could not open %[3]s: %v", option, variable, file, err)
	}
	if option == "rawfile" {
		return value.Text(string(data))
	}
	values, err := jsonread.OfText(string(data)).All()
	if err != nil {
		p.c.Fatalf("Bad JSON in --%s %s %s: %v", option, variable, file, err)
	}
	return value.NewArray(values...)
}

// palette returns the colors, as JQ_COLORS changes them.
func palette(c *cli.Call) *value.Palette {
	colors := &value.Palette{"0;90", "0;39", "0;39", "0;39", "0;32", "1;39", "1;39", "1;34"}
	switch setting := sys.Getenv("JQ_COLORS"); {
	case strings.Trim(setting, "0123456789;:") != "":
		c.Stderrf("Failed to set $JQ_COLORS\n")
	case setting != "":
		copy(colors[:], strings.Split(strings.TrimSuffix(setting, ":"), ":"))
	}
	return colors
}
