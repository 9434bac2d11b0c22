package shell

import (
	"io/fs"
	"strconv"
	"strings"
)

func builtinUmask(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "pS")
	if !ok {
		return 2
	}
	if len(args) > 0 {
		if status := sh.setUmask(args[0]); status != 0 || !opts.has('S') {
			return status
		}
	} else if opts.has('p') && opts.has('S') {
		sh.print("umask -S ")
	} else if opts.has('p') {
		sh.print("umask ")
	}
	if !opts.has('S') {
		sh.printf("%04o\n", uint32(sh.proc.Umask))
		return 0
	}
	allowed := (fs.ModePerm &^ sh.proc.Umask).String()
	sh.print(strings.ReplaceAll("u="+allowed[1:4]+",g="+allowed[4:7]+",o="+allowed[7:]+"\n", "-", ""))
	return 0
}

var umaskLetters = map[rune]fs.FileMode{'u': 0o700, 'g': 0o070, 'o': 0o007, 'a': 0o777, 'r': 0o444, 'w': 0o222, 'x': 0o111}

func (sh *shell) setUmask(mode string) int {
	if mode != "" && isNumber(mode[:1]) {
		n, err := strconv.ParseUint(mode, 8, 12)
		if err != nil {
			return sh.failf(1, "%s: octal number out of range", mode)
		}
		sh.proc.Umask = fs.FileMode(n) & fs.ModePerm
		return 0
	}
	bits := func(letters string) (mask fs.FileMode) {
		for _, letter := range letters {
			mask |= umaskLetters[letter]
		}
		return mask
	}
	allowed := fs.ModePerm &^ sh.proc.Umask
	for clause := range strings.SplitSeq(mode, ",") {
		rest := strings.TrimLeft(clause, "ugoa")
		if rest == "" || !strings.Contains("+-=", rest[:1]) {
			return sh.failf(1, "`%.1s': invalid symbolic mode operator", rest)
		}
		if bad := strings.TrimLeft(rest[1:], "rwx"); bad != "" {
			return sh.failf(1, "`%.1s': invalid symbolic mode character", bad)
		}
		who := bits(clause[:len(clause)-len(rest)])
		if who == 0 {
			who = fs.ModePerm
		}
		switch what := who & bits(rest[1:]); rest[0] {
		case '+':
			allowed |= what
		case '-':
			allowed &^= what
		default:
			allowed = allowed&^who | what
		}
	}
	sh.proc.Umask = fs.ModePerm &^ allowed
	return 0
}

func builtinTimes(sh *shell, args []string) int {
	if _, _, ok := sh.parseOptions(args, ""); !ok {
		return sh.failSpecial(2)
	}
	sh.print("0m0.000s 0m0.000s\n0m0.000s 0m0.000s\n")
	return 0
}
