// Package place puts files somewhere, for cp, mv, ln and install: destinations, backups and copying.
package place

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

func (k *Copier) Preserve(list string, on bool) {
	for word := range strings.SplitSeq(list, ",") {
		words := []string{"mode", "timestamps", "ownership", "links", "context", "xattr", "all"}
		word = words[k.Choice("--preserve", word, words...)]
		if word == "mode" || word == "all" {
			k.keepMode, k.plainMode = on, !on
		}
		if word == "timestamps" || word == "all" {
			k.KeepTimes = on
		}
		if word == "links" || word == "all" {
			k.KeepLinks = on
		}
	}
}

// Placer is what they share: finding each destination, and dealing with a file that is there.
type Placer struct {
	*cli.Call
	TargetDir       string
	NoTarget        bool
	Verbose, update bool
	Clobber         byte   // the last of the options f, i and n
	Backup          string // none, simple, existing or numbered, if it was asked for
	suffix          string
	created         map[uint64]bool
}

func NewPlacer(c *cli.Call, usage, summary string) (*Placer, *cli.Options) {
	p := &Placer{Call: c, Backup: "none", suffix: cmp.Or(sys.Getenv("SIMPLE_BACKUP_SUFFIX"), "~"), created: map[uint64]bool{}}
	o := c.Options("[OPTION]... "+usage, summary)
	o.Flag("b", "keep a backup of each file replaced", func() { p.setBackup("") })
	o.Optional("backup", "HOW", "the same: none, simple, existing or numbered", func(v string, _ bool) { p.setBackup(v) })
	o.Value("S,suffix", "SUFFIX", "end backups with SUFFIX, not ~", func(v string) {
		p.suffix = cmp.Or(v, "~")
		if p.Backup == "none" {
			p.setBackup("")
		}
	})
	o.Value("t,target-directory", "DIR", "put every operand in DIR", func(v string) {
		if p.TargetDir != "" {
			c.Fatalf("multiple target directories specified")
		}
		p.TargetDir = v
	})
	o.Bool(&p.NoTarget, "T,no-target-directory", "take DEST as the new name even if it is a directory")
	o.Bool(&p.Verbose, "v,verbose", "say what is done")
	return p, o
}

func (p *Placer) DeclareClobbering(o *cli.Options) {
	cli.Assign(o, &p.Clobber, 'i', "i,interactive", "ask before replacing a file")
	cli.Assign(o, &p.Clobber, 'n', "n,no-clobber", "never replace a file")
	o.Bool(&p.update, "u,update", "replace only older files")
}

func (p *Placer) setBackup(how string) {
	ways := []string{"none", "off", "simple", "never", "existing", "nil", "numbered", "t"}
	p.Backup = ways[p.Choice("backup type", cmp.Or(how, sys.Getenv("VERSION_CONTROL"), "existing"), ways...)&^1]
}

func dirError(name string) error {
	info, err := sys.Stat(name)
	if err == nil && !info.Mode.IsDir() {
		return sys.ENOTDIR
	}
	return err
}

// Split returns the sources, and the destination. It sets targetDir if that is a directory to put them in.
func (p *Placer) Split(operands []string) (sources []string, dest string) {
	last := len(operands) - 1
	switch {
	case p.Clobber == 'n' && p.Backup != "none":
		p.Usagef("options --backup and --no-clobber are mutually exclusive")
	case last < 0:
		p.Usagef("missing file operand")
	case p.TargetDir != "" && p.NoTarget:
		p.Fatalf("cannot combine --target-directory (-t) and --no-target-directory (-T)")
	case p.TargetDir != "":
		if err := dirError(p.TargetDir); err != nil {
			p.Fatalf("target directory %s: %v", cli.Quote(p.TargetDir), err)
		}
		return operands, p.TargetDir
	case last == 0:
		p.Usagef("missing destination file operand after %s", cli.Quote(operands[0]))
	case p.NoTarget && last > 1:
		p.Usagef("extra operand %s", cli.Quote(operands[2]))
	}
	if err := dirError(operands[last]); err == nil && !p.NoTarget {
		p.TargetDir = operands[last]
	} else if last > 1 {
		p.Fatalf("target %s: %v", cli.Quote(operands[last]), err)
	}
	return operands[:last], operands[last]
}

// Destination returns where a source goes.
func (p *Placer) Destination(source, dest string) string {
	if base := paths.Base(source); p.TargetDir != "" && base == ".." {
		return paths.Join(dest, ".")
	} else if p.TargetDir != "" {
		return paths.Join(dest, strings.TrimPrefix(base, "/"))
	}
	return dest
}

// Failed reports an error about a file, if there was one.
func (p *Placer) Failed(err error, what, name string) bool {
	if err != nil {
		p.Errorf("%s %s: %v", what, cli.Quote(name), err)
	}
	return err != nil
}

// Refuse reports why a pair of files cannot be handled.
func (p *Placer) Refuse(format, first, second string) bool {
	p.Errorf(format, cli.Quote(first), cli.Quote(second))
	return false
}

// MayReplace decides whether an existing destination, old, gives way to the source.
func (p *Placer) MayReplace(source, dest string, info, old sys.Info) bool {
	isDir := info.Mode.IsDir()
	merging := isDir && p.Name != "mv"
	switch {
	case !isDir && p.update && old.Mtime >= info.Mtime:
	case !merging && (p.Clobber == 'n' || (p.Clobber == 'i' && !p.Ask(p.Name+": overwrite "+cli.Quote(dest)+"? "))):
	case p.Backup != "none" && p.Name == "mv":
		return true
	case isDir && !old.Mode.IsDir():
		p.Refuse("cannot overwrite non-directory %s with directory %s", dest, source)
	case !isDir && old.Mode.IsDir():
		p.Errorf("cannot overwrite directory %s with non-directory", cli.Quote(dest))
	case !isDir && p.created[old.Inode] && p.Backup != "numbered":
		p.Refuse("will not overwrite just-created %s with %s", dest, source)
	default:
		return true
	}
	return false
}

// Remember notes a file made from an operand, so that a later one of the same name does not replace it.
func (p *Placer) Remember(dest string) {
	if p.TargetDir == "" {
		return
	}
	if info, err := sys.Lstat(dest); err == nil && info.Links == 1 {
		p.created[info.Inode] = true
	}
}

func (p *Placer) BackupName(name string) string {
	name = paths.TrimSlashes(name)
	highest := 0
	entries, _ := sys.ReadDir(paths.Dir(name)) // without a listing there are no numbers to continue
	for _, e := range entries {
		if rest, ok := strings.CutPrefix(e.Name, paths.Base(name)+".~"); ok && strings.HasSuffix(rest, "~") {
			n, _ := strconv.Atoi(rest[:len(rest)-1])
			highest = max(highest, n)
		}
	}
	if p.Backup == "numbered" || (p.Backup == "existing" && highest > 0) {
		return name + ".~" + strconv.Itoa(highest+1) + "~"
	}
	return name + p.suffix
}

// Replacing moves dest out of the way, runs create, and puts dest back if that fails.
// Without a backup the old file goes only once the new one exists. create gets the backup's name.
func (p *Placer) Replacing(source, dest string, create func(backup string) bool) bool {
	backup, aside := "", paths.Join(paths.Dir(dest), ".old"+paths.RandomLetters(8))
	if p.Backup != "none" {
		backup = p.BackupName(dest)
		aside = backup
		if SameEntry(source, backup) {
			return p.Refuse("backing up %s might destroy source;  %s left as it is", dest, source)
		}
	}
	if err := sys.Rename(dest, aside); (backup != "" && p.Failed(err, "cannot backup", dest)) || (backup == "" && p.Failed(err, "cannot remove", dest)) {
		return false
	}
	if !create(backup) {
		p.Failed(sys.Rename(aside, dest), "cannot restore", dest)
		return false
	}
	return backup != "" || !p.Failed(sys.Unlink(aside), "cannot remove", aside)
}

// SameEntry reports whether two names are one entry of one directory.
func SameEntry(a, b string) bool {
	dirA, errA := sys.Stat(paths.Dir(a))
	dirB, errB := sys.Stat(paths.Dir(b))
	return errA == nil && errB == nil && dirA.Inode == dirB.Inode && paths.Base(a) == paths.Base(b)
}

func (p *Placer) Announce(verb, source, dest, backup string) {
	if backup != "" {
		backup = " (backup: " + cli.Quote(backup) + ")"
	}
	if p.Verbose {
		p.Out.String(verb + cli.Quote(source) + " -> " + cli.Quote(dest) + backup + "\n")
	}
}
