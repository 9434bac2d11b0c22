// Package sed is the stream editor, with GNU's extensions.
package sed

import (
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Exit statuses.
const (
	statusBadScript = 1
	statusBadInput  = 2
	statusIOError   = 4
)

type settings struct {
	quiet, extended, separate, unbuffered bool
	posix, sandbox, bytes                 bool
	inPlace, followLinks                  bool
	backup                                string
	lineLength                            int
	eol                                   byte
}

// Main is the sed command.
func Main(c *cli.Call) {
	s := settings{lineLength: 70, eol: '\n', bytes: !sys.UTF8()}
	pieces, names := parseOptions(c, &s)
	script, err := parse(pieces, &s)
	if err != nil {
		c.FailStatus = err.status
		c.Fatalf("%s", err.text)
	}
	s.quiet = s.quiet || strings.HasPrefix(pieces[0].text, "#n")
	c.FailStatus = statusIOError
	if len(names) == 0 {
		if s.inPlace {
			c.Fatalf("no input files")
		}
		names = []string{"-"}
	}
	newEditor(c, &s, script, names).run()
}

func parseOptions(c *cli.Call, s *settings) (pieces []piece, names []string) {
	o := c.Options("[OPTION]... [SCRIPT] [FILE]...",
		"Edit each FILE, or standard input, line by line. SCRIPT is left out after -e or -f.")
	o.Bool(&s.quiet, "n,quiet,silent", "print only what the script asks for")
	o.Value("e,expression", "SCRIPT", "add to the script", func(text string) { pieces = append(pieces, piece{text: text}) })
	o.Value("f,file", "FILE", "add the content of FILE to the script", func(name string) {
		text, err := cli.ReadInput(name)
		if err != nil {
			c.FailStatus = statusIOError
			c.Fatalf("couldn't open file %s: %v", name, err)
		}
		pieces = append(pieces, piece{text: string(text), file: name})
	})
	o.Bool(&s.extended, "E,r,regexp-extended", "use extended regular expressions")
	o.Optional("i,in-place", "SUFFIX", "edit the files, keeping a backup if SUFFIX is given", func(suffix string, _ bool) {
		s.inPlace, s.separate, s.backup = true, true, suffix
	})
	o.Bool(&s.followLinks, "follow-symlinks", "with -i, edit a link's target")
	o.Value("l,line-length", "N", "wrap the output of l at N columns", func(value string) {
		var err error
		s.lineLength, err = strconv.Atoi(value)
		if err != nil || s.lineLength < 0 {
			c.Fatalf("invalid line length: %s", value)
		}
	})
	o.Bool(&s.separate, "s,separate", "start line numbers and ranges afresh in each file")
	o.Flag("z,null-data,zero-terminated", "lines end in NUL", func() { s.eol = 0 })
	o.Bool(&s.unbuffered, "u,unbuffered", "read no further than needed, and write at once")
	o.Bool(&s.posix, "posix", "turn off GNU's extensions")
	o.Bool(&s.sandbox, "sandbox", "refuse the e, r and w commands")
	o.NoEffect("b,binary", "leave line ends as they are, which is always so")
	o.Unsupported("debug")
	names = o.Parse()
	if len(pieces) > 0 {
		return pieces, names
	}
	if len(names) == 0 {
		c.Usagef("no script was given")
	}
	return []piece{{text: names[0]}}, names[1:]
}
