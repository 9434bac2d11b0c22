package unzip

import (
	"archive/zip"
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/unpack"
	"github.com/leash/leash/tools/internal/zipformat"
)

// maxLinkText is the longest text that a symbolic link may have.
const maxLinkText = 4096

func (u *unzipper) notef(format string, args ...any) {
	if u.quiet == 0 {
		u.Out.Printf(format, args...)
	}
}

func verb(f *zip.File) string {
	if f.Method == zip.Store {
		return " extracting"
	}
	return "  inflating"
}

func (u *unzipper) extractAll(files []*zip.File) {
	if u.pipe || u.cat {
		for _, f := range files {
			if !modeOf(f).IsDir() {
				u.notef("%s: %s  \n", verb(f), column(f.Name))
				u.failed(f.Name, zipformat.Pour(u.Out, f))
				u.notef("\n")
			}
		}
		return
	}
	if len(files) == 0 {
		return
	}
	dir := cmp.Or(u.dir, ".")
	var err error
	if !paths.IsDir(dir) {
		err = sys.Mkdir(dir, 0o777)
	}
	if err == nil {
		u.target, err = unpack.Into(dir)
	}
	if err != nil {
		u.problemf(damaged, "checkdir:  cannot create extraction directory: %s\n           %v\n", dir, err)
		return
	}
	defer u.target.Finish(u.failed)
	var links []string
	for _, f := range files {
		if name := u.destination(f); name != "" {
			links = append(links, u.extract(f, name)...)
		}
	}
	if links != nil {
		u.notef("finishing deferred symbolic links:\n%s", strings.Join(links, ""))
	}
}

func (u *unzipper) failed(name string, err error) {
	if err == nil {
		return
	}
	u.problemf(statusOf(err), "error:  cannot extract %s\n        %v\n", printable(name, ""), err)
	if err == sys.ENOSPC {
		u.Exit(diskFull)
	}
}

// destination returns where a member goes, which is always under the target, or "" to skip it.
func (u *unzipper) destination(f *zip.File) string {
	name := f.Name
	if f.CreatorVersion>>8 == 0 && !strings.Contains(name, "/") && strings.Contains(name, `\`) {
		u.problemf(warning, "warning:  %s appears to use backslashes as path separators\n", u.archive)
		name = strings.ReplaceAll(name, `\`, "/")
		f.Name = name
	}
	if strings.HasPrefix(name, "/") {
		u.problemf(warning, "warning:  stripped absolute path spec from %s\n", printable(name, ""))
	}
	parts := strings.Split(name, "/")
	if slices.Contains(parts, "..") && !u.junkPaths {
		u.notef("warning:  skipped \"../\" path component(s) in %s\n", printable(name, ""))
		u.Status = max(u.Status, warning)
	}
	if u.junkPaths {
		parts = parts[len(parts)-1:]
	}
	name = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "." || part == ".." }), "/")
	if u.dir == "" || name == "" {
		return name
	}
	return paths.Join(u.dir, name)
}

// extract makes one member, and returns the closing report's line if it is a symbolic link.
func (u *unzipper) extract(f *zip.File, name string) []string {
	mode := modeOf(f)
	stamp := unpack.Stamp{Perm: mode & 0o777, Mtime: zipformat.Modified(f, u.zone).UnixNano()}
	old, err := sys.Lstat(name)
	if exists := err == nil; (!exists && u.freshen) || (exists && ((mode.IsDir() && paths.IsDir(name)) || !u.mayReplace(name, old, stamp))) {
		return nil
	}
	if u.noTimes > 1 || (u.noTimes == 1 && mode.IsDir()) {
		stamp.Mtime = sys.KeepTime
	}
	switch {
	case mode.IsDir():
		u.notef("   creating: %s/\n", printable(name, ""))
		u.failed(name, u.target.Dir(name, stamp))
	case mode.IsSymlink() && f.UncompressedSize64 > maxLinkText:
		u.failed(name, sys.ENAMETOOLONG)
	case mode.IsSymlink():
		var text strings.Builder
		err = zipformat.Pour(&text, f)
		if err == nil {
			err = u.target.Symlink(name, text.String(), sys.KeepTime)
		}
		u.failed(name, err)
		if err == nil {
			u.notef("    linking: %s  -> %s \n", column(name), printable(text.String(), ""))
			return []string{"  " + column(name) + " -> " + printable(text.String(), "") + "\n"}
		}
	default:
		u.notef("%s: %s  \n", verb(f), column(name))
		u.failed(name, u.target.File(name, stamp, func(w io.Writer) error { return zipformat.Pour(w, f) }))
	}
	return nil
}

func (u *unzipper) mayReplace(name string, old sys.Info, stamp unpack.Stamp) bool {
	if (u.update || u.freshen) && old.Mtime >= stamp.Mtime {
		return false
	}
	for !u.never && !u.overwrite {
		u.Stderrf("replace %s? [y]es, [n]o, [A]ll, [N]one, [r]ename: ", printable(name, ""))
		switch answer, ok := readAnswer(); {
		case !ok:
			u.problemf(warning, " NULL\n(EOF or read error, treating as \"[N]one\" ...)\n")
			u.never = true
		case answer == 'y' || answer == 'Y' || answer == 'n':
			return answer != 'n'
		case answer == 'A' || answer == 'N':
			u.overwrite, u.never = answer == 'A', answer == 'N'
		default:
			u.Stderrf("error:  invalid response; the answers supported are y, n, A and N\n")
		}
	}
	return !u.never
}

// readAnswer returns the first byte of the next line of input, and reads no further than that line.
func readAnswer() (answer byte, ok bool) {
	for b := make([]byte, 1); b[0] != '\n'; {
		if _, err := sys.Stdin.Read(b); err != nil {
			break
		} else if !ok {
			answer, ok = b[0], true
		}
	}
	return answer, ok
}
