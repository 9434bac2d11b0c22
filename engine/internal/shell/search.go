package shell

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/internal/glob"
)

type hashTable struct {
	cowMap[hashEntry]
	cost int // what this shell has been charged
}

// A hashEntry is where a program was found.
type hashEntry struct {
	path string
	hits int
}

// searchPath returns the first file, or all, of that name in the folders of path.
func (sh *shell) searchPath(name, path string, permission fs.FileMode, all bool) (found []string) {
	mayBeIgnored := permission&proc.Executable != 0 && !strings.Contains(name, "/")
	for file, err := range sh.proc.Search(name, path, permission) {
		if err != nil || (mayBeIgnored && sh.isExecIgnored(file)) {
			continue
		}
		sh.memory.Hold(len(file) + fieldBytes)
		found = append(found, file)
		if !all {
			break
		}
	}
	sh.poll()
	return found
}

func (sh *shell) isExecIgnored(file string) bool {
	ignore := sh.value("EXECIGNORE")
	return ignore != "" && slices.ContainsFunc(glob.SplitList(ignore), func(source string) bool {
		return sh.pattern(source, sh.opts[option.ExtGlob], true).Match(file)
	})
}

// findProgram returns the file that the command name would run, or "".
func (sh *shell) findProgram(name string) string {
	hashed, trusted := sh.hashed.entries[name].path, !sh.opts[option.CheckHash] && !sh.opts[option.Posix]
	if hashed != "" && (trusted || sh.proc.CheckFile(hashed, proc.Executable) == nil) {
		return hashed
	}
	if found := sh.searchPath(name, sh.value("PATH"), proc.Executable, false); len(found) > 0 {
		return found[0]
	}
	return ""
}
