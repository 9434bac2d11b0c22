// Package xxd is the xxd command.
package xxd

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/bytedump"
	"github.com/leash/leash/tools/internal/cli"
)

type xxd struct {
	*cli.Call
	style                                       byte // b, e, i or p, or 0 for the usual dump
	autoskip, capitals, decimal, upper, reverse bool
	columns, group                              int
	length, shift, seek                         int64
	name                                        string
}

const xxdUsage = `Dump INPUT in hexadecimal, or turn a dump back into bytes.

  -a       put * for a run of lines of zeros    -l N     stop after N bytes
  -b       show bits                            -n NAME  name the array of -i
  -C       with -i, capitalise the name         -o N     add N to the offsets
  -c N     dump N bytes a line                  -p       print only the digits
  -d       show offsets in decimal              -r       turn a dump into bytes
  -e       show little-endian groups            -s [-]N  start N bytes in, or from the end
  -g N     group N bytes                        -u       use capital digits
  -i       print a C array`

// Main is the xxd command.
func Main(c *cli.Call) {
	x := xxd{Call: c, columns: -1, group: -1, length: math.MaxInt64}
	operands := cli.OrStdin(x.parse(c.Args))
	c.CheckOperands(operands, 1, 2)
	c.FailStatus = 2
	f, output := c.MustOpen(operands[0]), append(operands, "-")[1]
	if x.reverse {
		x.undump(f, output)
		return
	} else if output != "-" {
		c.RedirectOutput(output)
	}
	if info, err := f.Stat(); x.seek < 0 && (err != nil || !info.Mode.IsRegular() || info.Size < -x.seek) {
		c.FailStatus = 4
		c.Fatalf("Sorry, cannot seek.")
	} else if x.seek < 0 {
		x.seek += info.Size
	}
	f.Release()
	in := bytedump.NewStream(c, operands[:1])
	in.Window(x.seek, x.length)
	style := strings.IndexByte("\x00beip", x.style)
	if x.columns == 0 && x.style == 'p' {
		x.columns = math.MaxInt
	} else if x.columns <= 0 {
		x.columns = [...]int{16, 6, 16, 12, 30}[style]
	}
	if x.group < 0 {
		x.group = [...]int{2, 1, 4, 0, 0}[style]
	}
	x.group = min(cmp.Or(x.group, x.columns), x.columns)
	switch {
	case x.style == 'p':
		in.Each(x.columns, true, func(block []byte, _ int64) { c.Out.Line(x.appendDigits(nil, block), '\n') })
	case x.style == 'i':
		x.printArray(in, cmp.Or(x.name, strings.TrimPrefix(operands[0], "-")))
	case x.columns > 256:
		c.FailStatus = 1
		c.Fatalf("invalid number of columns (max. 256).")
	default:
		x.printDump(in)
	}
}

// parse reads xxd's own kind of options, where -cols 8, -c 8 and -c8 are all the same.
func (x *xxd) parse(args []string) []string {
	for ; len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-'; args = args[1:] {
		word := strings.TrimLeft(args[0], "-")
		if word == "" {
			return args[1:]
		}
		value := func(longForm string) string {
			if attached := word[1:]; !strings.HasPrefix(longForm, word) && attached != "kip" {
				return attached
			}
			args = args[1:]
			if len(args) == 0 {
				x.Usagef("option requires an argument -- '%s'", word)
			}
			return args[0]
		}
		count := func(longForm string) int64 {
			text := value(longForm)
			n, err := strconv.ParseInt(text, 0, 64)
			if err != nil {
				x.Usagef("invalid number %s", cli.QuoteValue(text))
			}
			return n
		}
		switch letter := word[0]; {
		case strings.HasPrefix(word, "cap") || letter == 'C':
			x.capitals = true
		case strings.IndexByte("beip", letter) >= 0:
			x.style = letter
		case strings.IndexByte("adur", letter) >= 0:
			*[...]*bool{&x.autoskip, &x.decimal, &x.upper, &x.reverse}[strings.IndexByte("adur", letter)] = true
		case letter == 'c':
			x.columns = int(count("cols"))
		case letter == 'g':
			x.group = int(count("groupsize"))
		case letter == 'l':
			x.length = count("length") & math.MaxInt64
		case letter == 'o':
			x.shift = count("offset")
		case letter == 's':
			x.seek = count("seek")
		case letter == 'n':
			x.name = value("name")
		case letter == 'h':
			x.Options("[OPTION]... [INPUT [OUTPUT]]", xxdUsage).Help()
		case letter == 'v':
			x.Options("", "").Version()
		default:
			x.Unsupported("option '" + args[0] + "'")
		}
	}
	return args
}

func (x *xxd) appendDigits(out, data []byte) []byte {
	digits := "0123456789abcdef"
	if x.upper {
		digits = "0123456789ABCDEF"
	}
	for _, b := range data {
		if x.style == 'b' {
			out = append(out, strconv.FormatInt(0x100+int64(b), 2)[1:]...)
		} else {
			out = append(out, digits[b>>4], digits[b&15])
		}
	}
	return out
}

func (x *xxd) line(block []byte, offset int64) []byte {
	address, perByte := cformat.Spec{Verb: 'x', Precision: 8}, len(x.appendDigits(nil, block[:1]))
	if x.decimal {
		address.Verb = 'd'
	}
	line, groupWidth := []byte(address.Int(offset+x.shift)+": "), perByte*x.group+1
	textAt := len(line) + (groupWidth*x.columns-1)/x.group + 2
	for group := range slices.Chunk(block, x.group) {
		if x.style == 'e' {
			line, group = append(line, strings.Repeat("  ", x.group-len(group))...), slices.Clone(group)
			slices.Reverse(group)
		}
		line = append(x.appendDigits(line, group), ' ')
	}
	return bytedump.AppendDotted(append(line, strings.Repeat(" ", max(textAt-len(line), 0))...), block)
}

func (x *xxd) printDump(in *bytedump.Stream) {
	var second, last []byte // of the current run of lines of zeros
	run := 0
	endRun := func(hidden int) {
		if hidden == 1 {
			x.Out.Line(second, '\n')
		} else if hidden > 1 {
			x.Out.String("*\n")
		}
	}
	in.Each(x.columns, true, func(block []byte, offset int64) {
		line := x.line(block, offset)
		if !x.autoskip || lines.Count(block, 0) < x.columns {
			endRun(run - 1)
			run = 0
		} else {
			run, last = run+1, line
		}
		if run == 2 {
			second = line
		}
		if run <= 1 {
			x.Out.Line(line, '\n')
		}
	})
	if run > 1 {
		endRun(run - 2)
		x.Out.Line(last, '\n')
	}
}

func (x *xxd) printArray(in *bytedump.Stream, name string) {
	suffix, prefix, gap, start := "_len", "0x", "  ", in.Offset
	if name != "" && name[0]-'0' < 10 {
		name = "__" + name
	}
	letters := []byte(name)
	for i, b := range letters {
		if b|0x20-'a' >= 26 && b-'0' >= 10 {
			letters[i] = '_'
		}
	}
	name = string(letters)
	if x.capitals {
		name, suffix = strings.ToUpper(name), "_LEN"
	}
	if x.upper {
		prefix = "0X"
	}
	if name != "" {
		x.Out.String("unsigned char " + name + "[] = {\n")
	}
	in.Each(x.columns, true, func(block []byte, _ int64) {
		for i := range block {
			x.Out.Bytes(x.appendDigits([]byte(gap+prefix), block[i:i+1]))
			gap = ", "
		}
		gap = ",\n  "
	})
	if in.Offset > start {
		x.Out.Byte('\n')
	}
	if name != "" {
		x.Out.Printf("};\nunsigned int %s%s = %d;\n", name, suffix, in.Offset-start)
	}
}
