package split

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// pieces names and writes split's outputs.
type pieces struct {
	*cli.Call
	prefix, extra, filter, alphabet string
	digits, number                  int
	fixed                           bool // the suffix may not grow
	verbose, noEmpty                bool
	input                           sys.Info

	name    string
	file    sys.File
	process sys.Process
	out     *cli.Writer
	used    int64
}

func (p *pieces) declare(o *cli.Options) {
	p.digits = 2
	o.Value("a,suffix-length", "N", "use N characters after PREFIX", func(v string) {
		p.digits, p.fixed = cmp.Or(min(units.MustCount(p.Call, v, "invalid suffix length", 0), 255), 2), true
	})
	o.Value("additional-suffix", "TEXT", "end each name with TEXT", func(v string) {
		p.extra = v
		if strings.Contains(v, "/") {
			p.Usagef("invalid suffix %s, contains directory separator", cli.QuoteValue(v))
		}
	})
	for _, style := range [...][3]string{{"d", "numeric-suffixes", "0123456789"}, {"x", "hex-suffixes", "0123456789abcdef"}} {
		cli.Assign(o, &p.alphabet, style[2], style[0], "count with "+style[2])
		o.Optional(style[1], "FROM", "the same, starting at FROM", func(v string, given bool) {
			n, err := strconv.ParseUint(cmp.Or(v, "0"), len(style[2]), 62)
			p.alphabet, p.number, p.fixed = style[2], int(n), p.fixed || given
			if err != nil {
				p.Usagef("%s: invalid start value for numerical suffix", cli.QuoteValue(v))
			}
		})
	}
	o.Bool(&p.noEmpty, "e,elide-empty-files", "with -n, make no empty piece")
	o.String(&p.filter, "filter", "COMMAND", "pipe each piece to COMMAND, with its name in $FILE")
	o.Bool(&p.verbose, "verbose", "say what is done")
	o.Unsupported("u,unbuffered")
}

// expect makes the suffix long enough for a known number of pieces.
func (p *pieces) expect(count int) {
	needed := len(strconv.FormatInt(int64(count-1), len(p.alphabet)))
	if p.fixed && needed > p.digits {
		p.Fatalf("the suffix length needs to be at least %d", needed)
	}
	p.digits, p.fixed = max(p.digits, needed), true
}

// nextName counts on. A suffix that may grow does so in a way that keeps the names sorted: yz, zaaa.
func (p *pieces) nextName() string {
	suffix, rest, base := make([]byte, p.digits), p.number, len(p.alphabet)
	for i := range suffix {
		suffix[p.digits-1-i], rest = p.alphabet[rest%base], rest/base
	}
	if rest > 0 {
		p.Fatalf("output file suffixes exhausted")
	} else if !p.fixed && suffix[0] == p.alphabet[base-1] {
		p.prefix, p.digits, p.number = p.prefix+string(suffix[:1]), p.digits+1, 0
		return p.nextName()
	}
	p.number++
	return p.prefix + string(suffix) + p.extra
}

func (p *pieces) next() {
	p.close()
	p.name, p.used = p.nextName(), 0
	if p.filter != "" {
		p.startFilter()
		return
	}
	if info, err := sys.Stat(p.name); err == nil && info.Inode == p.input.Inode {
		p.Fatalf("%s would overwrite input; aborting", cli.Quote(p.name))
	} else if p.verbose {
		p.Out.String("creating file " + cli.Quote(p.name) + "\n")
	}
	f, err := sys.Create(p.name)
	p.Check(p.name, err)
	p.file, p.out = f, p.WriterTo(f, p.name)
}

func (p *pieces) startFilter() {
	if p.verbose {
		p.Out.String("executing with FILE=" + cli.QuoteIfNeeded(p.name) + "\n")
		p.Out.Flush()
	}
	r, w, err := sys.Pipe()
	p.Check(p.name, err)
	defer r.Release()
	// The rest is drained, so that a filter that stops early does not end split with SIGPIPE.
	command := sys.NewCommand("bash", "-c", `export FILE=$2; (eval "$1"); s=$?; while read -rd ''; do :; done; exit $s`, "bash", p.filter, p.name)
	command.Files[0] = r
	p.process, err = command.Start()
	p.Check(p.name, err)
	p.file, p.out = w, p.WriterTo(w, p.name)
}

func (p *pieces) close() {
	if p.out == nil {
		return
	}
	p.out.Flush()
	p.file.Release()
	p.out = nil
	if p.filter == "" {
		return
	}
	exit, err := p.process.Wait(sys.Forever)
	p.Check(p.name, err)
	if exit.Status != 0 {
		p.Warnf("with FILE=%s, exit %d from command: %s", cli.QuoteIfNeeded(p.name), exit.Status, p.filter)
		p.Exit(exit.Status)
	}
}
