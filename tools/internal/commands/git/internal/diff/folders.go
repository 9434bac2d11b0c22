package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
)

// folderShares prints which share of the changes each folder has, as --dirstat does.
type folderShares struct {
	*Options
	unit        string
	cumulative  bool
	least       int // per mille
	total       int
	left        []*Pair
	amountsLeft []int
}

func (o *Options) printFolders(pairs []*Pair) {
	const usualPerMille = 30
	f := &folderShares{Options: o, least: usualPerMille, left: slices.Clone(pairs)}
	for word := range strings.SplitSeq(o.stat.folders, ",") {
		percent, err := strconv.ParseFloat(word, 64)
		switch {
		case word == "":
		case word == "files" || word == "lines" || word == "changes":
			f.unit = word
		case word == "cumulative" || word == "noncumulative":
			f.cumulative = word == "cumulative"
		case err == nil:
			f.least = int(percent * 10)
		default:
			fail.Fatalf("Unknown dirstat parameter '%s'", word)
		}
	}
	sortByPath(f.left)
	for _, p := range f.left {
		amount := f.amount(p)
		f.amountsLeft, f.total = append(f.amountsLeft, amount), f.total+amount
	}
	if f.total > 0 {
		f.gather("")
	}
}

func (f *folderShares) amount(p *Pair) int {
	const bytesPerLine = 64
	switch {
	case p.Old.ID == p.New.ID:
		return 0
	case f.unit == "files" || p.withheld(f.Repo):
		return 1
	case f.unit == "lines":
		c := Count{Pair: p}
		f.countLines(&c)
		if c.Binary {
			return (c.Added + c.Removed + bytesPerLine - 1) / bytesPerLine
		}
		return c.Added + c.Removed
	}
	before, after := newFingerprint(f.Repo, &p.Old), newFingerprint(f.Repo, &p.New)
	added := after.size
	if p.Old.Exists() {
		added = after.sharedBytes(after) - before.sharedBytes(after)
	}
	return max(before.size-before.sharedBytes(after)+added, 1)
}

// gather takes the files of a folder, and returns the amount that it has not reported.
func (f *folderShares) gather(dir string) (amount int) {
	files, folders := 0, 0
	for len(f.left) > 0 && strings.HasPrefix(f.left[0].New.Path, dir) {
		if child, _, isFolder := strings.Cut(f.left[0].New.Path[len(dir):], "/"); isFolder {
			amount, folders = amount+f.gather(dir+child+"/"), folders+1
		} else {
			amount, files = amount+f.amountsLeft[0], files+1
			f.left, f.amountsLeft = f.left[1:], f.amountsLeft[1:]
		}
	}
	const perMille = 1000
	share := amount * perMille / f.total
	if dir == "" || (files == 0 && folders == 1) || amount == 0 || share < f.least {
		return amount
	}
	f.Out.Printf("%4d.%d%% %s\n", share/10, share%10, dir)
	if f.cumulative {
		return amount
	}
	return 0
}
