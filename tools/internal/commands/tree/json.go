package tree

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/sys"
)

func (p *painter) newline(depth int) string {
	if p.flat {
		return ""
	}
	return "\n" + strings.Repeat("  ", depth)
}

func (p *painter) paintJSON(roots []*node, total int64) {
	p.Out.String("[")
	p.listJSON(roots, 1)
	p.Out.String(p.newline(0))
	if !p.noReport {
		p.Out.String("," + p.newline(1) + `{"type":"report"`)
		if p.sum {
			p.Out.Printf(`,"size":%d`, total)
		}
		p.Out.Printf(`,"directories":%d`, p.dirs)
		if !p.dirsOnly {
			p.Out.Printf(`,"files":%d`, p.files)
		}
		p.Out.String("}")
	}
	p.Out.String(p.newline(0) + "]\n")
}

func (p *painter) listJSON(nodes []*node, depth int) {
	for i, n := range nodes {
		if i > 0 {
			p.Out.Byte(',')
		}
		p.Out.String(p.newline(depth) + "{" + p.fieldsJSON(n))
		if len(n.children) > 0 {
			p.Out.String(`,"contents":[`)
			p.listJSON(n.children, depth+1)
			p.Out.String(p.newline(depth) + "]")
		} else if n.note != "" {
			p.Out.String(`,"contents":[{"error": "` + n.note + `"}]`)
		}
		p.Out.Byte('}')
	}
}

func (p *painter) fieldsJSON(n *node) string {
	kind, target := "file", ""
	if text, err := sys.Readlink(n.path); err == nil && n.Mode.IsSymlink() {
		kind, target = "link", `,"target":`+cli.QuoteJSON(text)
	} else if n.Mode.IsDir() {
		kind = "directory"
	}
	fields := `"type":"` + kind + `","name":` + cli.QuoteJSON(p.nameOf(n)) + target
	add := func(shown bool, name, value string) {
		if shown {
			fields += `,"` + name + `":` + value
		}
	}
	add(p.inode, "inode", strconv.FormatUint(n.Inode, 10))
	add(p.perms, "mode", fmt.Sprintf(`"%04o","prot":"%s"`, n.Mode.Perm(), filemode.String(n.Mode)))
	add(p.user, "user", `"`+sys.UserName+`"`)
	add(p.showGroup, "group", `"`+sys.UserName+`"`)
	add(p.size && p.base == 0, "size", strconv.FormatInt(n.Size, 10))
	add(p.base != 0, "size", `"`+strings.TrimSpace(p.sizeText(n.Size))+`"`)
	add(p.date, "time", cli.QuoteJSON(p.dateText(n)))
	return fields
}
