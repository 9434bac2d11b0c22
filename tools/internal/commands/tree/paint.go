package tree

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
)

type painter struct {
	*walker
	fullPath, flat, ascii, marks, quoted, noReport, json bool
	inode, perms, user, showGroup, size, date            bool
	odd                                                  byte // q or N
	base                                                 float64
	timeFormat                                           string
	dirs, files                                          int
}

func (p *painter) declare(o *cli.Options) {
	o.Bool(&p.fullPath, "f", "show whole paths")
	o.Bool(&p.flat, "i", "draw no lines")
	o.Bool(&p.marks, "F", "mark directories / and programs *")
	o.Bool(&p.quoted, "Q", "put names in double quotes")
	cli.Assign(o, &p.odd, 'q', "q", "write odd characters as ?")
	cli.Assign(o, &p.odd, 'N', "N", "write them as they are")
	o.Bool(&p.perms, "p", "show modes")
	o.Bool(&p.user, "u", "show owners")
	o.Bool(&p.showGroup, "g", "show groups")
	o.Bool(&p.inode, "inodes", "show inode numbers")
	o.Bool(&p.size, "s", "show sizes")
	o.Flag("h", "show sizes such as 1.5K", func() { p.size, p.base = true, 1024 })
	o.Flag("si", "the same, in powers of 1000", func() { p.size, p.base = true, 1000 })
	o.Flag("du", "show directories' total sizes", func() { p.size, p.sum = true, true })
	o.Bool(&p.date, "D", "show dates")
	o.Value("timefmt", "FORMAT", "show dates by FORMAT", func(v string) { p.date, p.timeFormat = true, v })
	o.Bool(&p.noReport, "noreport", "print no counts")
	o.Value("charset", "NAME", "draw with UTF-8, or else ASCII", func(v string) { p.ascii = !strings.HasPrefix(strings.ToLower(v), "utf") })
	o.Bool(&p.json, "J", "print JSON")
	o.NoEffect("n", "no color (the default)")
	o.Value("o", "FILE", "write to FILE", p.RedirectOutput)
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

func (p *painter) paint(roots []*node) {
	total := int64(0)
	for _, root := range roots {
		total += root.Size
		if len(root.children) > 0 || (root.Mode != 0 && root.note != "") {
			p.count(root)
		}
	}
	if p.json {
		p.paintJSON(roots, total)
		return
	}
	for _, root := range roots {
		p.draw(root, "", "")
	}
	report := counted(p.dirs, "directory", "directories")
	if !p.dirsOnly {
		report += ", " + counted(p.files, "file", "files")
	}
	if p.sum && p.base == 0 {
		report = " " + p.sizeText(total) + " bytes used in " + report
	} else if p.sum {
		report = " " + p.sizeText(total) + " used in " + report
	}
	if !p.noReport {
		p.Out.String("\n" + report + "\n")
	}
}

func (p *painter) count(n *node) {
	if n.mode.IsDir() {
		p.dirs++
	} else {
		p.files++
	}
	for _, child := range n.children {
		p.count(child)
	}
}

func (p *painter) nameOf(n *node) string {
	if p.fullPath {
		return n.path
	}
	return n.name
}

func (p *painter) draw(n *node, branch, trunk string) {
	text := p.details(n) + p.escape(p.nameOf(n))
	if target, err := sys.Readlink(n.path); err == nil && n.Mode.IsSymlink() {
		text += " -> " + p.escape(target)
	}
	if p.marks && !p.dirsOnly {
		text += filemode.Indicator(n.mode)
	}
	if n.note != "" {
		text += "  [" + n.note + "]"
	}
	p.Out.String(branch + text + "\n")
	parts := [...]string{"├── ", "│\u00a0\u00a0 ", "└── ", "    "}
	if p.flat {
		parts = [4]string{}
	} else if p.ascii {
		parts = [...]string{"|-- ", "|   ", "`-- ", "    "}
	}
	for i, child := range n.children {
		if i == len(n.children)-1 {
			parts[0], parts[1] = parts[2], parts[3]
		}
		p.draw(child, trunk+parts[0], trunk+parts[1])
	}
}

func (p *painter) escape(name string) string {
	if masked := cli.Masked(name); p.odd == 'q' {
		name = masked
	} else if p.odd == 0 && masked != name {
		name = strings.NewReplacer(`\n`, `\012`, `\t`, `\011`, `\r`, `\015`).Replace(cli.Backslashed(name, ""))
	}
	if p.quoted {
		return `"` + name + `"`
	}
	return name
}

func (p *painter) sizeText(size int64) string {
	if p.base == 0 {
		return fmt.Sprintf("%11d", size)
	} else if float64(size) < p.base {
		return fmt.Sprintf("%4d", size)
	}
	value, power := float64(size)/p.base, 0
	for ; value >= p.base; power++ {
		value /= p.base
	}
	letter := units.Letters[power]
	if p.base == 1000 && power == 0 {
		letter = 'k'
	}
	if value >= 10 {
		return fmt.Sprintf("%3.0f%c", value, letter)
	}
	return fmt.Sprintf("%3.1f%c", value, letter)
}

func (p *painter) dateText(n *node) string {
	t := time.Unix(0, n.Mtime)
	if p.order == 'c' {
		t = time.Unix(0, n.Ctime)
	}
	t = t.In(datetime.Local(p.Call))
	if p.timeFormat == "" {
		return datetime.Listing(t)
	}
	return strftime.Format(p.timeFormat, t)
}

func (p *painter) details(n *node) string {
	var parts []string
	add := func(shown bool, text func() string) {
		if shown && n.Mode != 0 {
			parts = append(parts, text())
		}
	}
	owner := func() string { return fmt.Sprintf("%-8s", sys.UserName) }
	add(p.inode, func() string { return fmt.Sprintf("%7d", n.Inode) })
	add(p.perms, func() string { return filemode.String(n.Mode) })
	add(p.user, owner)
	add(p.showGroup, owner)
	add(p.size, func() string { return p.sizeText(n.Size) })
	add(p.date, func() string { return p.dateText(n) })
	if parts == nil {
		return ""
	}
	return "[" + strings.Join(parts, " ") + "]  "
}
