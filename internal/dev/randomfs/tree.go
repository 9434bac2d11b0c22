package randomfs

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/afero"
)

// LinkPrefix starts the content of an entry that [Make] makes a symbolic link.
const LinkPrefix = "-> "

// Make fills a folder of the host. A name that ends in "/" makes a folder.
func Make(dir string, files map[string]string) error {
	for name, content := range files {
		full := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(full), 0o755)
		if err != nil {
			return err
		}
		target, isLink := strings.CutPrefix(content, LinkPrefix)
		switch {
		case isLink:
			err = os.Symlink(target, full)
		case strings.HasSuffix(name, "/"):
			err = os.MkdirAll(full, 0o755)
		default:
			err = os.WriteFile(full, []byte(content), 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Describe gives a line for every entry below dir, with its mode and content.
func Describe(f Files, dir string) (string, error) {
	lines, err := describe(f, dir, ".")
	slices.Sort(lines)
	return strings.Join(lines, ""), err
}

func describe(f Files, root, folder string) (lines []string, err error) {
	infos, err := afero.ReadDir(f, path.Join(root, folder))
	if err != nil {
		return nil, err
	}
	for _, info := range infos {
		name, mode, content := path.Join(folder, info.Name()), info.Mode(), ""
		switch {
		case info.IsDir():
			var below []string
			below, err = describe(f, root, name)
			lines = append(lines, below...)
		case mode&fs.ModeSymlink != 0:
			content, err = f.ReadlinkIfPossible(path.Join(root, name))
			mode = fs.ModeSymlink // a link's own permissions vary by system
		default:
			var data []byte
			data, err = afero.ReadFile(f, path.Join(root, name))
			content = string(data)
		}
		if err != nil {
			return nil, err
		}
		if runtime.GOOS == "windows" {
			mode = mode.Type()
		}
		lines = append(lines, fmt.Sprintf("%s %v %q\n", name, mode, content))
	}
	return lines, nil
}
