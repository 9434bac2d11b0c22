// Package option lists the options of set -o and of shopt.
package option

import (
	"slices"
	"strings"
)

// An ID is one option of set -o or of shopt.
type ID uint8

// The options that the shell consults. The others, which matter only at a
// terminal, are numbered after these.
const (
	AllExport ID = iota + 1
	BraceExpand
	ErrExit
	ErrTrace
	FuncTrace
	HashAll
	HistExpand
	History
	Keyword
	Monitor
	NoClobber
	NoExec
	NoGlob
	NoUnset
	OneCmd
	Physical
	PipeFail
	Posix
	Privileged
	Verbose
	XTrace
	AssocExpandOnce
	CdableVars
	CheckHash
	DotGlob
	ExecFail
	ExpandAliases
	ExtDebug
	ExtGlob
	FailGlob
	GlobSkipDots
	GlobStar
	InheritErrExit
	LastPipe
	LocalvarInherit
	LocalvarUnset
	LoginShell
	NoCaseGlob
	NoCaseMatch
	NullGlob
	PatsubReplacement
	ShiftVerbose
	SourcePath
	VarRedirClose
	XpgEcho
	firstInert
	maxOptions = 96
)

// A Set says which options are on.
type Set [maxOptions]bool

// Info describes an option.
type Info struct {
	Name   string
	ID     ID
	letter byte
	on     bool // by default
	Fixed  bool // changing it would change behaviour that this shell lacks
}

// OfSet lists the options of set -o.
var OfSet = []Info{
	{Name: "allexport", ID: AllExport, letter: 'a'},
	{Name: "braceexpand", ID: BraceExpand, letter: 'B', on: true},
	{Name: "emacs"},
	{Name: "errexit", ID: ErrExit, letter: 'e'},
	{Name: "errtrace", ID: ErrTrace, letter: 'E'},
	{Name: "functrace", ID: FuncTrace, letter: 'T'},
	{Name: "hashall", ID: HashAll, letter: 'h', on: true},
	{Name: "histexpand", ID: HistExpand, letter: 'H'},
	{Name: "history", ID: History},
	{Name: "ignoreeof"},
	{Name: "interactive-comments", on: true},
	{Name: "keyword", ID: Keyword, letter: 'k'},
	{Name: "monitor", ID: Monitor, letter: 'm'},
	{Name: "noclobber", ID: NoClobber, letter: 'C'},
	{Name: "noexec", ID: NoExec, letter: 'n'},
	{Name: "noglob", ID: NoGlob, letter: 'f'},
	{Name: "nolog"},
	{Name: "notify", letter: 'b'},
	{Name: "nounset", ID: NoUnset, letter: 'u'},
	{Name: "onecmd", ID: OneCmd, letter: 't'},
	{Name: "physical", ID: Physical, letter: 'P'},
	{Name: "pipefail", ID: PipeFail},
	{Name: "posix", ID: Posix},
	{Name: "privileged", ID: Privileged, letter: 'p'},
	{Name: "verbose", ID: Verbose, letter: 'v'},
	{Name: "vi"},
	{Name: "xtrace", ID: XTrace, letter: 'x'},
}

// OfShopt lists the options of shopt.
var OfShopt = []Info{
	{Name: "autocd"},
	{Name: "assoc_expand_once", ID: AssocExpandOnce},
	{Name: "cdable_vars", ID: CdableVars},
	{Name: "cdspell"}, {Name: "checkhash", ID: CheckHash}, {Name: "checkjobs"},
	{Name: "checkwinsize", on: true}, {Name: "cmdhist", on: true},
	{Name: "compat31", Fixed: true}, {Name: "compat32", Fixed: true}, {Name: "compat40", Fixed: true},
	{Name: "compat41", Fixed: true}, {Name: "compat42", Fixed: true}, {Name: "compat43", Fixed: true},
	{Name: "compat44", Fixed: true},
	{Name: "complete_fullquote", on: true}, {Name: "direxpand"}, {Name: "dirspell"},
	{Name: "dotglob", ID: DotGlob},
	{Name: "execfail", ID: ExecFail},
	{Name: "expand_aliases", ID: ExpandAliases},
	{Name: "extdebug", ID: ExtDebug},
	{Name: "extglob", ID: ExtGlob},
	{Name: "extquote", on: true, Fixed: true},
	{Name: "failglob", ID: FailGlob},
	{Name: "force_fignore", on: true}, {Name: "globasciiranges", on: true},
	{Name: "globskipdots", ID: GlobSkipDots, on: true},
	{Name: "globstar", ID: GlobStar},
	{Name: "gnu_errfmt", Fixed: true}, {Name: "histappend"}, {Name: "histreedit"}, {Name: "histverify"},
	{Name: "hostcomplete", on: true}, {Name: "huponexit"},
	{Name: "inherit_errexit", ID: InheritErrExit},
	{Name: "interactive_comments", on: true},
	{Name: "lastpipe", ID: LastPipe},
	{Name: "lithist"},
	{Name: "localvar_inherit", ID: LocalvarInherit},
	{Name: "localvar_unset", ID: LocalvarUnset},
	{Name: "login_shell", ID: LoginShell, Fixed: true}, {Name: "mailwarn"}, {Name: "no_empty_cmd_completion"},
	{Name: "nocaseglob", ID: NoCaseGlob},
	{Name: "nocasematch", ID: NoCaseMatch},
	{Name: "noexpand_translation"},
	{Name: "nullglob", ID: NullGlob},
	{Name: "patsub_replacement", ID: PatsubReplacement, on: true},
	{Name: "progcomp", on: true}, {Name: "progcomp_alias"}, {Name: "promptvars", on: true, Fixed: true},
	{Name: "restricted_shell", Fixed: true},
	{Name: "shift_verbose", ID: ShiftVerbose},
	{Name: "sourcepath", ID: SourcePath, on: true},
	{Name: "varredir_close", ID: VarRedirClose},
	{Name: "xpg_echo", ID: XpgEcho},
}

// Defaults is how a shell starts.
var Defaults = numberOptions()

func numberOptions() (defaults Set) {
	next := firstInert
	for _, table := range [][]Info{OfSet, OfShopt} {
		for i := range table {
			if table[i].ID == 0 {
				table[i].ID = next
				next++
			}
			defaults[table[i].ID] = table[i].on
		}
	}
	return defaults
}

// Find returns the option of that name in a table, or nil.
func Find(table []Info, name string) *Info {
	if i := slices.IndexFunc(table, func(o Info) bool { return o.Name == name }); i >= 0 {
		return &table[i]
	}
	return nil
}

// FindLetter returns the option of set that has a letter, or nil.
func FindLetter(letter byte) *Info {
	if i := slices.IndexFunc(OfSet, func(o Info) bool { return o.letter == letter }); i >= 0 {
		return &OfSet[i]
	}
	return nil
}

// Switch turns an option on or off, together with those that follow it.
func (s *Set) Switch(o *Info, on bool) {
	changed := s[o.ID] != on
	s[o.ID] = on
	switch {
	case o.ID == Posix && changed:
		s[ExpandAliases], s[ShiftVerbose] = on, on
		s[InheritErrExit] = s[InheritErrExit] || on
	case o.ID == ExtDebug:
		s[FuncTrace], s[ErrTrace] = on, on
	case o.Name == "vi" && on:
		s[Find(OfSet, "emacs").ID] = false
	case o.Name == "emacs" && on:
		s[Find(OfSet, "vi").ID] = false
	}
}

// Letters returns the letters of the options that are on, as $- starts.
func (s *Set) Letters(interactive bool) string {
	var letters []byte
	for _, letter := range []byte("abefhikmnptuvxBCEHPT") {
		on := interactive
		if letter != 'i' {
			on = s[FindLetter(letter).ID]
		}
		if on {
			letters = append(letters, letter)
		}
	}
	return string(letters)
}

// Names returns the options of a table that are on, as SHELLOPTS and BASHOPTS list them.
func (s *Set) Names(table []Info) string {
	var names []string
	for _, o := range table {
		if s[o.ID] {
			names = append(names, o.Name)
		}
	}
	return strings.Join(names, ":")
}
