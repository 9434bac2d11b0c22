package lookup

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/plural"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/sys"
)

const kibibyte = 1024

// CountObjects is git count-objects. The sandbox knows no disk blocks, so it takes them to be of the usual size.
func CountObjects(r *repo.Repo, args []string) {
	var verbose, human bool
	p := opts.New("count-objects [-v] [-H]")
	p.Bool(&verbose, "v,verbose")
	p.Bool(&human, "H,human-readable")
	if len(p.Parse(args).All()) > 0 {
		p.Usage()
	}
	size := func(bytes int64, unit string) string {
		if human {
			return humanSize(bytes)
		}
		return strconv.FormatInt(bytes/kibibyte, 10) + unit
	}
	var s storage
	for _, dir := range slices.Compact([]string{r.CommonDir, r.Writable(r.CommonDir)}) {
		s.measure(r, dir+"/objects/")
	}
	if !verbose {
		r.Out.Printf("%d objects, %s\n", s.loose, size(s.looseSize, " kilobytes"))
		return
	}
	r.Out.Printf("count: %d\nsize: %s\nin-pack: %d\npacks: %d\nsize-pack: %s\nprune-packable: %d\ngarbage: %d\nsize-garbage: %s\n",
		s.loose, size(s.looseSize, ""), r.Objects().Packed(), s.packs, size(s.packSize, ""), s.alsoPacked, s.garbage, size(s.garbageSize, ""))
}

type storage struct {
	loose, packs, alsoPacked, garbage int
	looseSize, packSize, garbageSize  int64
}

func (s *storage) measure(r *repo.Repo, dir string) {
	const diskBlock = 4 * kibibyte
	folders, _ := sys.ReadDir(dir) // the sandbox's layer may have none
	for _, folder := range folders {
		entries, _ := sys.ReadDir(dir + folder.Name) // a file holds no objects
		for _, e := range entries {
			info, err := sys.Lstat(dir + folder.Name + "/" + e.Name)
			fail.Check(err)
			switch id, isLoose := gitobject.ParseID(folder.Name + e.Name); {
			case isLoose:
				s.loose, s.looseSize = s.loose+1, s.looseSize+(info.Size+diskBlock-1)/diskBlock*diskBlock
				if r.Objects().IsPacked(id) {
					s.alsoPacked++
				}
			case strings.HasPrefix(e.Name, "tmp_"):
				s.garbage, s.garbageSize = s.garbage+1, s.garbageSize+info.Size
			case strings.HasSuffix(e.Name, ".pack"):
				s.packs, s.packSize = s.packs+1, s.packSize+info.Size
			case strings.HasSuffix(e.Name, ".idx"):
				s.packSize += info.Size
			}
		}
	}
}

func humanSize(bytes int64) string {
	if bytes <= kibibyte {
		return plural.Of(bytes, "byte")
	}
	amount, units := float64(bytes)/kibibyte, "KMG"
	for amount > kibibyte && len(units) > 1 {
		amount, units = amount/kibibyte, units[1:]
	}
	return fmt.Sprintf("%.2f %ciB", amount, units[0])
}
