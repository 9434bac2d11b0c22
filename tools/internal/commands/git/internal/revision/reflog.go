package revision

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// cutSelector takes a name such as main@{1} apart.
func cutSelector(name string) (base, selector string, found bool) {
	open := strings.LastIndex(name, "@{")
	if open < 0 || !strings.HasSuffix(name, "}") {
		return name, "", false
	}
	return name[:open], name[open+2 : len(name)-1], true
}

// FullName returns the ref that a name means, such as @{upstream} or a short one, or "" if it means none.
func FullName(r *repo.Repo, name string) string {
	base, selector, hasSelector := cutSelector(name)
	selector = strings.ToLower(selector)
	switch {
	case name == "@":
		return r.ExpandRef("HEAD")
	case !hasSelector:
		return r.ExpandRef(name)
	case selector == "u" || selector == "upstream" || selector == "push":
		return upstreamOf(r, base)
	case base == "" && strings.HasPrefix(selector, "-"):
		return r.ExpandRef(PreviousCheckout(r, name))
	}
	return ""
}

func upstreamOf(r *repo.Repo, branch string) string {
	if branch == "" || branch == "HEAD" || branch == "@" {
		branch = r.Branch()
		if branch == "" {
			fail.Fatalf("HEAD does not point to a branch")
		}
	}
	upstream := r.Upstream(branch)
	switch {
	case upstream != "":
	case r.HasRef(repo.Heads + branch):
		fail.Fatalf("no upstream configured for branch '%s'", branch)
	default:
		fail.Fatalf("no such branch: '%s'", branch)
	}
	return r.ExpandRef(upstream)
}

// CheckoutReason begins what the log of HEAD says of a checkout. "OLD to NEW" follows.
const CheckoutReason = "checkout: moving from "

// PreviousCheckout turns - and @{-N} into the branch or commit that was left then. Other names stay as they are.
func PreviousCheckout(r *repo.Repo, name string) string {
	base, selector, _ := cutSelector(name)
	n, _ := strconv.Atoi(selector) // anything else is no earlier checkout
	if name == "-" {
		base, n = "", -1
	}
	if base != "" || n >= 0 {
		return name
	}
	for _, e := range r.Log("HEAD") {
		if move, isCheckout := strings.CutPrefix(e.Reason, CheckoutReason); isCheckout {
			n++
			if n == 0 {
				from, _, _ := strings.Cut(move, " to ")
				return from
			}
		}
	}
	return name
}

func resolveLogged(r *repo.Repo, base, selector string) (gitobject.ID, bool) {
	n, err := strconv.Atoi(selector)
	if n < 0 {
		return gitobject.ParseID(PreviousCheckout(r, base+"@{"+selector+"}"))
	}
	ref := r.Refs.Follow("HEAD")
	if base != "" {
		ref = FullName(r, base)
	}
	entries := r.Log(ref)
	if len(entries) == 0 || selector == "u" || selector == "upstream" {
		return gitobject.ID{}, false
	}
	oldest := entries[len(entries)-1]
	switch {
	case err != nil:
		return valueAt(r, entries, selector), true
	case n < len(entries):
		return entries[n].New, true
	case n > len(entries) || oldest.Old.IsZero():
		fail.Fatalf("log for '%s' only has %d entries", cmp.Or(base, r.Branch(), "HEAD"), len(entries))
	}
	return oldest.Old, true
}

func valueAt(r *repo.Repo, entries []repo.LogEntry, date string) gitobject.ID {
	when := r.Clock.Approximate(date).Unix()
	for _, e := range entries {
		if e.Who.Time <= when {
			return e.New
		}
	}
	oldest := entries[len(entries)-1]
	r.Stderrf("warning: the log does not go back to %s\n", date)
	return cmp.Or(oldest.Old, oldest.New)
}

// Move is an entry in the log of a ref.
type Move struct {
	repo.LogEntry
	Ref    string // as it was named
	Number int
	// Numbered is set if it was asked for by number.
	Numbered bool
}

func movesOf(r *repo.Repo, name string) (moves []Move) {
	base, selector, numbered := cutSelector(name)
	base = cmp.Or(base, r.Refs.Follow("HEAD"))
	first, _ := strconv.Atoi(selector) // without a number, all are shown
	ref := FullName(r, base)
	if !strings.HasPrefix(ref, repo.Heads) && ref != "HEAD" && !numbered {
		base = ref
	}
	for i, e := range r.Log(ref) {
		if i >= first && r.Has(e.New) {
			moves = append(moves, Move{e, base, i, numbered})
		}
	}
	return moves
}

// interleave joins two logs, each of which keeps its order, with the newer move first.
func interleave(a, b []Move) (moves []Move) {
	for len(a) > 0 && len(b) > 0 {
		if b[0].Who.Time > a[0].Who.Time {
			moves, b = append(moves, b[0]), b[1:]
		} else {
			moves, a = append(moves, a[0]), a[1:]
		}
	}
	return slices.Concat(moves, a, b)
}
