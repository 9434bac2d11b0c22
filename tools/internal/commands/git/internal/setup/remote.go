package setup

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// The statuses of git remote.
const (
	statusNoRemote     = 2
	statusRemoteExists = 3
)

// Remote is git remote.
func Remote(r *repo.Repo, args []string) {
	var verbose bool
	p := opts.New("remote [-v] [add | rename | remove | get-url | set-url | set-head] [<args>]")
	p.StopAtOperand = true
	p.Bool(&verbose, "v,verbose")
	args = p.Parse(args).All()
	if len(args) == 0 || (len(args) == 1 && args[0] == "show") {
		listRemotes(r, verbose)
		return
	}
	switch args[0] {
	case "add":
		addRemote(r, args[1:])
	case "rename":
		names := parseRemote(r, opts.New("remote rename <old> <new>"), args[1:], 2, 2)
		checkNewRemote(r, names[1])
		renameRemote(r, names[0], names[1])
	case "remove", "rm":
		renameRemote(r, parseRemote(r, opts.New("remote remove <name>"), args[1:], 1, 1)[0], "")
	case "get-url":
		printAddresses(r, args[1:])
	case "set-url":
		setAddress(r, args[1:])
	case "set-head":
		setRemoteHead(r, args[1:])
	case "show", "update", "prune", "set-branches":
		fail.Unsupported("'git remote " + args[0] + "'")
	default:
		p.Usage()
	}
}

// parseRemote returns operands of which the first names a remote.
func parseRemote(r *repo.Repo, p *opts.Parser, args []string, least, most int) []string {
	operands := p.Parse(args).All()
	if len(operands) < least || len(operands) > most {
		p.Usage()
	}
	if !slices.Contains(r.Config.Subsections("remote"), operands[0]) {
		fail.With(statusNoRemote, "error: No such remote '%s'", operands[0])
	}
	return operands
}

func addresses(r *repo.Repo, remote string, forPush bool) []string {
	if own := r.Config.All("remote." + remote + ".pushurl"); forPush && len(own) > 0 {
		return own
	}
	return r.Config.All("remote." + remote + ".url")
}

func listRemotes(r *repo.Repo, verbose bool) {
	for _, name := range r.Config.Subsections("remote") {
		fetched := addresses(r, name, false)
		switch {
		case !verbose:
			r.Println(name)
			continue
		case len(fetched) == 0:
			r.Println(name + "\t")
		case r.Config.Get("remote."+name+".partialclonefilter") != "":
			r.Println(name + "\t" + fetched[0] + " (fetch) [" + r.Config.Get("remote."+name+".partialclonefilter") + "]")
		default:
			r.Println(name + "\t" + fetched[0] + " (fetch)")
		}
		for _, address := range addresses(r, name, true) {
			r.Println(name + "\t" + address + " (push)")
		}
	}
}

func checkNewRemote(r *repo.Repo, name string) {
	if slices.Contains(r.Config.Subsections("remote"), name) {
		fail.With(statusRemoteExists, "error: remote %s already exists.", name)
	}
	if !gitstore.ValidRef(repo.Remotes + name + "/branch") {
		fail.Fatalf("'%s' is not a valid remote name", name)
	}
}

func addRemote(r *repo.Repo, args []string) {
	var branches []string
	p := opts.New("remote add [-t <branch>] <name> <url>")
	p.List(&branches, "t,track")
	p.Refuse("f,fetch,m,master,mirror,tags,no-tags")
	operands := p.Parse(args).All()
	if len(operands) != 2 {
		p.Usage()
	}
	name := operands[0]
	checkNewRemote(r, name)
	r.SetConfig("remote."+name+".url", operands[1])
	if len(branches) == 0 {
		branches = []string{"*"}
	}
	for _, branch := range branches {
		r.AddConfig("remote."+name+".fetch", "+"+repo.Heads+branch+":"+repo.Remotes+name+"/"+branch)
	}
}

// renameRemote removes the remote if the new name is "".
func renameRemote(r *repo.Repo, old, name string) {
	oldRefs, newRefs := repo.Remotes+old+"/", repo.Remotes+name+"/"
	for _, ref := range r.Refs.List(oldRefs) {
		value := r.Refs.Value(ref.Name)
		if name != "" {
			r.SetRef(newRefs+ref.Name[len(oldRefs):], strings.Replace(value, oldRefs, newRefs, 1))
		}
		r.DeleteRef(ref.Name)
	}
	specs := r.Config.All("remote." + old + ".fetch")
	if name == "" {
		r.RenameConfigSection("remote."+old, "")
	} else {
		r.SetConfig("remote."+old+".fetch", "")
		r.RenameConfigSection("remote."+old, "remote."+name)
		for _, spec := range specs {
			r.AddConfig("remote."+name+".fetch", strings.Replace(spec, ":"+oldRefs, ":"+newRefs, 1))
		}
	}
	for _, branch := range r.Config.Subsections("branch") {
		if r.Config.Get("branch."+branch+".remote") != old {
			continue
		}
		r.SetConfig("branch."+branch+".remote", name)
		if name == "" {
			r.SetConfig("branch."+branch+".merge", "")
		}
	}
}

func printAddresses(r *repo.Repo, args []string) {
	var forPush, all bool
	p := opts.New("remote get-url [--push] [--all] <name>")
	p.Bool(&forPush, "push")
	p.Bool(&all, "all")
	name := parseRemote(r, p, args, 1, 1)[0]
	found := addresses(r, name, forPush)
	if len(found) == 0 {
		fail.Fatalf("no URLs configured for remote '%s'", name)
	}
	if !all {
		found = found[:1]
	}
	r.Println(strings.Join(found, "\n"))
}

func setAddress(r *repo.Repo, args []string) {
	var adds bool
	key, p := ".url", opts.New("remote set-url [--push] [--add] <name> <url>")
	opts.Assign(p, &key, ".pushurl", "push")
	p.Bool(&adds, "add")
	p.Refuse("delete")
	operands := parseRemote(r, p, args, 2, 2)
	key = "remote." + operands[0] + key
	switch {
	case adds:
		r.AddConfig(key, operands[1])
	case len(r.Config.All(key)) > 1:
		fail.Fatalf("could not set '%s', which has multiple values", key)
	default:
		r.SetConfig(key, operands[1])
	}
}

func setRemoteHead(r *repo.Repo, args []string) {
	var deletes bool
	p := opts.New("remote set-head <name> (-d | <branch>)")
	p.Bool(&deletes, "d,delete")
	p.Refuse("a,auto")
	operands := parseRemote(r, p, args, 1, 2)
	folder := repo.Remotes + operands[0] + "/"
	switch {
	case deletes != (len(operands) == 1):
		p.Usage()
	case deletes:
		r.DeleteRef(folder + "HEAD")
	case !r.HasRef(folder + operands[1]):
		fail.Errorf("Not a valid ref: %s", folder+operands[1])
	default:
		r.SetRef(folder+"HEAD", gitstore.SymbolicPrefix+folder+operands[1])
	}
}
