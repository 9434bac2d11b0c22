package grep

import (
	"strconv"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/search"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// What goes after a line's name and number.
const (
	signMatch    = ':'
	signContext  = '-'
	signFunction = '='
)

// printer shows what a query selects.
type printer struct {
	r     *repo.Repo
	query *query

	before, after, maxCount           int
	numbers, columns, names, onlyPart bool
	listsFiles, listsOthers, counts   bool
	quiet, nul, asText, skipsBinary   bool
	headings, breaks                  bool
	namesFunction, wholeFunction      bool
	printedFile                       bool

	// The file that is being shown.
	label     string
	lastShown int // a line's number, or 0
}

func (p *printer) declare(r *repo.Repo, parser *opts.Parser) {
	*p = printer{r: r, names: true, maxCount: -1, numbers: r.Config.Bool("grep.linenumber", false), columns: r.Config.Bool("grep.column", false)}
	parser.Bool(&p.numbers, "n,line-number")
	parser.Bool(&p.columns, "column")
	opts.Assign(parser, &p.names, false, "h")
	opts.Assign(parser, &p.names, true, "H")
	parser.Bool(&p.onlyPart, "o,only-matching")
	parser.Bool(&p.listsFiles, "l,files-with-matches,name-only")
	parser.Bool(&p.listsOthers, "L,files-without-match")
	parser.Bool(&p.counts, "c,count")
	parser.Bool(&p.quiet, "q,quiet")
	parser.Bool(&p.nul, "z,null")
	parser.Bool(&p.asText, "a,text")
	parser.Bool(&p.skipsBinary, "I")
	parser.Bool(&p.headings, "heading")
	parser.Bool(&p.breaks, "break")
	parser.Bool(&p.namesFunction, "p,show-function")
	parser.Bool(&p.wholeFunction, "W,function-context")
	parser.Int(&p.maxCount, "m,max-count")
	parser.Int(&p.before, "B,before-context")
	parser.Int(&p.after, "A,after-context")
	parser.Number = func(n int) { p.before, p.after = n, n }
	parser.Value("C,context", func(n string) { parser.Number(opts.Number(n)) })
}

// search prints what there is to say of a file, and reports whether that counts as a success.
func (p *printer) search(label, name string, data []byte) bool {
	if p.maxCount == 0 {
		return false
	}
	first := p.query.next(data, 0)
	found := first >= 0 && p.query.admits(data)
	if !found && !p.listsOthers {
		return false
	}
	binary := !p.asText && diff.IsBinary(p.r, name, data)
	switch {
	case (binary && p.skipsBinary) || (found && p.listsOthers):
		return false
	case p.quiet:
	case p.listsOthers || p.listsFiles:
		p.r.Out.Line([]byte(label), p.separator('\n'))
	case p.counts:
		p.printCount(label, len(p.selected(data, first)))
	case binary:
		p.r.Println("Binary file " + label + " matches")
	default:
		p.label, p.lastShown = label, 0
		p.printLines(name, data, p.selected(data, first))
		p.printedFile = true
	}
	return true
}

func (p *printer) separator(usual byte) byte {
	if p.nul {
		return 0
	}
	return usual
}

func (p *printer) printCount(label string, count int) {
	if p.names {
		p.r.Out.Line([]byte(label), p.separator(signMatch))
	}
	p.r.Println(strconv.Itoa(count))
}

// hit is a selected line.
type hit struct {
	text   []byte
	number int
}

func (p *printer) selected(data []byte, start int) (hits []hit) {
	for counted, number := 0, 1; start >= 0 && len(hits) != p.maxCount; {
		line := lineAt(data, start)
		number, counted = number+lines.Count(data[counted:start], '\n'), start
		if start == len(data) && len(hits) > 0 && p.showsAfter(hits[len(hits)-1], number-1) {
			break // git does not search ahead while it shows context, so it does not find the end
		}
		hits, start = append(hits, hit{line, number}), p.query.next(data, start+len(line)+1)
	}
	return hits
}

// showsAfter reports whether a line is in the context that follows a hit.
func (p *printer) showsAfter(h hit, number int) bool {
	return p.wholeFunction || number <= h.number+p.after
}

func (p *printer) hasContext() bool { return p.before > 0 || p.after > 0 || p.wholeFunction }

func (p *printer) printLines(name string, data []byte, hits []hit) {
	if !p.hasContext() && !p.namesFunction {
		for _, h := range hits {
			p.printLine(h.text, h.number, signMatch)
		}
		return
	}
	s := surroundings{p, textdiff.Split(data), search.HeadingFor(p.r, name)}
	if hits[len(hits)-1].number > len(s.lines) {
		s.lines = append(s.lines, "")
	}
	for i, h := range hits {
		next := len(s.lines) + 1
		if i+1 < len(hits) {
			next = hits[i+1].number
		}
		s.printBefore(h.number)
		p.printLine(h.text, h.number, signMatch)
		s.printAfter(h.number, next)
	}
}

func (p *printer) printLine(text []byte, number int, sign byte) {
	isFirst := p.lastShown == 0
	switch {
	case isFirst && p.printedFile && p.breaks:
		p.r.Println("")
	case p.hasContext() && ((isFirst && p.printedFile) || (!isFirst && number > p.lastShown+1)):
		p.r.Println("--")
	}
	p.lastShown = number
	if isFirst && p.headings {
		p.r.Println(p.label)
	}
	if p.onlyPart && !p.query.inverted {
		p.printParts(text, number, sign)
		return
	}
	column := 0
	if p.columns && sign == signMatch {
		column, _ = p.query.union.Find(text, 0)
		column = max(column, 0) + 1
	}
	p.printRecord(text, number, column, sign)
}

func (p *printer) printParts(text []byte, number int, sign byte) {
	for at := 0; sign == signMatch; {
		start, end := p.query.union.Find(text, at)
		if start == end {
			return
		}
		p.printRecord(text[start:end], number, start+1, sign)
		at = end
	}
}

func (p *printer) printRecord(text []byte, number, column int, sign byte) {
	out, sign := p.r.Out, p.separator(sign)
	if p.names && !p.headings {
		out.String(p.label)
		out.Byte(sign)
	}
	if p.numbers {
		out.Int(int64(number), 0)
		out.Byte(sign)
	}
	if p.columns && column > 0 {
		out.Int(int64(column), 0)
		out.Byte(sign)
	}
	out.Line(text, '\n')
}
