// Package stat describes files.
package stat

import (
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/internal/strftime"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

const (
	fileFormat = "  File: %N\n  Size: %-10s\tBlocks: %-10b IO Block: %-6o %F\nDevice: %Hd,%Ld\tInode: %-11i Links: %h\n" +
		"Access: (%04a/%10.10A)  Uid: (%5u/%8U)   Gid: (%5g/%8G)\nAccess: %x\nModify: %y\nChange: %z\n Birth: %w\n"
	terseFileFormat = "%n %s %b %f %u %g %D %i %h %t %T %X %Y %Z %W %o\n"
	systemFormat    = "  File: \"%n\"\n    ID: %-8i Namelen: %-7l Type: %T\nBlock size: %-10s Fundamental block size: %S\n" +
		"Blocks: Total: %-10b Free: %-10f Available: %a\nInodes: Total: %-10c Free: %d\n"
	terseSystemFormat = "%n %i %l %t %s %S %b %f %a %c %d\n"
)

type describer struct {
	*cli.Call
	sys.Info
	name              string
	quote             func(string) string
	escapes, ofSystem bool
}

// Main is the stat command.
func Main(c *cli.Call) {
	d := describer{Call: c, quote: func(name string) string { return name }}
	var follow, terse, given bool
	format := ""
	o := c.Options("[OPTION]... FILE...", "Describe each FILE. FORMAT has GNU's conversions, such as %n name, %s size,\n"+
		"%a and %A mode, %F type, %y and %Y time of modification.")
	o.Bool(&follow, "L,dereference", "follow symbolic links")
	o.Bool(&d.ofSystem, "f,file-system", "describe the file system")
	o.Value("c,format", "FORMAT", "print FORMAT and a newline", func(v string) { format, given, d.escapes = v+"\n", true, false })
	o.Value("printf", "FORMAT", "print FORMAT, with backslash escapes", func(v string) { format, given, d.escapes = v, true, true })
	o.Bool(&terse, "t,terse", "print one line")
	o.Value("cached", "MODE", "nothing is cached", func(v string) { c.Choice("--cached", v, "default", "never", "always") })
	names := o.ParseBetween(1, cli.AnyNumber)
	switch {
	case given && sys.Getenv("QUOTING_STYLE") != "literal":
		d.quote = cli.Quote
	case given:
	case d.ofSystem && terse:
		format = terseSystemFormat
	case d.ofSystem:
		format = systemFormat
	case terse:
		format = terseFileFormat
	default:
		format = fileFormat
	}
	for _, d.name = range names {
		var err error
		d.Info, err = paths.Stat(d.name, follow)
		if d.name == "-" {
			d.Info, err = sys.Stdin.Stat()
		}
		switch {
		case err == nil:
			d.print(format)
		case d.ofSystem:
			c.Errorf("cannot read file system information for %s: %v", cli.Quote(d.name), err)
		default:
			c.Errorf("cannot statx %s: %v", cli.Quote(d.name), err)
		}
	}
}

func (d *describer) print(format string) {
	for format != "" {
		b, rest := format[0], format[1:]
		switch {
		case b == '\\' && d.escapes:
			escaped, n := cformat.Unescape(rest, `abefnrtvx0\"`)
			if n == 0 && rest != "" {
				d.Warnf(`warning: unrecognized escape '\%c'`, rest[0])
				escaped, n = rest[0], 1
			}
			d.Out.Byte(escaped)
			rest = rest[n:]
		case b != '%' || rest == "" || rest == "\n":
			d.Out.Byte(b)
		default:
			var spec cformat.Spec
			spec, rest = cformat.ParseSpec(rest, "")
			if strings.HasSuffix(format[:len(format)-len(rest)-1], ".") {
				spec.Precision = 9
			}
			if (spec.Verb == 'H' || spec.Verb == 'L') && rest != "" && (rest[0] == 'd' || rest[0] == 'r') {
				spec.Verb, rest = rest[0], rest[1:]
				if strings.HasSuffix(format[:len(format)-len(rest)], "Hd") {
					spec.Verb = 'r' // the major number is 0
				}
			}
			d.Out.String(d.convert(spec))
		}
		format = rest
	}
}

func (d *describer) convert(spec cformat.Spec) string {
	switch verb := spec.Verb; {
	case verb == '%':
		return "%"
	case verb == 'n':
		return spec.Text(d.name)
	case d.ofSystem:
		return describeSystem(spec)
	case verb == 'a':
		spec.Verb = 'o'
		return spec.Int(int64(d.Mode.Perm()))
	case verb == 'f':
		spec.Verb = 'x'
		return spec.Int(int64(d.Mode))
	case verb == 'N' && d.Mode.IsSymlink():
		target, _ := sys.Readlink(d.name) // it was a link just now
		return spec.Text(d.quote(d.name)) + " -> " + spec.Text(d.quote(target))
	case strings.IndexByte("xyzXYZ", verb) >= 0:
		t := time.Unix(0, [...]int64{d.Atime, d.Mtime, d.Ctime}[verb|0x20-'x']).In(datetime.Local(d.Call))
		if verb >= 'x' {
			return spec.Text(strftime.Format("%F %T.%N %z", t))
		} else if spec.Precision > 0 {
			return spec.Pad("", strftime.Format("%s.%"+strconv.Itoa(spec.Precision)+"N", t), true)
		}
		return spec.Pad("", strftime.Format("%s", t), true)
	}
	if i := strings.IndexByte("ANFUGmw", spec.Verb); i >= 0 {
		return spec.Text([...]string{filemode.String(d.Mode), d.quote(d.name), filemode.Describe(d.Info), sys.UserName, sys.UserName, "/", "-"}[i])
	}
	return number(spec, "bBdDghiosurRtTW", units.DiskUsage(d.Info)/512, 512, 1, 1,
		sys.UserID, int64(d.Links), int64(d.Inode), units.DiskBlock, d.Size, sys.UserID)
}

// number formats the value that has the verb's place among verbs, or 0 if the values run out.
func number(spec cformat.Spec, verbs string, values ...int64) string {
	i := strings.IndexByte(verbs, spec.Verb)
	if i < 0 {
		return "?"
	}
	spec.Verb = 'u'
	return spec.Int(append(values, 0)[min(i, len(values))])
}

func describeSystem(spec cformat.Spec) string {
	if spec.Verb == 'T' {
		return spec.Text("overlayfs")
	}
	total, used := sys.Disk()
	free := (total - used) / units.DiskBlock
	return number(spec, "bfasSlcdit", total/units.DiskBlock, free, free, units.DiskBlock, units.DiskBlock, 255)
}
