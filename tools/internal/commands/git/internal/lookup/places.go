package lookup

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// query answers an option of rev-parse that asks where the repository is, or of what sort.
func (p *revParser) query(name, value string) bool {
	r, current := p.r, repo.RealPath(".")
	inWorkTree := r.Root != "" && isWithin(current, r.Root)
	switch name {
	case "--show-toplevel":
		r.NeedWorkTree()
		p.printPlace(r.Root, false)
	case "--show-prefix":
		r.Println(r.Prefix)
	case "--show-cdup":
		if inWorkTree {
			r.Println(strings.Repeat("../", strings.Count(r.Prefix, "/")))
		}
	case "--git-dir":
		p.printPlace(r.GitDir, current == r.GitDir || current+"/.git" == r.GitDir)
	case "--absolute-git-dir":
		r.Println(r.GitDir)
	case "--git-common-dir":
		p.printPlace(r.CommonDir, r.CommonDir == r.Abs(".git") || current == r.CommonDir)
	case "--git-path":
		p.printPlace(folderOf(r, value)+"/"+value, r.GitDir == r.Abs(".git") || current == r.GitDir)
	case "--is-inside-work-tree":
		r.Println(strconv.FormatBool(inWorkTree))
	case "--is-inside-git-dir":
		r.Println(strconv.FormatBool(isWithin(current, r.GitDir)))
	case "--is-bare-repository":
		r.Println(strconv.FormatBool(r.Root == "" && r.Config.Bool("core.bare", true)))
	case "--is-shallow-repository":
		r.Println(strconv.FormatBool(r.Shallow() != nil))
	case "--show-object-format":
		r.Println("sha1")
	case "--show-superproject-working-tree":
		if root := superproject(r); root != "" {
			p.printPlace(root, false)
		}
	default:
		return false
	}
	return true
}

func isWithin(name, dir string) bool {
	return strings.HasPrefix(name+"/", strings.TrimSuffix(dir, "/")+"/")
}

// folderOf returns the folder that holds one of git's files, which linked work trees may share.
func folderOf(r *repo.Repo, name string) string {
	const shared = "branches config hooks info logs modules objects packed-refs refs remotes shallow worktrees"
	first, _, _ := strings.Cut(name, "/")
	if name != "logs/HEAD" && slices.Contains(strings.Fields(shared), first) {
		return r.CommonDir
	}
	return r.GitDir
}

func (p *revParser) printPlace(name string, usuallyRelative bool) {
	if p.pathFormat == "absolute" || (p.pathFormat == "" && !usuallyRelative) {
		p.r.Println(name)
		return
	}
	up, dir := "", repo.RealPath(".")
	for !isWithin(name, dir) {
		up, dir = up+"../", path.Dir(dir)
	}
	relative := up + strings.TrimPrefix(name[len(dir):], "/")
	if relative == "" && p.pathFormat != "" {
		relative = "./"
	}
	p.r.Println(cmp.Or(relative, "."))
}

// superproject returns the work tree that has this repository as a submodule, or "".
func superproject(r *repo.Repo) string {
	for dir := r.Root; len(dir) > 1; {
		dir = path.Dir(dir)
		outer := repo.Open(r.Call, repo.Settings{GitDir: dir + "/.git", WorkTree: dir})
		if outer.Missing != nil {
			continue
		}
		if e := outer.Index().Find(strings.TrimPrefix(r.Root[len(dir):], "/"), 0); e != nil && e.Mode == gitobject.ModeSubmodule {
			return dir
		}
		break
	}
	return ""
}
