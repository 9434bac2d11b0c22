package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitstore"
)

const branchPrefix = "refs/heads/"

// BranchOptions says which commits [Sandbox.Branch] delivers.
type BranchOptions struct {
	// From is a branch of the sandbox, or a commit's whole id. By default it is the sandbox's HEAD.
	From string
	// Dir is a folder of the repository's work tree, in the sandbox. By default it is where scripts start.
	Dir string
}

// Delivered describes a branch that [Sandbox.Branch] has made.
type Delivered struct {
	// Commits are the ids of the sandbox's commits on it, oldest first.
	Commits []string
	// Protected lists the protected and hidden paths that they change, which an apply would have left out.
	Protected []string
}

// Branch makes a new branch in a repository of the host, with the commits that git has made in the sandbox. It adds
// their objects, which it checks first, and that one ref. The host's HEAD, index, settings and files stay as they are.
func (s *Sandbox) Branch(ctx context.Context, name string, options BranchOptions) (delivered Delivered, err error) {
	err = s.edit(ctx, func(d desk) error {
		delivered, err = d.branch(ctx, name, options)
		return err
	})
	return delivered, err
}

func (d desk) branch(ctx context.Context, name string, options BranchOptions) (delivered Delivered, err error) {
	if !d.mayApply() {
		return delivered, ErrApplyForbidden
	}
	if !gitstore.ValidBranch(name) {
		return delivered, fmt.Errorf("%q is not a valid name for a branch", name)
	}
	d.fs.Refresh()
	defer d.fs.Refresh()
	hostFiles, ownFiles := &gitFiles{desk: d, onHost: true}, &gitFiles{desk: d}
	defer func() { err = errors.Join(err, hostFiles.close(), ownFiles.close()) }()
	host, err := hostFiles.repositoryAbove(d.selection([]string{cmp.Or(options.Dir, ".")}).Paths[0])
	if err != nil {
		return delivered, err
	}
	own, err := ownFiles.repositoryAt(host.root)
	if err != nil {
		return delivered, fmt.Errorf("the sandbox's repository in %s cannot be read: %w", host.root, err)
	}
	transfer, err := planTransfer(ctx, own, host, cmp.Or(options.From, "HEAD"))
	if err == nil {
		err = host.checkFree(name)
	}
	if err != nil {
		return delivered, fmt.Errorf("no branch was made: %w", err)
	}
	delivered = d.describeTransfer(transfer, host.root)
	tip := transfer.Commits[len(transfer.Commits)-1]
	lines := []string{fmt.Sprintf("branch %s of %s at %s", name, host.root, tip)}
	for _, protected := range delivered.Protected {
		lines = append(lines, "its commits change "+protected)
	}
	if err := d.log.ApplyStarted(lines); err != nil {
		return Delivered{}, err
	}
	err = host.addObjects(transfer)
	if err == nil {
		err = host.addBranch(name, tip)
	}
	return delivered, errors.Join(err, d.log.ApplyFinished(lines, nil, err))
}

func planTransfer(ctx context.Context, own, host *gitRepository, from string) (*gitstore.Transfer, error) {
	ref := from
	if from != "HEAD" {
		ref = branchPrefix + from
	}
	tip, found := gitobject.ParseID(from)
	if !found {
		tip, found = own.refs.Resolve(ref)
	}
	if !found {
		return nil, fmt.Errorf("the sandbox has no commit at %q%s", from, ownBranches(own, host))
	}
	transfer, err := gitstore.PlanTransfer(ctx, own.objects, host.objects, tip)
	if err == nil && len(transfer.Commits) == 0 {
		err = fmt.Errorf("%s has no commit that was made in the sandbox%s", from, ownBranches(own, host))
	}
	return transfer, err
}

// ownBranches ends an error with the branches that have commits to deliver.
func ownBranches(own, host *gitRepository) string {
	var names []string
	for _, ref := range own.refs.List(branchPrefix) {
		if !host.objects.Has(ref.ID) {
			names = append(names, fmt.Sprintf("%q", strings.TrimPrefix(ref.Name, branchPrefix)))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "; name " + alternatives(names) + " after the new branch"
}

func (d desk) describeTransfer(transfer *gitstore.Transfer, root string) (delivered Delivered) {
	for _, id := range transfer.Commits {
		delivered.Commits = append(delivered.Commits, id.String())
	}
	for _, changed := range slices.Sorted(maps.Keys(transfer.Paths)) {
		name := path.Join(root, changed)
		if d.fs.Protected(name) || d.fs.Hidden(name) {
			delivered.Protected = append(delivered.Protected, name)
		}
	}
	return delivered
}
