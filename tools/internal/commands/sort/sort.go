// Package sort is the sort command.
//
// Each line becomes a record whose bytes order as its keys ask, so one radix
// sort serves every option and no comparison function is called.
package sort

import (
	"io"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

type sorter struct {
	c              *cli.Call
	keys           []key
	separator      int // -1 for the start of a run of blanks
	end            byte
	stable, unique bool
	// backwards is the global -r. It inverts every comparison, so the keys hold the opposite of their own.
	backwards bool
	salt      []byte
	scratch   []byte
	budget    int64
	tempDir   string
}

// Main is the sort command.
func Main(c *cli.Call) {
	c.FailStatus = 2
	s := &sorter{c: c, separator: -1, budget: sys.MemoryLimit() / 6, tempDir: paths.TempDir()}
	var output, list, check string
	merge := false
	o := c.Options("[OPTION]... [FILE]...", "Sort the lines of the FILEs, or of standard input.\n"+
		"KEY is F[.C][LETTERS][,F[.C][LETTERS]]: from and to field F, character C, ordered by options bdfgiMhnRrV.")
	global := s.declareOrder(o)
	setCheck := func(letter string) {
		if check != "" && check != letter {
			c.Fatalf("options '-cC' are incompatible")
		}
		check = letter
	}
	o.Flag("c", "only check the order, and report the first fault", func() { setCheck("c") })
	o.Flag("C", "same as -c, silently", func() { setCheck("C") })
	o.Optional("check", "HOW", "-c, or -C if HOW is quiet", func(v string, given bool) {
		if given && c.Choice("--check", v, "quiet", "silent", "diagnose-first") < 2 {
			setCheck("C")
		} else {
			setCheck("c")
		}
	})
	o.Bool(&merge, "m,merge", "merge files that are sorted already")
	o.String(&output, "o,output", "FILE", "write to FILE, which may be an input")
	o.String(&list, "files0-from", "FILE", "read NUL-ended names from FILE")
	o.Value("S,buffer-size", "SIZE", "use temporary files beyond SIZE", s.setBudget)
	o.String(&s.tempDir, "T,temporary-directory", "DIR", "put temporary files in DIR")
	o.Value("parallel", "N", "use at most N threads; one is used", func(v string) { units.MustCount(c, v, "invalid --parallel argument", 1) })
	o.LineEnd(&s.end, "zero-terminated")
	o.Unsupported("debug", "compress-program", "batch-size")
	c.Args = modernKeys(c.Args)
	names := o.Parse()
	if list != "" {
		names = c.NamesFrom(list, names)
		if len(names) == 0 {
			c.Fatalf("no input from %s", cli.Quote(list))
		}
	}
	names = cli.OrStdin(names)
	s.settleKeys(*global)
	switch {
	case check == "" && merge:
		s.mergeFiles(names, output)
	case check == "":
		s.sortFiles(names, output)
	case len(names) > 1:
		c.Fatalf("extra operand %s not allowed with -%s", cli.Quote(names[1]), check)
	case output != "":
		c.Fatalf("options '-%so' are incompatible", check)
	default:
		s.check(names[0], check == "c")
	}
}

// declareOrder declares the options that decide the order. It returns the global ordering letters.
func (s *sorter) declareOrder(o *cli.Options) *string {
	global := new(string)
	for _, opt := range [...][2]string{
		{"b,ignore-leading-blanks", "skip blanks at the start of a key"},
		{"d,dictionary-order", "compare only blanks, letters and digits"},
		{"f,ignore-case", "compare as capitals"},
		{"g,general-numeric-sort", "compare floating-point numbers"},
		{"h,human-numeric-sort", "compare sizes such as 2K and 1G"},
		{"i,ignore-nonprinting", "compare only printable characters"},
		{"M,month-sort", "compare names of months"},
		{"n,numeric-sort", "compare decimal numbers"},
		{"R,random-sort", "shuffle, keeping equal keys together"},
		{"r,reverse", "reverse the order"},
		{"V,version-sort", "compare numbers within text"},
	} {
		o.Flag(opt[0], opt[1], func() { *global += opt[0][:1] })
	}
	o.Value("sort", "WORD", "general-numeric, human-numeric, month, numeric, random or version", func(v string) {
		*global += string("ghMnRV"[s.c.Choice("--sort", v, "general-numeric", "human-numeric", "month", "numeric", "random", "version")])
	})
	o.Value("random-source", "FILE", "seed -R from FILE", func(name string) {
		s.salt = make([]byte, 16)
		_, err := io.ReadFull(s.c.MustOpen(name), s.salt)
		s.c.Check(name, err)
	})
	o.Value("k,key", "KEY", "sort by KEY; repeat it to break ties", func(v string) { s.keys = append(s.keys, parseKey(s.c, v)) })
	o.Value("t,field-separator", "CHAR", "split fields at CHAR, not before blanks", s.setSeparator)
	o.Bool(&s.stable, "s,stable", "keep lines with equal keys in their order")
	o.Bool(&s.unique, "u,unique", "keep the first of lines with equal keys")
	return global
}

func (s *sorter) setSeparator(text string) {
	if text == `\0` {
		text = "\x00"
	}
	switch {
	case text == "":
		s.c.Fatalf("empty tab")
	case len(text) > 1:
		s.c.Fatalf("multi-character tab %s", cli.QuoteValue(text))
	case s.separator >= 0 && s.separator != int(text[0]):
		s.c.Fatalf("incompatible tabs")
	}
	s.separator = int(text[0])
}

func (s *sorter) setBudget(text string) {
	const least = 1 << 20
	number, percent := strings.CutSuffix(text, "%")
	size, err := units.Parse(strings.TrimSuffix(number, "b"))
	switch {
	case err == units.ErrInvalid:
		s.c.Fatalf("invalid -S argument '%s'", text)
	case percent:
		size = sys.MemoryLimit() / 100 * min(size, 100)
	case text[len(text)-1] <= '9':
		size = min(size, s.budget) << 10
	}
	s.budget = min(s.budget, max(size, least))
}

func (s *sorter) settleKeys(global string) {
	s.backwards = strings.Contains(global, "r")
	if len(s.keys) == 0 && strings.Trim(global, "r") != "" {
		s.keys = []key{{endField: -1}}
	}
	for i := range s.keys {
		k := &s.keys[i]
		if k.letters == "" {
			k.letters, k.skipStart, k.skipEnd = global, strings.Contains(global, "b"), strings.Contains(global, "b")
		}
		k.settle(s.c)
		k.invert = k.invert != s.backwards
		if k.kind == 'R' && s.salt == nil {
			s.salt = make([]byte, 16)
			sys.Random(s.salt)
		}
	}
	// Without keys the line is the key, and lines that tie are identical.
	s.stable = (s.stable || s.unique) && len(s.keys) > 0
}

func (s *sorter) open(name, failure string) *source {
	f, err := cli.OpenInput(name)
	if err != nil {
		s.c.Fatalf("%s: %s: %v", failure, cli.QuoteIfNeeded(name), err)
	}
	return s.newSource(f, name)
}

func (s *sorter) redirect(output string) {
	if output == "" {
		return
	}
	f, err := sys.Create(output)
	if err != nil {
		s.c.Fatalf("open failed: %s: %v", cli.QuoteIfNeeded(output), err)
	}
	s.c.Out = s.c.WriterTo(f, output)
}

func (s *sorter) sortFiles(names []string, output string) {
	var runs []*source
	b := batch{sorter: s}
	for _, name := range names {
		in := s.open(name, "cannot read")
		for line, ok := in.Next(); ok; line, ok = in.Next() {
			b.add(line)
			if b.size > s.budget {
				runs = append(runs, s.spill(b.drain))
			}
		}
		s.close(in)
	}
	if len(runs) == 0 {
		b.sort() // before the output is emptied, since it may be the input
		s.redirect(output)
		b.write(s.c.Out)
	} else {
		runs = append(runs, s.spill(b.drain))
		s.redirect(output)
		s.merge(runs, s.c.Out)
	}
	s.c.Out.Flush()
}
