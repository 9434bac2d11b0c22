package git

import (
	"github.com/leash/leash/tools/internal/commands/git/internal/apply"
	"github.com/leash/leash/tools/internal/commands/git/internal/archive"
	"github.com/leash/leash/tools/internal/commands/git/internal/blame"
	"github.com/leash/leash/tools/internal/commands/git/internal/checkout"
	"github.com/leash/leash/tools/internal/commands/git/internal/commit"
	"github.com/leash/leash/tools/internal/commands/git/internal/files"
	"github.com/leash/leash/tools/internal/commands/git/internal/grep"
	"github.com/leash/leash/tools/internal/commands/git/internal/history"
	"github.com/leash/leash/tools/internal/commands/git/internal/lookup"
	"github.com/leash/leash/tools/internal/commands/git/internal/naming"
	"github.com/leash/leash/tools/internal/commands/git/internal/refs"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/setup"
	"github.com/leash/leash/tools/internal/commands/git/internal/stage"
	"github.com/leash/leash/tools/internal/commands/git/internal/stash"
	"github.com/leash/leash/tools/internal/commands/git/internal/status"
)

// need is what a subcommand cannot do without.
type need uint8

const (
	nothing need = iota
	repository
	workTree
)

type command struct {
	run   func(r *repo.Repo, args []string)
	needs need
}

var commands = map[string]command{
	"add":              {stage.Add, workTree},
	"annotate":         {blame.Annotate, repository},
	"apply":            {apply.Main, nothing},
	"archive":          {archive.Main, repository},
	"blame":            {blame.Main, repository},
	"branch":           {refs.Branch, repository},
	"cat-file":         {lookup.CatFile, repository},
	"check-attr":       {files.CheckAttr, repository},
	"check-ignore":     {files.CheckIgnore, workTree},
	"check-ref-format": {refs.CheckRefFormat, nothing},
	"checkout":         {checkout.Main, workTree},
	"cherry":           {history.Cherry, repository},
	"clean":            {stage.Clean, workTree},
	"commit":           {commit.Main, workTree},
	"commit-tree":      {commit.Tree, repository},
	"config":           {setup.Config, nothing},
	"count-objects":    {lookup.CountObjects, repository},
	"describe":         {naming.Describe, repository},
	"diff":             {history.Diff, nothing},
	"diff-files":       {history.DiffFiles, workTree},
	"diff-index":       {history.DiffIndex, repository},
	"diff-tree":        {history.DiffTree, repository},
	"for-each-ref":     {lookup.ForEachRef, repository},
	"format-patch":     {history.FormatPatch, repository},
	"grep":             {grep.Main, nothing},
	"hash-object":      {commit.HashObject, nothing},
	"init":             {setup.Init, nothing},
	"log":              {history.Log, repository},
	"ls-files":         {files.LsFiles, repository},
	"ls-tree":          {lookup.LsTree, repository},
	"merge-base":       {lookup.MergeBase, repository},
	"mv":               {stage.Move, workTree},
	"name-rev":         {naming.NameRev, repository},
	"read-tree":        {checkout.ReadTree, repository},
	"reflog":           {history.Reflog, repository},
	"remote":           {setup.Remote, repository},
	"reset":            {checkout.Reset, workTree},
	"restore":          {checkout.Restore, workTree},
	"rev-list":         {history.RevList, repository},
	"rev-parse":        {lookup.RevParse, nothing},
	"rm":               {stage.Remove, workTree},
	"shortlog":         {history.Shortlog, repository},
	"show":             {history.Show, repository},
	"show-ref":         {lookup.ShowRef, repository},
	"stage":            {stage.Add, workTree},
	"stash":            {stash.Main, workTree},
	"status":           {status.Main, workTree},
	"submodule":        {lookup.Submodule, workTree},
	"switch":           {checkout.Switch, workTree},
	"symbolic-ref":     {refs.SymbolicRef, repository},
	"tag":              {refs.Tag, repository},
	"update-index":     {stage.UpdateIndex, workTree},
	"update-ref":       {refs.UpdateRef, repository},
	"whatchanged":      {history.WhatChanged, repository},
	"worktree":         {lookup.Worktree, repository},
	"write-tree":       {commit.WriteTree, repository},
}

// absent lists commands of the real git, so that they are not taken for mistakes.
const absent = `am bisect bundle checkout-index cherry-pick clone column commit-graph credential difftool fast-export
	fast-import fetch filter-branch fsck gc gui interpret-trailers lfs ls-remote maintenance merge merge-file merge-tree
	mergetool mktag mktree notes pack-objects pack-refs patch-id prune pull push range-diff rebase repack replace request-pull rerere
	revert send-email show-branch sparse-checkout var verify-commit verify-pack verify-tag`
