package gitpatch

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/internal/plural"
)

const (
	widestName = 60
	widestBar  = 40
)

// Stat is a table of how many lines change in each file, laid out like git's.
type Stat struct {
	rows                  []statRow
	files, added, deleted int
}

type statRow struct {
	label, remark  string
	added, deleted int
}

// Add adds a row for a file, or for several that were only renamed together.
func (s *Stat) Add(label string, files int, file File) {
	row := statRow{label: label}
	switch before, after := file.Before.data(), file.After.data(); {
	case bytes.Equal(before, after):
	case file.isText():
		row.added, row.deleted = file.changedLines()
	default:
		row.remark = fmt.Sprintf("Bin %d -> %d bytes", len(before), len(after))
	}
	s.rows, s.files, s.added, s.deleted = append(s.rows, row), s.files+files, s.added+row.added, s.deleted+row.deleted
}

// AddRemark adds a row for a file whose lines cannot be counted.
func (s *Stat) AddRemark(label, remark string) {
	s.rows, s.files = append(s.rows, statRow{label: label, remark: remark}), s.files+1
}

func (s *Stat) String() string {
	nameWidth, most := 0, 0
	for _, row := range s.rows {
		nameWidth, most = max(nameWidth, utf8.RuneCountInString(row.label)), max(most, row.added+row.deleted)
	}
	bar := func(mark string, lines int) string {
		if most > widestBar {
			lines = (lines*widestBar + most - 1) / most
		}
		return strings.Repeat(mark, lines)
	}
	var out strings.Builder
	for _, row := range s.rows {
		counts := fmt.Sprintf("%*d %s%s", len(fmt.Sprint(most)), row.added+row.deleted, bar("+", row.added), bar("-", row.deleted))
		if row.remark != "" {
			counts = row.remark
		}
		fmt.Fprintf(&out, " %-*s | %s\n", min(nameWidth, widestName), row.label, strings.TrimRight(counts, " "))
	}
	fmt.Fprintf(&out, " %s changed, %s(+), %s(-)\n", plural.Of(s.files, "file"), plural.Of(s.added, "insertion"), plural.Of(s.deleted, "deletion"))
	return out.String()
}
