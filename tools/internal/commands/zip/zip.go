// Package zip is the zip command, after Info-ZIP's.
package zip

import (
	"archive/zip"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/zipformat"
)

// zip's exit statuses.
const (
	badArchive  = 3
	nothingToDo = 12
	writeFailed = 14
	cannotOpen  = 15
	badUsage    = 16
	unreadable  = 18
)

// zipper is one run of zip.
type zipper struct {
	*cli.Call
	archive                                    string
	log                                        *cli.Writer
	zone                                       *time.Location
	level                                      int
	recursive, quiet, junkPaths, noDirs, links bool
	remove, update, freshen, sync, move        bool
	test, show, namesOnStdin, noExtras         bool
	includes, excludes                         []string
	entries                                    []*entry
	byName                                     map[string]*entry
	self                                       uint64 // the archive's inode
}

// entry is a member of the new archive: an old one, a file, or a file that replaces an old one.
type entry struct {
	name   string
	old    *zip.File
	path   string
	info   sys.Info
	doomed bool
}

// Main is the zip command.
func Main(c *cli.Call) {
	c.FailStatus = badUsage
	z := &zipper{Call: c, log: c.Out, zone: datetime.Local(c), level: 6, byName: map[string]*entry{}}
	names := z.parse()
	z.archive = "-"
	if len(names) > 0 {
		z.archive, names = names[0], names[1:]
	} else if !z.namesOnStdin {
		names = []string{"-"}
	}
	if z.archive == "-" {
		z.log = c.WriterTo(sys.Stderr, "standard error")
		defer z.log.Flush()
	} else if !strings.Contains(paths.Base(z.archive), ".") {
		z.archive += ".zip"
	}
	if z.namesOnStdin {
		names = append(names, strings.FieldsFunc(string(c.MustRead("-")), func(r rune) bool { return r == '\n' || r == '\r' })...)
	}
	comment := z.load()
	if len(names) == 0 && (z.update || z.freshen) {
		names = []string{"*"}
	}
	for _, name := range names {
		z.gather(name)
	}
	switch changed := z.decide(); {
	case z.show:
		z.showFiles(len(names) > 0)
		return
	case changed || (z.includes != nil && z.self == 0):
		z.save(comment)
	case z.sync && len(z.entries) > 0:
		z.notef("Archive is current\n")
	case z.update || z.freshen:
		c.Exit(nothingToDo)
	case !z.test || len(z.entries) == 0:
		z.fail(nothingToDo, "Nothing to do!", z.archive)
	}
	if z.test {
		z.verify()
	}
	if z.move {
		z.removeFiles()
	}
}

func (z *zipper) parse() (names []string) {
	o := z.Options("[OPTION]... ARCHIVE [FILE]... [-x GLOB...] [-i GLOB...]", "Add files to a zip archive, or replace or delete its members. An ARCHIVE of - is standard output.")
	// -x and -i take the words up to the next option.
	list, args := &names, z.Args
	z.Args = nil
	o.OnOperand = func(arg string) {
		if arg == "@" {
			list = &names
		} else if file, ok := strings.CutPrefix(arg, "@"); ok && list != &names {
			*list = append(*list, strings.Fields(string(z.MustRead(file)))...)
		} else {
			*list = append(*list, arg)
		}
	}
	flag := func(target *bool, options, help string) {
		o.Flag(options, help, func() { *target, list = true, &names })
	}
	patterns := func(target *[]string, options, help string) {
		o.Value(options, "GLOB...", help, func(v string) { list = target; o.OnOperand(strings.TrimPrefix(v, "=")) })
	}
	flag(&z.recursive, "r,recurse-paths", "add what is under directories")
	flag(&z.quiet, "q,quiet", "print only errors")
	flag(&z.junkPaths, "j,junk-paths", "store base names")
	flag(&z.noDirs, "D,no-dir-entries", "store no directories")
	flag(&z.links, "y,symlinks", "store symbolic links as links")
	flag(&z.noExtras, "X,no-extra", "store no exact times")
	flag(&z.remove, "d,delete", "delete the members that match")
	flag(&z.update, "u,update", "add only new and newer files")
	flag(&z.freshen, "f,freshen", "only replace members by newer files")
	flag(&z.sync, "filesync", "make the archive match the files; also -FS")
	flag(&z.move, "m,move", "remove the files afterwards")
	flag(&z.test, "T,test", "check the archive")
	flag(&z.show, "show-files", "list the names and change nothing; also -sf")
	flag(&z.namesOnStdin, "@,names-stdin", "read names from standard input")
	patterns(&z.excludes, "x,exclude", "leave out what matches")
	patterns(&z.includes, "i,include", "take only what matches")
	o.Number = func(digits string) { z.level, list = int(digits[len(digits)-1]-'0'), &names }
	o.NoEffect("g,grow", "")
	o.Flag("h", "", o.Help)
	o.Unsupported("e,encrypt", "P,password", "s,split-size", "z,archive-comment", "c,entry-comments", "R,recurse-patterns", "F,fix",
		"l,to-crlf", "n,suffixes", "t,from-date", "o,latest-time", "O,out", "Z,compression-method", "v,verbose", "b", "k", "A")
	for _, arg := range args {
		if rest := strings.Replace(arg, "FS", "", 1); rest != arg && arg[0] == '-' && !strings.ContainsAny(rest[1:], "-xi") {
			z.Args = append(z.Args, "--filesync")
			if rest == "-" {
				continue
			}
			arg = rest
		} else if arg == "-sf" {
			arg = "--show-files"
		}
		z.Args = append(z.Args, arg)
	}
	o.Parse()
	return names
}

func (z *zipper) notef(format string, args ...any) {
	if !z.quiet {
		z.log.Printf(format, args...)
	}
}

func (z *zipper) fail(status int, what, detail string) {
	z.log.Printf("\nzip error: %s (%s)\n", what, detail)
	z.Exit(status)
}

// load takes in the archive's members, if it exists, and returns its comment.
func (z *zipper) load() string {
	if z.archive == "-" {
		return ""
	}
	r, info, err := zipformat.OpenArchive(z.archive)
	if err == sys.ENOENT {
		if z.remove || z.update || z.freshen {
			z.notef("\tzip warning: %s not found or empty\n", z.archive)
		}
		return ""
	} else if err != nil {
		z.fail(badArchive, "Zip file structure invalid", z.archive)
	}
	for _, f := range r.File {
		z.byName[f.Name] = &entry{name: f.Name, old: f}
		z.entries = append(z.entries, z.byName[f.Name])
	}
	z.self = info.Inode
	return r.Comment
}

func memberName(name string) string {
	for name = strings.TrimLeft(name, "/"); strings.HasPrefix(name, "./"); {
		name = strings.TrimLeft(name[2:], "/")
	}
	return name
}

func (z *zipper) selects(name string) bool {
	matches := func(pattern string) bool { return glob.Match(memberName(pattern), name) }
	return !slices.ContainsFunc(z.excludes, matches) && (z.includes == nil || slices.ContainsFunc(z.includes, matches))
}

// gather takes an operand for a file, or else for a pattern of members.
func (z *zipper) gather(name string) {
	if name == "-" {
		z.add(name, sys.Info{Mode: sys.TypePipe | 0o600, Mtime: time.Now().UnixNano()})
		return
	}
	if !z.remove && z.walk(name, nil) {
		return
	}
	matched := false
	for _, e := range z.entries {
		if e.old == nil || (e.name != name && !glob.Match(memberName(name), e.name)) {
			continue
		}
		matched = true
		if z.remove {
			e.doomed = z.selects(e.name)
		} else if info, err := paths.Stat(e.name, !z.links); err == nil {
			z.add(e.name, info)
		}
	}
	if !matched {
		z.notef("\tzip warning: name not matched: %s\n", name)
	}
}

func (z *zipper) walk(name string, ancestry []uint64) (exists bool) {
	info, err := paths.Stat(name, !z.links)
	if err != nil {
		return false
	} else if info.Mode.Type() == sys.TypePipe {
		z.notef("\tzip warning: ignoring FIFO (Named Pipe): %s\n", name)
		return true
	} else if !info.Mode.IsDir() {
		z.add(name, info)
		return true
	} else if slices.Contains(ancestry, info.Inode) {
		z.notef("\tzip warning: directory loop not followed: %s\n", name)
		return true
	}
	if !z.noDirs && !z.junkPaths {
		z.add(paths.Join(name, ""), info)
	}
	if z.recursive {
		entries, err := sys.ReadDir(name)
		if err != nil {
			z.log.Printf("\tzip warning: could not open for reading: %s\n", name)
			z.Status = unreadable
		}
		for _, e := range entries {
			if child := paths.Join(name, e.Name); !z.walk(child, append(ancestry, info.Inode)) {
				z.notef("\tzip warning: name not matched: %s\n", child)
			}
		}
	}
	return true
}

func (z *zipper) add(file string, info sys.Info) {
	name := memberName(file)
	if name == "" || (z.self != 0 && info.Inode == z.self) || !z.selects(name) {
		return
	} else if z.junkPaths {
		name = paths.Base(name)
	}
	e := z.byName[name]
	switch {
	case e == nil && z.freshen:
		return
	case e == nil:
		e = &entry{name: name}
		z.entries, z.byName[name] = append(z.entries, e), e
	case e.path != "" && memberName(e.path) != memberName(file):
		z.notef("\tzip warning:   first full name: %s\n%22ssecond full name: %s\n%21sname in zip file repeated: %s\n", min(e.path, file), "", max(e.path, file), "", name)
		z.notef("%21sthis may be a result of using -j\n", "")
		z.fail(badUsage, "Invalid command arguments", "cannot repeat names in zip file")
	}
	e.path, e.info = file, info
}

// decide drops the files that need no storing, and reports whether anything changes.
func (z *zipper) decide() (changed bool) {
	for _, e := range z.entries {
		if e.old != nil && e.path != "" {
			// Compare at the two-second grain of the format.
			age := (e.info.Mtime/1e9+1)/2 - (zipformat.Modified(e.old, z.zone).Unix()+1)/2
			sameSize := e.info.Mode.IsDir() || e.info.Size == int64(e.old.UncompressedSize64)
			if ((z.update || z.freshen) && age <= 0) || (z.sync && age == 0 && sameSize) {
				e.path = ""
			}
		} else if z.sync && e.path == "" {
			e.doomed = true
		}
		changed = changed || e.doomed || e.path != ""
	}
	return changed
}

func (z *zipper) showFiles(named bool) {
	title, count, size := "Archive contains:", 0, int64(0)
	if named && z.remove {
		title = "Would Delete:"
	} else if named {
		title = "Would Add/Update:"
	}
	z.notef("%s\n", title)
	for _, e := range z.entries {
		if e.path != "" && !e.info.Mode.IsDir() {
			size += e.info.Size
		} else if e.path == "" && named && !e.doomed {
			continue
		} else if e.path == "" {
			size += int64(e.old.UncompressedSize64)
		}
		count++
		z.notef("  %s\n", e.name)
	}
	z.log.Printf("Total %d entries (%d bytes)\n", count, size)
}

func (z *zipper) verify() {
	r, _, err := zipformat.OpenArchive(z.archive)
	for i := 0; err == nil && i < len(r.File); i++ {
		err = zipformat.Pour(io.Discard, r.File[i])
	}
	if err != nil {
		z.log.Printf("test of %s FAILED\n", z.archive)
		z.fail(8, "Zip file invalid", err.Error())
	}
	z.notef("test of %s OK\n", z.archive)
}

func (z *zipper) removeFiles() {
	for _, e := range slices.Backward(z.entries) {
		if e.info.Mode.IsDir() {
			_ = sys.Rmdir(e.path) // it stays if it holds what was left out
		} else if e.path != "" && e.path != "-" && sys.Unlink(e.path) != nil {
			z.log.Printf("\tzip warning: error deleting %s\n", e.path)
		}
	}
}
