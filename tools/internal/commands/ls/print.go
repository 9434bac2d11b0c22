package ls

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/internal/strftime"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
	"github.com/leash/leash/tools/internal/width"
)

// cell is a name as it is printed, and the columns that it takes.
type cell struct {
	text  string
	width int
}

// print lists entries, with details as wide as those of all in group need.
func (l *lister) print(entries, group []*entry) {
	if len(entries) == 0 {
		return
	}
	var widths [6]int
	someQuoted := false
	rows := make(map[*entry][]string)
	for _, e := range group {
		if details := l.details(e); details != nil {
			for i, detail := range details {
				if l.format != 'm' {
					widths[i] = max(widths[i], len(detail))
				}
			}
			rows[e] = details
		}
		someQuoted = someQuoted || ((l.quoting == shell || l.quoting == shellEscape) && l.format > '1' && l.format != 'm' && l.quote(e.name, "") != e.name)
	}
	cells := make([]cell, len(entries))
	for i, e := range entries {
		prefix, name := "", l.quote(e.name, " ")
		for j, detail := range rows[e] {
			prefix += strings.Repeat(" ", max(widths[j]-len(detail), 0)) + detail + " "
		}
		if l.format == 'l' {
			prefix += l.timeText(e) + " "
		}
		if someQuoted && name == e.name {
			prefix += " "
		}
		suffix := l.suffix(e)
		cells[i] = cell{prefix + l.palette.paint(name, e) + suffix, len(prefix) + width.String(name) + len(suffix)}
	}
	switch {
	case l.format == 'm':
		l.printFlowing(cells, ",")
	case l.format == '1' || l.format == 'l':
		for _, c := range cells {
			l.Out.String(c.text)
			l.Out.Byte(l.end)
		}
	case l.lineWidth == 0:
		l.printFlowing(cells, " ")
	default:
		l.printColumns(cells)
	}
}

// details returns the columns before the time and the name.
func (l *lister) details(e *entry) (columns []string) {
	add := func(text string) {
		if e.unknown {
			text = "?"
		}
		columns = append(columns, text)
	}
	if l.inode {
		add(strconv.FormatUint(e.Inode, 10))
	}
	if l.blocks {
		add(l.blockScale.Format(units.DiskUsage(e.Info)))
	}
	if l.format != 'l' {
		return columns
	}
	mode, owner, owners := filemode.String(e.Mode), sys.UserName, ""
	if l.numeric {
		owner = strconv.Itoa(sys.UserID)
	}
	if e.unknown {
		mode, owner = mode[:1]+"?????????", "?"+strings.Repeat(" ", len(owner)-1)
	}
	columns = append(columns, mode)
	add(strconv.Itoa(int(e.Links)))
	for _, shown := range [...]bool{!l.noOwner, !l.noGroup, l.author} {
		if shown {
			owners += " " + owner
		}
	}
	if owners != "" {
		columns = append(columns, owners[1:])
	}
	add(l.sizeScale.Format(e.Size))
	return columns
}

func (l *lister) timeText(e *entry) string {
	t, format := time.Unix(0, l.timeOf(e)).In(l.now.Location()), l.oldFormat
	if datetime.IsRecent(t, l.now) {
		format = l.recentFormat
	}
	text := strftime.Format(format, t)
	if e.unknown {
		return fmt.Sprintf("%*s", len(text), "?")
	}
	return text
}

// suffix returns what follows a name: its mark, or in a long listing where it leads.
func (l *lister) suffix(e *entry) string {
	arrow, mode := "", e.Mode
	if l.format == 'l' && mode.IsSymlink() && !e.unknown {
		target, _ := sys.Readlink(e.path) // it was a link just now
		info, _ := sys.Stat(e.path)       // a broken link gets no mark
		arrow, mode = " -> "+l.quote(target, " "), info.Mode
		if l.indicators == "/" {
			return arrow
		}
	}
	if mark := filemode.Indicator(mode); strings.Contains(l.indicators, mark) {
		return arrow + mark
	}
	return arrow
}

// quote writes a name in the chosen style. The style escape also escapes the bytes of special.
func (l *lister) quote(name, special string) string {
	if l.mask && l.quoting <= shellAlways {
		name = cli.Masked(name)
	}
	switch l.quoting {
	case shell, shellAlways, shellEscape, shellEscapeAlways:
		quoted := cli.Quote(name)
		if l.quoting == shell || l.quoting == shellEscape {
			quoted = cli.QuoteForShell(name)
		}
		if l.quoting <= shellAlways && cli.Masked(name) != name {
			quoted = "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
		}
		return quoted
	case cString:
		return `"` + cli.Backslashed(name, `"`) + `"`
	case escape:
		return cli.Backslashed(name, special)
	case locale:
		return cli.QuoteValue(name)
	}
	return name
}

func (l *lister) printFlowing(cells []cell, separator string) {
	column := 0
	for i, c := range cells {
		switch {
		case i == 0:
		case l.lineWidth == 0 || column+c.width+2 < l.lineWidth:
			l.Out.String(separator + " ")
			column += 2
		default:
			l.Out.Line([]byte(separator), l.end)
			column = 0
		}
		l.Out.String(c.text)
		column += c.width
	}
	l.Out.Byte(l.end)
}

const (
	columnGap       = 2
	narrowestColumn = 3
)

// fit returns the widths of as many columns as a line holds.
func (l *lister) fit(cells []cell) []int {
	for count := min(len(cells), (l.lineWidth-1)/narrowestColumn+1); ; count-- {
		widths, total, rows := make([]int, count), count*narrowestColumn, (len(cells)+count-1)/count
		fits := true
		for i := 0; i < len(cells) && (fits || count == 1); i++ {
			column, needed := i/rows, cells[i].width+columnGap
			if l.format == 'x' {
				column = i % count
			}
			if column == count-1 {
				needed -= columnGap
			}
			if had := max(widths[column], narrowestColumn); needed > had {
				total += needed - had
				fits = total < l.lineWidth
			}
			widths[column] = max(widths[column], needed, narrowestColumn)
		}
		if fits || count == 1 {
			return widths
		}
	}
}

func (l *lister) printColumns(cells []cell) {
	widths := l.fit(cells)
	rows := (len(cells) + len(widths) - 1) / len(widths)
	for row := range rows {
		i, stride, at, next := row, rows, 0, 0
		if l.format == 'x' {
			i, stride = row*len(widths), 1
		}
		for column := 0; column < len(widths) && i < len(cells); column, i = column+1, i+stride {
			for at < next {
				if l.tabSize > 0 && next/l.tabSize > (at+1)/l.tabSize {
					l.Out.Byte('\t')
					at += l.tabSize - at%l.tabSize
				} else {
					l.Out.Byte(' ')
					at++
				}
			}
			l.Out.String(cells[i].text)
			at, next = at+cells[i].width, next+widths[column]
		}
		l.Out.Byte(l.end)
	}
}
