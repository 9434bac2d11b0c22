package history

import (
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/sys"
)

// compareFiles is git diff --no-index.
func (c *comparer) compareFiles(args []string) {
	c.parser.NoEffect("no-index")
	names := c.parser.Parse(args).All()
	if len(names) != 2 {
		if c.r.Missing != nil {
			c.r.Stderrf("warning: %v\n", c.r.Missing)
		}
		fail.With(fail.StatusUsage, "usage: git diff --no-index [<options>] <path> <path>")
	}
	c.Settle(diff.Patch)
	c.ExitCode = true
	before, after := names[0], names[1]
	switch beforeIsDir, afterIsDir := modeOf(before) == gitobject.ModeTree, modeOf(after) == gitobject.ModeTree; {
	case beforeIsDir && !afterIsDir && after != "/dev/null":
		before = strings.TrimSuffix(before, "/") + "/" + path.Base(after)
	case afterIsDir && !beforeIsDir && before != "/dev/null":
		after = strings.TrimSuffix(after, "/") + "/" + path.Base(before)
	}
	c.Print(c.Refine(filePairs(nil, before, after), gitobject.ID{}))
	c.Finish()
}

// modeOf returns 0 for the names that stand for no file.
func modeOf(name string) gitobject.Mode {
	if name == "" || name == "/dev/null" {
		return 0
	}
	info, err := sys.Lstat(name)
	switch {
	case name == "-" || strings.HasPrefix(name, "/dev/") || info.Mode.Type() == sys.TypePipe:
		return gitobject.ModeFile
	case err != nil:
		fail.Errorf("Could not access '%s'", name)
	}
	return gitobject.Mode(info.Mode).Canonical()
}

func readFile(name string, mode gitobject.Mode) diff.File {
	switch mode {
	case 0:
		return diff.File{}
	case gitobject.ModeLink:
		target, err := sys.Readlink(name)
		fail.Check(err)
		return diff.Given(name, mode, []byte(target))
	}
	data, err := cli.ReadInput(name)
	if err != nil {
		fail.Fatalf("cannot read '%s': %v", name, err)
	}
	return diff.Given(name, mode, data)
}

// children returns the paths in a folder by their names.
func children(dir string, names *[]string) map[string]string {
	paths := map[string]string{}
	if modeOf(dir) != gitobject.ModeTree {
		return paths
	}
	entries, err := sys.ReadDir(dir)
	fail.Check(err)
	for _, e := range entries {
		paths[e.Name], *names = strings.TrimSuffix(dir, "/")+"/"+e.Name, append(*names, e.Name)
	}
	return paths
}

func filePairs(pairs []*diff.Pair, before, after string) []*diff.Pair {
	oldMode, newMode := modeOf(before), modeOf(after)
	if oldMode != gitobject.ModeTree && newMode != gitobject.ModeTree {
		old, current := readFile(before, oldMode), readFile(after, newMode)
		if old.ID == current.ID && old.Mode == current.Mode {
			return pairs
		}
		pair := diff.NewPair(old, current)
		pair.Unrelated = true
		return append(pairs, pair)
	}
	if oldMode != gitobject.ModeTree {
		pairs = filePairs(pairs, before, "")
	} else if newMode != gitobject.ModeTree {
		pairs = filePairs(pairs, "", after)
	}
	var names []string
	oldPaths, newPaths := children(before, &names), children(after, &names)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		pairs = filePairs(pairs, oldPaths[name], newPaths[name])
	}
	return pairs
}
