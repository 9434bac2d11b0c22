package find

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/internal/strftime"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// formatter compiles the format of -printf into pieces.
func (s *finder) formatter(out *cli.Writer, format string) test {
	var pieces []func(f *file) string
	literal := func(text string) { pieces = append(pieces, func(*file) string { return text }) }
	for format != "" {
		i := strings.IndexAny(format+"%", `%\`)
		switch rest := format[1:]; {
		case i != 0:
			literal(format[:i])
			format = format[i:]
		case format[0] == '%':
			var piece func(*file) string
			piece, format = s.directive(rest)
			pieces = append(pieces, piece)
		case strings.HasPrefix(rest, "c"):
			format = ""
		default:
			b, n := cformat.Unescape(rest, `abfnrtv0\`)
			if n == 0 {
				s.Warnf("warning: unrecognized escape `\\%.1s'", rest)
				b = '\\'
			}
			literal(string([]byte{b}))
			format = rest[n:]
		}
	}
	return func(f *file) bool {
		for _, piece := range pieces {
			out.String(piece(f))
		}
		return true
	}
}

func (s *finder) directive(text string) (piece func(*file) string, rest string) {
	spec, rest := cformat.ParseSpec(text, "")
	switch verb := spec.Verb; {
	case verb == 0:
		s.Fatalf("error: %% at end of format string")
	case verb == 'B' || verb == 'F' || verb == 'Z':
		s.Unsupported("the directive %" + string(verb))
	case verb == 'd':
		return func(f *file) string { return spec.Int(int64(f.depth)) }, rest
	case verb == 'm':
		spec.Verb = 'o'
		return func(f *file) string { s.examine(f); return spec.Int(int64(f.info.Mode.Perm())) }, rest
	case strings.IndexByte("%fhHlpPyY", verb) >= 0:
		return func(f *file) string { return spec.Text(f.describeName(verb)) }, rest
	case strings.IndexByte("bDgGikMnsSuU", verb) >= 0:
		return func(f *file) string { s.examine(f); return spec.Text(describeInfo(f.info, verb)) }, rest
	case strings.IndexByte("act", verb) >= 0:
		return s.timePiece(spec, "%a %b %e %T.%N0 %Y"), rest
	case strings.IndexByte("ACT", verb) >= 0 && rest != "":
		format := "%" + rest[:1]
		if i := strings.IndexByte("@+STX", rest[0]); i >= 0 {
			format = [...]string{"%s", "%F+%T", "%S", "%T", "%T"}[i] + ".%N0"
		}
		return s.timePiece(spec, format), rest[1:]
	}
	written := "%" + text[:len(text)-len(rest)]
	s.Warnf("warning: unrecognized format directive `%%%c'", spec.Verb)
	return func(*file) string { return written }, rest
}

func (s *finder) timePiece(spec cformat.Spec, format string) func(*file) string {
	zone, which := datetime.Local(s.Call), "acm"[strings.IndexByte("act", spec.Verb|0x20)]
	return func(f *file) string {
		s.examine(f)
		return spec.Text(strftime.Format(format, timeOf(&f.info, which).In(zone)))
	}
}

func (f *file) describeName(verb byte) string {
	trimmed := paths.TrimSlashes(f.path)
	switch verb {
	case 'f':
		return f.name + f.path[len(trimmed):min(len(trimmed)+1, len(f.path))]
	case 'h':
		if i := strings.LastIndexByte(trimmed, '/'); i >= 0 {
			return trimmed[:i]
		}
		return "."
	case 'H':
		return f.start
	case 'l':
		return f.target()
	case 'p':
		return f.path
	case 'P':
		return strings.TrimPrefix(f.path[len(f.start):], "/")
	case 'y':
		return typeLetter(f.kind)
	case 'Y':
		info, err := sys.Stat(f.path)
		if err == sys.ELOOP {
			return "L"
		} else if err != nil {
			return "N"
		}
		return typeLetter(info.Mode)
	}
	return "%"
}

func describeInfo(info sys.Info, verb byte) string {
	n := int64(sys.UserID)
	switch verb {
	case 'b':
		n = units.DiskUsage(info) / 512
	case 'k':
		n = units.DiskUsage(info) / 1024
	case 'D':
		n = 1
	case 'i':
		n = int64(info.Inode)
	case 'n':
		n = int64(info.Links)
	case 's':
		n = info.Size
	case 'S':
		return fmt.Sprintf("%.6g", float64(max(units.DiskUsage(info), 1-info.Size))/float64(max(info.Size, 1)))
	case 'M':
		return filemode.String(info.Mode)
	case 'u', 'g':
		return sys.UserName
	}
	return strconv.FormatInt(n, 10)
}

// lister is -ls.
func (s *finder) lister(out *cli.Writer) test {
	zone := datetime.Local(s.Call)
	return func(f *file) bool {
		if !s.examine(f) {
			return false
		}
		name := cli.Backslashed(f.path, ` "`)
		if f.kind.IsSymlink() {
			name += " -> " + cli.Backslashed(f.target(), ` "`)
		}
		out.Printf("%9d %6d %s %3d %-8s %-8[5]s %8d %s %s\n", f.info.Inode, units.DiskUsage(f.info)/1024,
			filemode.String(f.info.Mode), f.info.Links, sys.UserName, f.info.Size, datetime.Listing(timeOf(&f.info, 'm').In(zone)), name)
		return true
	}
}
