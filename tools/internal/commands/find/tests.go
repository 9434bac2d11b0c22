package find

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

func (s *finder) parseName(name string) test {
	bare := strings.TrimPrefix(name[1:], "i")
	fold := bare != name[1:]
	switch bare {
	case "name":
		match := glob.Compile(s.value(), fold)
		return func(f *file) bool { return match(f.name) }
	case "path", "wholename":
		pattern := s.value()
		if len(pattern) > 1 && strings.HasSuffix(pattern, "/") && !slices.Contains(s.Args[:len(s.Args)-len(s.args)-1], pattern) {
			s.Warnf("warning: %s %s will not match anything because it ends with /.", name, pattern)
		}
		match := glob.Compile(pattern, fold)
		return func(f *file) bool { return match(f.path) }
	case "lname":
		match := glob.Compile(s.value(), fold)
		return func(f *file) bool { return f.kind.IsSymlink() && match(f.target()) }
	case "regex":
		pattern := s.value()
		re, err := regex.Compile(pattern, regex.Options{Syntax: s.syntax, IgnoreCase: fold, Whole: true, Bytes: !sys.UTF8()})
		if err != nil {
			s.Fatalf("failed to compile regular expression '%s': %v", pattern, err)
		}
		return func(f *file) bool {
			matched, err := re.Match([]byte(f.path))
			if err != nil {
				s.fail(f.path, err)
			}
			return matched
		}
	}
	return nil
}

// target returns the text of a symbolic link, and "" for any other file.
func (f *file) target() string {
	if !f.kind.IsSymlink() {
		return ""
	}
	text, _ := sys.Readlink(f.path)
	return text
}

func typeLetter(m sys.Mode) string { return strings.Replace(filemode.String(m)[:1], "-", "f", 1) }

// where makes a test of a condition on a file's details.
func (s *finder) where(holds func(info *sys.Info) bool) test {
	return func(f *file) bool { return s.examine(f) && holds(&f.info) }
}

func (s *finder) parseAttribute(name string) test {
	switch name {
	case "-type":
		wanted := s.typesValue()
		return func(f *file) bool { return wanted[f.kind>>12&15] }
	case "-xtype":
		wanted := s.typesValue()
		return func(f *file) bool {
			info, err := statOrLink(f.path, !f.follow)
			return wanted[info.Mode>>12&15] || (err == sys.ELOOP && wanted[sys.TypeSymlink>>12])
		}
	case "-empty":
		return s.isEmpty
	case "-size":
		return s.parseSize()
	case "-perm":
		return s.parsePerm()
	case "-readable", "-writable", "-executable":
		bit := filemode.Readable >> strings.IndexByte("rwe", name[1])
		return func(f *file) bool {
			info, err := sys.Stat(f.path)
			return err == nil && info.Mode&bit != 0
		}
	case "-links":
		matches := s.comparison(s.value())
		return s.where(func(info *sys.Info) bool { return matches(int64(info.Links)) })
	case "-inum":
		matches := s.comparison(s.value())
		return s.where(func(info *sys.Info) bool { return matches(int64(info.Inode)) })
	case "-samefile":
		other := s.reference()
		return s.where(func(info *sys.Info) bool { return info.Inode == other.Inode })
	case "-uid", "-gid":
		return constant(s.comparison(s.value())(sys.UserID))
	case "-user", "-group":
		who := s.value()
		id, err := strconv.Atoi(who)
		if err != nil && who != sys.UserName && who != "root" {
			s.Fatalf("%s is not the name of a known %s", cli.QuoteValue(who), name[1:])
		}
		return constant(who == sys.UserName || id == sys.UserID)
	case "-false", "-nouser", "-nogroup":
		return constant(false)
	}
	return nil
}

func constant(result bool) test { return func(*file) bool { return result } }

func (s *finder) isEmpty(f *file) bool {
	if !f.kind.IsDir() {
		return f.kind.IsRegular() && s.examine(f) && f.info.Size == 0
	}
	entries, err := sys.ReadDir(f.path)
	if err != nil {
		s.fail(f.path, err)
	}
	return err == nil && len(entries) == 0
}

// typesValue returns a set of types, indexed by their bits in a mode.
func (s *finder) typesValue() (wanted [16]bool) {
	for letter := range strings.SplitSeq(s.value(), ",") {
		i := strings.Index(" pc d b f l s", letter)
		switch {
		case letter == "":
			s.Fatalf("Arguments to %s should contain at least one letter", s.previous)
		case len(letter) > 1:
			s.Fatalf("Must separate multiple arguments to %s using: ','", s.previous)
		case i < 0 || letter == " ":
			s.Fatalf("Unknown argument to %s: %s", s.previous, letter)
		}
		wanted[i] = true
	}
	return wanted
}

// splitSign returns the order that +N, -N or N asks for, and N.
func splitSign(text string) (order int, rest string) {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return ',' - int(text[0]), text[1:] // the comma lies between the two signs
	}
	return 0, text
}

func (s *finder) comparison(text string) func(n int64) bool {
	order, digits := splitSign(text)
	wanted, err := strconv.ParseUint(digits, 10, 63)
	if err != nil {
		s.Fatalf("invalid argument `%s' to `%s'", text, s.previous)
	}
	return func(n int64) bool { return cmp.Compare(n, int64(wanted)) == order }
}

func (s *finder) parseSize() test {
	text, unit := s.value(), int64(512)
	if last := len(text) - 1; last >= 0 && text[last] > '9' {
		i := strings.IndexByte("cwbkMG", text[last])
		if i < 0 {
			s.Fatalf("invalid -size type `%c'", text[last])
		}
		text, unit = text[:last], [...]int64{1, 2, 512, 1 << 10, 1 << 20, 1 << 30}[i]
	}
	matches := s.comparison(text)
	return s.where(func(info *sys.Info) bool { return matches(units.CeilDiv(info.Size, unit)) })
}

func (s *finder) parsePerm() test {
	text := s.value()
	how, mode := byte(0), text
	if text != "" && (text[0] == '-' || text[0] == '/') {
		how, mode = text[0], text[1:]
	}
	change, ok := filemode.Parse(mode)
	if !ok || (len(text) > 1 && text[0] == '+' && text[1]-'0' < 8) {
		s.Fatalf("invalid mode %s", cli.QuoteValue(text))
	}
	return s.where(func(info *sys.Info) bool {
		switch wanted := change.Apply(info.Mode.Type(), 0); how {
		case '-':
			return info.Mode&wanted == wanted
		case '/':
			return info.Mode&wanted != 0 || wanted == 0
		default:
			return info.Mode.Perm() == wanted
		}
	})
}

func (s *finder) reference() *sys.Info {
	name := s.value()
	info, err := statOrLink(name, s.links != 'P')
	if err != nil {
		s.Fatalf("%s: %v", cli.QuoteValue(name), err)
	}
	return &info
}

func timeOf(info *sys.Info, which byte) time.Time {
	return time.Unix(0, [...]int64{info.Atime, info.Ctime, info.Mtime}[strings.IndexByte("acm", which)])
}

func (s *finder) parseTime(name string) test {
	const day = 24 * 60 * 60
	switch name {
	case "-atime", "-ctime", "-mtime":
		return s.parseAge(day, func(info *sys.Info) float64 { return s.dayEnd.Sub(timeOf(info, name[1])).Seconds() })
	case "-amin", "-cmin", "-mmin":
		return s.parseAge(60, func(info *sys.Info) float64 { return s.dayEnd.Sub(timeOf(info, name[1])).Seconds() })
	case "-used":
		return s.parseAge(day, func(info *sys.Info) float64 { return float64(info.Atime-info.Ctime) / 1e9 })
	case "-newer":
		name += "mm"
	case "-anewer", "-cnewer":
		name = "-newer" + name[1:2] + "m"
	}
	pair, ok := strings.CutPrefix(name, "-newer")
	if !ok || len(pair) != 2 || strings.Trim(pair[:1], "acm")+strings.Trim(pair[1:], "acmt") != "" {
		return nil
	}
	var since time.Time
	if pair[1] != 't' {
		since = timeOf(s.reference(), pair[1])
	} else {
		text := s.value()
		since, ok = datetime.Parse(s.Call, text, s.now.In(datetime.Local(s.Call)))
		if !ok {
			s.Fatalf("I cannot figure out how to interpret %s as a date or time", cli.QuoteValue(text))
		}
	}
	return s.where(func(info *sys.Info) bool { return timeOf(info, pair[0]).After(since) })
}

// parseAge compares an age in seconds. Days are counted rounding down, and minutes rounding up.
func (s *finder) parseAge(unit float64, age func(*sys.Info) float64) test {
	text := s.value()
	order, number := splitSign(text)
	n, err := strconv.ParseFloat(number, 64)
	if err != nil {
		s.Fatalf("invalid argument `%s' to `%s'", text, s.previous)
	}
	if unit > 60 && order >= 0 {
		n++
	}
	return s.where(func(info *sys.Info) bool {
		switch over := age(info) - n*unit; order {
		case 0:
			return over < 0 && over >= -unit
		default:
			return over*float64(order) > 0
		}
	})
}
