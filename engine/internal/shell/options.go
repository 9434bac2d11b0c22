package shell

import (
	"fmt"
	"slices"
	"strings"
)

// An option is one of set -o or of shopt.
type option uint8

// The options that the shell consults. The others, which matter only at a
// terminal, are numbered after these.
const (
	optAllExport option = iota + 1
	optBraceExpand
	optErrExit
	optErrTrace
	optFuncTrace
	optHashAll
	optHistExpand
	optHistory
	optKeyword
	optMonitor
	optNoClobber
	optNoExec
	optNoGlob
	optNoUnset
	optOneCmd
	optPhysical
	optPipeFail
	optPosix
	optPrivileged
	optVerbose
	optXTrace
	optAssocExpandOnce
	optCdableVars
	optCheckHash
	optDotGlob
	optExecFail
	optExpandAliases
	optExtDebug
	optExtGlob
	optFailGlob
	optGlobSkipDots
	optGlobStar
	optInheritErrExit
	optLastPipe
	optLocalvarInherit
	optLocalvarUnset
	optLoginShell
	optNoCaseGlob
	optNoCaseMatch
	optNullGlob
	optPatsubReplacement
	optShiftVerbose
	optSourcePath
	optVarRedirClose
	optXpgEcho
	firstInertOption
	maxOptions = 96
)

type options [maxOptions]bool

type optionInfo struct {
	name   string
	option option
	letter byte
	on     bool // by default
	fixed  bool // changing it would change behaviour that this shell lacks
}

var setOptions = []optionInfo{
	{name: "allexport", option: optAllExport, letter: 'a'},
	{name: "braceexpand", option: optBraceExpand, letter: 'B', on: true},
	{name: "emacs"},
	{name: "errexit", option: optErrExit, letter: 'e'},
	{name: "errtrace", option: optErrTrace, letter: 'E'},
	{name: "functrace", option: optFuncTrace, letter: 'T'},
	{name: "hashall", option: optHashAll, letter: 'h', on: true},
	{name: "histexpand", option: optHistExpand, letter: 'H'},
	{name: "history", option: optHistory},
	{name: "ignoreeof"},
	{name: "interactive-comments", on: true},
	{name: "keyword", option: optKeyword, letter: 'k'},
	{name: "monitor", option: optMonitor, letter: 'm'},
	{name: "noclobber", option: optNoClobber, letter: 'C'},
	{name: "noexec", option: optNoExec, letter: 'n'},
	{name: "noglob", option: optNoGlob, letter: 'f'},
	{name: "nolog"},
	{name: "notify", letter: 'b'},
	{name: "nounset", option: optNoUnset, letter: 'u'},
	{name: "onecmd", option: optOneCmd, letter: 't'},
	{name: "physical", option: optPhysical, letter: 'P'},
	{name: "pipefail", option: optPipeFail},
	{name: "posix", option: optPosix},
	{name: "privileged", option: optPrivileged, letter: 'p'},
	{name: "verbose", option: optVerbose, letter: 'v'},
	{name: "vi"},
	{name: "xtrace", option: optXTrace, letter: 'x'},
}

var shoptOptions = []optionInfo{
	{name: "autocd"},
	{name: "assoc_expand_once", option: optAssocExpandOnce},
	{name: "cdable_vars", option: optCdableVars},
	{name: "cdspell"}, {name: "checkhash", option: optCheckHash}, {name: "checkjobs"},
	{name: "checkwinsize", on: true}, {name: "cmdhist", on: true},
	{name: "compat31", fixed: true}, {name: "compat32", fixed: true}, {name: "compat40", fixed: true},
	{name: "compat41", fixed: true}, {name: "compat42", fixed: true}, {name: "compat43", fixed: true},
	{name: "compat44", fixed: true},
	{name: "complete_fullquote", on: true}, {name: "direxpand"}, {name: "dirspell"},
	{name: "dotglob", option: optDotGlob},
	{name: "execfail", option: optExecFail},
	{name: "expand_aliases", option: optExpandAliases},
	{name: "extdebug", option: optExtDebug},
	{name: "extglob", option: optExtGlob},
	{name: "extquote", on: true, fixed: true},
	{name: "failglob", option: optFailGlob},
	{name: "force_fignore", on: true}, {name: "globasciiranges", on: true},
	{name: "globskipdots", option: optGlobSkipDots, on: true},
	{name: "globstar", option: optGlobStar},
	{name: "gnu_errfmt", fixed: true}, {name: "histappend"}, {name: "histreedit"}, {name: "histverify"},
	{name: "hostcomplete", on: true}, {name: "huponexit"},
	{name: "inherit_errexit", option: optInheritErrExit},
	{name: "interactive_comments", on: true},
	{name: "lastpipe", option: optLastPipe},
	{name: "lithist"},
	{name: "localvar_inherit", option: optLocalvarInherit},
	{name: "localvar_unset", option: optLocalvarUnset},
	{name: "login_shell", option: optLoginShell, fixed: true}, {name: "mailwarn"}, {name: "no_empty_cmd_completion"},
	{name: "nocaseglob", option: optNoCaseGlob},
	{name: "nocasematch", option: optNoCaseMatch},
	{name: "noexpand_translation"},
	{name: "nullglob", option: optNullGlob},
	{name: "patsub_replacement", option: optPatsubReplacement, on: true},
	{name: "progcomp", on: true}, {name: "progcomp_alias"}, {name: "promptvars", on: true, fixed: true},
	{name: "restricted_shell", fixed: true},
	{name: "shift_verbose", option: optShiftVerbose},
	{name: "sourcepath", option: optSourcePath, on: true},
	{name: "varredir_close", option: optVarRedirClose},
	{name: "xpg_echo", option: optXpgEcho},
}

var defaultOptions = numberOptions()

func numberOptions() (defaults options) {
	next := firstInertOption
	for _, table := range [][]optionInfo{setOptions, shoptOptions} {
		for i := range table {
			if table[i].option == 0 {
				table[i].option = next
				next++
			}
			defaults[table[i].option] = table[i].on
		}
	}
	return defaults
}

func findOption(table []optionInfo, name string) *optionInfo {
	if i := slices.IndexFunc(table, func(o optionInfo) bool { return o.name == name }); i >= 0 {
		return &table[i]
	}
	return nil
}

func findOptionLetter(letter byte) *optionInfo {
	if i := slices.IndexFunc(setOptions, func(o optionInfo) bool { return o.letter == letter }); i >= 0 {
		return &setOptions[i]
	}
	return nil
}

func (sh *shell) setOption(o *optionInfo, on bool) error {
	if o.fixed && on != sh.opts[o.option] {
		return fmt.Errorf("%s: changing this option is not supported in this shell", o.name)
	}
	if on && !sh.interactive && (o.option == optHistory && sh.opts[optHistExpand] || o.option == optHistExpand && sh.opts[optHistory]) {
		return fmt.Errorf("%s: history expansion is not supported in this shell", o.name)
	}
	changed := sh.opts[o.option] != on
	switch sh.opts[o.option] = on; {
	case o.option == optPosix && changed:
		sh.opts[optExpandAliases], sh.opts[optShiftVerbose] = on, on
		sh.opts[optInheritErrExit] = sh.opts[optInheritErrExit] || on
		if !on {
			sh.unsetVariable("POSIXLY_CORRECT")
		} else if !sh.vars.Get("POSIXLY_CORRECT").IsSet() {
			sh.set("POSIXLY_CORRECT", "y")
		}
	case o.option == optExtDebug:
		sh.opts[optFuncTrace], sh.opts[optErrTrace] = on, on
	case o.name == "vi" && on:
		sh.opts[findOption(setOptions, "emacs").option] = false
	case o.name == "emacs" && on:
		sh.opts[findOption(setOptions, "vi").option] = false
	}
	return nil
}

// optionLetters returns $-.
func (sh *shell) optionLetters() string {
	var letters []byte
	for _, letter := range []byte("abefhikmnptuvxBCEHPT") {
		if o := findOptionLetter(letter); o == nil && sh.interactive || o != nil && sh.opts[o.option] {
			letters = append(letters, letter)
		}
	}
	return string(letters) + sh.invocation
}

// enabledOptions returns the value of SHELLOPTS or BASHOPTS.
func (sh *shell) enabledOptions(table []optionInfo) string {
	var names []string
	for _, o := range table {
		if sh.opts[o.option] {
			names = append(names, o.name)
		}
	}
	return strings.Join(names, ":")
}
