// Package dos2unix is dos2unix and unix2dos.
package dos2unix

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/unpack"
)

const statusMissing = 2

type converter struct {
	*cli.Call
	toDOS                           bool
	force, quiet, keepDate, follows bool
	keepMark, addMark, inPairs      bool
	// info holds the letters of --info, if that is given.
	info *string
}

// Main is dos2unix and unix2dos.
func Main(c *cli.Call) {
	toDOS := c.Name == "unix2dos"
	k := &converter{Call: c, toDOS: toDOS, keepMark: toDOS}
	names := k.parse()
	switch {
	case k.info != nil:
		k.describe(cli.OrStdin(names))
	case len(names) == 0:
		k.filter()
	case k.inPairs && len(names)%2 == 1:
		c.Usagef("target of file %s not specified in new-file mode", names[len(names)-1])
	case k.inPairs:
		for pair := range slices.Chunk(names, 2) {
			k.convertFile(pair[0], pair[1])
		}
	default:
		for _, name := range names {
			k.convertFile(name, name)
		}
	}
	if k.quiet {
		c.Status = 0
	}
}

func (k *converter) parse() []string {
	k.Args = slices.DeleteFunc(k.Args, func(arg string) bool { return arg == "-ascii" })
	for _, arg := range k.Args {
		if slices.Contains([]string{"-iso", "-ul", "-ub", "-1252", "-437", "-850", "-860", "-863", "-865"}, arg) {
			k.Unsupported("option '" + arg + "'")
		}
	}
	o := k.Options("[OPTION]... [FILE]... | -n FROM TO...", "Convert line ends, in place or from standard input: dos2unix makes LF of CRLF, and unix2dos the reverse.")
	o.Bool(&k.inPairs, "n,newfile", "write each FROM to its TO")
	cli.Assign(o, &k.inPairs, false, "o,oldfile", "convert in place, which is the default")
	o.Bool(&k.force, "f,force", "convert binary files too")
	cli.Assign(o, &k.force, false, "s,safe", "skip them, which is the default")
	o.Bool(&k.keepDate, "k,keepdate", "keep the file's times")
	o.Bool(&k.keepMark, "b,keep-bom", "keep a byte order mark, as unix2dos does by default")
	o.Bool(&k.addMark, "m,add-bom", "add one")
	o.Flag("r,remove-bom", "remove it, as dos2unix does by default", func() { k.keepMark, k.addMark = false, false })
	o.Bool(&k.follows, "F,follow-symlink", "convert what a symbolic link leads to")
	cli.Assign(o, &k.follows, false, "S,skip-symlink", "skip links, which is the default")
	o.Bool(&k.quiet, "q,quiet", "print no messages")
	o.Optional("i,info", "LETTERS", "only describe each file: d, u and m count DOS, Unix and Mac line ends, b is the mark, t text or binary, "+
		"h adds a header, and c lists only what would change", func(letters string, _ bool) { k.info = &letters })
	o.Flag("h", "", o.Help)
	o.Flag("V", "", o.Version)
	o.Unsupported("7", "c,convmode", "l,newline", "u,keep-utf16", "v,verbose", "R,replace-symlink")
	return o.Parse()
}

func (k *converter) say(format string, args ...any) {
	if !k.quiet {
		k.Warnf(format, args...)
	}
}

// read returns a file's text, or says why it is skipped.
func (k *converter) read(name string) (t text, ok bool) {
	content, err := cli.ReadInput(name)
	if err == nil {
		t, err = decode(content)
	}
	switch err {
	case nil:
		return t, true
	case sys.EISDIR:
		k.say("Skipping %s, not a regular file.", name)
	case sys.ENOENT:
		k.say("%s: %v", name, err)
		k.Status = statusMissing
	default:
		k.say("%s: %v", name, err)
		k.Status = 1
	}
	return t, false
}

func (k *converter) skipsAsBinary(t text, name string) bool {
	at := t.binaryAt()
	if at < 0 || k.force {
		return false
	}
	k.say("Binary symbol 0x%02X found at line %d", t.content[at], bytes.Count(t.content[:at], []byte("\n"))+1)
	k.say("Skipping binary file %s", name)
	return true
}

func (k *converter) converted(t text) []byte {
	if k.addMark || (k.keepMark && t.mark != "") {
		return append([]byte(utf8Mark), t.convert(k.toDOS)...)
	}
	return t.convert(k.toDOS)
}

func (k *converter) filter() {
	t, ok := k.read("-")
	skipped := ok && k.skipsAsBinary(t, "stdin")
	if skipped {
		k.Exit(1)
	}
	k.Out.Bytes(k.converted(t))
}

func (k *converter) convertFile(from, to string) {
	destination := to
	if link, err := sys.Lstat(to); err == nil && link.Mode.IsSymlink() {
		if !k.follows {
			k.say("Skipping symbolic link %s.", to)
			return
		}
		destination, _ = paths.Resolve(to, paths.None, true) // if it leads nowhere, writing fails
	}
	t, ok := k.read(from)
	skipped := !ok || k.skipsAsBinary(t, from)
	if skipped {
		return
	}
	if err := k.write(from, destination, k.converted(t)); err != nil {
		k.say("%s: %v", to, err)
		k.Status = 1
		return
	}
	format := "Unix"
	if k.toDOS {
		format = "DOS"
	}
	if k.inPairs {
		k.say("converting file %s to file %s in %s format...", from, to, format)
	} else {
		k.say("converting file %s to %s format...", from, format)
	}
}

// write replaces a file only once its successor is whole.
func (k *converter) write(from, to string, content []byte) error {
	info, err := sys.Stat(from)
	if err != nil {
		return err
	}
	stamp := unpack.Stamp{Perm: info.Mode.Perm(), Mtime: sys.KeepTime}
	if k.inPairs {
		stamp.Perm &^= sys.Umask()
	}
	if k.keepDate {
		stamp.Mtime, stamp.Atime = info.Mtime, info.Atime
	}
	draft := paths.Join(paths.Dir(to), ".dos2unix"+paths.RandomLetters(8))
	defer func() { _ = sys.Unlink(draft) }() // it is gone unless the rename failed
	err = unpack.Write(draft, stamp, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
	if err != nil {
		return err
	}
	return sys.Rename(draft, to)
}

// describe is --info.
func (k *converter) describe(names []string) {
	letters := *k.info
	if unknown := strings.Trim(letters, "dumbtch"); unknown != "" {
		k.Usagef("wrong flag '%c' for option -i or --info", unknown[0])
	}
	if strings.Trim(letters, "h") == "" {
		letters += "dumbt"
	}
	if strings.Contains(letters, "h") {
		k.printRow(letters, [...]string{"DOS", "UNIX", "MAC", "BOM", "TXTBIN"}, "FILE")
	}
	for _, name := range names {
		t, ok := k.read(name)
		dos, unix, mac := t.breaks()
		kind, wouldChange := "text", (k.toDOS && unix > 0) || (!k.toDOS && dos > 0)
		if t.binaryAt() >= 0 {
			kind, wouldChange = "binary", wouldChange && k.force
		}
		if ok && (wouldChange || !strings.Contains(letters, "c")) {
			k.printRow(letters, [...]string{strconv.Itoa(dos), strconv.Itoa(unix), strconv.Itoa(mac), cmp.Or(t.mark, "no_bom"), kind}, name)
		}
	}
}

func (k *converter) printRow(letters string, cells [5]string, name string) {
	gap := ""
	for i, width := range [...]int{6, 6, 6, -8, -6} {
		if strings.IndexByte(letters, "dumbt"[i]) >= 0 {
			k.Out.Printf("  %*s", width, cells[i])
			gap = "  "
		}
	}
	if name != "-" {
		k.Out.String(gap + name)
	}
	k.Out.Byte('\n')
}
