package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/vars"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/vfs"
)

func (sh *shell) isPhysical(opts flags) bool {
	if letter := opts.last("LP"); letter != 0 {
		return letter == 'P'
	}
	return sh.opts[option.Physical]
}

func builtinPwd(sh *shell, args []string) int {
	opts, _, ok := sh.parseOptions(args, "LP")
	if !ok {
		return 2
	}
	dir := sh.dir
	if sh.isPhysical(opts) {
		dir = sh.proc.Dir()
		if _, err := sh.proc.Stat(dir); err != nil {
			return sh.failf(1, "error retrieving current directory: %s", errno.Text(err))
		}
	}
	sh.print(dir + "\n")
	return 0
}

func builtinCd(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "LPe")
	if !ok {
		return 2
	}
	if len(args) > 1 {
		return sh.failf(1, "too many arguments")
	}
	if len(args) == 1 && args[0] != "-" {
		return sh.cd(args[0], sh.isPhysical(opts))
	}
	variable := "HOME"
	if len(args) == 1 {
		variable = "OLDPWD"
	}
	dir, ok := sh.lookup(variable).Scalar()
	if !ok {
		return sh.failf(1, "%s not set", variable)
	}
	status := sh.cd(dir, sh.isPhysical(opts))
	if status == 0 && len(args) == 1 {
		sh.print(dir + "\n")
	}
	return status
}

// cd changes directory, with CDPATH and cdable_vars.
func (sh *shell) cd(dir string, physical bool) int {
	first, _, _ := strings.Cut(dir, "/")
	if search := sh.value("CDPATH"); search != "" && first != "" && first != "." && first != ".." {
		for base := range strings.SplitSeq(search, ":") {
			sh.poll()
			if sh.chdir(path.Join(base, ".")+"/"+dir, physical) == nil {
				if base != "" {
					sh.print(sh.dir + "\n")
				}
				return 0
			}
		}
	}
	err := sh.chdir(dir, physical)
	if err == nil {
		return statusOf(!sh.lookup("PWD").Has(vars.ReadOnly) && !sh.lookup("OLDPWD").Has(vars.ReadOnly))
	}
	if target := sh.value(dir); sh.opts[option.CdableVars] && target != "" && sh.chdir(target, physical) == nil {
		sh.print(target + "\n")
		return 0
	}
	return sh.failf(1, "%s: %s", dir, errno.Text(err))
}

func (sh *shell) chdir(dir string, physical bool) error {
	if dir == "" {
		dir = "."
	}
	logical, ok := sh.logicalPath(dir)
	if physical || !ok || vfs.IsWindowsPath(dir) || sh.proc.Chdir(logical) != nil {
		if err := sh.proc.Chdir(dir); err != nil {
			return err
		}
		logical = sh.proc.Dir()
	}
	if !physical && keepsTwoSlashes(dir, sh.dir) {
		logical = "/" + logical
	}
	sh.set("OLDPWD", sh.value("PWD"))
	sh.dir = strings.Clone(logical)
	sh.set("PWD", logical)
	return nil
}

// keepsTwoSlashes reports whether dir, seen from base, starts with exactly two, which POSIX sets apart.
func keepsTwoSlashes(dir, base string) bool {
	if !path.IsAbs(dir) {
		dir = base
	}
	return strings.HasPrefix(dir, "//") && !strings.HasPrefix(dir, "///")
}

// logicalPath resolves .. without regard to links, if what precedes each is a directory.
func (sh *shell) logicalPath(dir string) (string, bool) {
	result := sh.dir
	if path.IsAbs(dir) {
		result = "/"
	}
	const longest = 4096
	for name := range strings.SplitSeq(dir, "/") {
		if len(result) > longest || (name == ".." && result != sh.dir && !sh.tester().Unary('d', result)) {
			return "", false
		}
		sh.poll()
		result = path.Join(result, name)
	}
	return result, true
}

// directories returns the stack of pushd, starting with the working directory.
func (sh *shell) directories() []string {
	all := append(slices.Clone(sh.dirStack), sh.dir)
	slices.Reverse(all)
	return all
}

// setDirectories replaces all of the stack but the working directory.
func (sh *shell) setDirectories(rest []string) {
	cost := 0
	for _, dir := range rest {
		cost += len(dir) + fieldBytes
	}
	for _, dir := range sh.dirStack {
		cost -= len(dir) + fieldBytes
	}
	sh.memory.Keep(cost)
	sh.dirStack = slices.Clone(rest)
	slices.Reverse(sh.dirStack)
}

// stackIndex reads N, +N or -N as a place in a stack of n, which may be outside it.
func stackIndex(arg string, n int) (int, bool) {
	i, err := strconv.Atoi(arg)
	if strings.HasPrefix(arg, "-") {
		i += n - 1
	}
	return i, err == nil
}

func (sh *shell) abbreviate(dir string) string {
	home := sh.value("HOME")
	if rest, ok := strings.CutPrefix(dir, home); ok && len(home) > 1 && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return dir
}

// A stackCall is the arguments of pushd, popd or dirs.
type stackCall struct {
	letters  string
	index    int // -1 if absent
	operands []string
}

func (sh *shell) parseStackCall(args []string, letters string) (call stackCall, status int) {
	call.index = -1
	size := len(sh.dirStack) + 1
	for i, arg := range args {
		index, numeric := stackIndex(arg, size)
		switch {
		case arg == "--":
			call.operands = args[i+1:]
			return call, 0
		case len(arg) < 2 || (arg[0] != '-' && arg[0] != '+'):
			call.operands = args[i:]
			return call, 0
		case len(arg) == 2 && arg[0] == '-' && strings.Contains(letters, arg[1:]):
			call.letters += arg[1:]
		case !numeric:
			sh.failf(2, "%s: invalid number", arg)
			return call, sh.usage()
		case size == 1 && index != 0:
			return call, sh.failf(1, "directory stack empty")
		case index < 0 || index >= size:
			return call, sh.failf(1, "%s: directory stack index out of range", arg)
		default:
			call.index = index
		}
	}
	return call, 0
}

func builtinDirs(sh *shell, args []string) int {
	call, status := sh.parseStackCall(args, "clpv")
	switch {
	case status != 0:
		return status
	case len(call.operands) > 0:
		sh.failf(2, "%s: invalid option", call.operands[0])
		return sh.usage()
	case strings.Contains(call.letters, "c"):
		sh.setDirectories(nil)
		return 0
	}
	var shown []string
	for i, dir := range sh.directories() {
		if !strings.Contains(call.letters, "l") {
			dir = sh.abbreviate(dir)
		}
		if number := strconv.Itoa(i); strings.Contains(call.letters, "v") {
			dir = " "[min(len(number)-1, 1):] + number + "  " + dir
		}
		if call.index < 0 || call.index == i {
			shown = append(shown, dir)
		}
	}
	separator := " "
	if strings.ContainsAny(call.letters, "pv") {
		separator = "\n"
	}
	sh.print(sh.join(shown, separator) + "\n")
	return 0
}

func builtinPushd(sh *shell, args []string) int {
	call, status := sh.parseStackCall(args, "n")
	stack, stay := sh.directories(), call.letters != ""
	switch {
	case status != 0:
		return status
	case len(call.operands) > 1:
		return sh.failf(1, "too many arguments")
	case call.index >= 0:
		stack = slices.Concat(stack[call.index:], stack[:call.index])
	case len(call.operands) == 1 && stay:
		stack = slices.Insert(stack, 1, strings.Clone(call.operands[0]))
	case len(call.operands) == 1:
		stack = slices.Insert(stack, 0, call.operands[0])
	case len(stack) == 1:
		return sh.failf(1, "no other directory")
	case stay:
		return 0
	default:
		stack[0], stack[1] = stack[1], stack[0]
	}
	return sh.adoptStack(stack, stay)
}

func builtinPopd(sh *shell, args []string) int {
	call, status := sh.parseStackCall(args, "n")
	stack := sh.directories()
	switch {
	case status != 0:
		return status
	case len(call.operands) > 0:
		sh.failf(2, "%s: invalid argument", call.operands[0])
		return sh.usage()
	case len(stack) == 1:
		return sh.failf(1, "directory stack empty")
	}
	index := max(call.index, len(call.letters[:min(len(call.letters), 1)]))
	return sh.adoptStack(slices.Delete(stack, index, index+1), index > 0)
}

func (sh *shell) adoptStack(stack []string, stay bool) int {
	if !stay && builtinCd(sh, []string{"--", stack[0]}) != 0 {
		return 1
	}
	sh.setDirectories(stack[1:])
	return builtinDirs(sh, nil)
}
