package shell

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/internal/errno"
)

// redirections remembers what a command's redirections replaced.
type redirections struct {
	files           []savedFile
	stdinRedirected bool
	forChild        bool
}

type savedFile struct {
	fd   int
	file *proc.File
}

// forget makes the redirections last.
func (r *redirections) forget() {
	for _, saved := range r.files {
		saved.file.Release()
	}
	r.files = nil
}

func (sh *shell) restore(r *redirections) {
	if sh.dying != 0 && !r.forChild {
		r.forget() // they stand for the EXIT trap
	}
	for _, saved := range slices.Backward(r.files) {
		sh.proc.SetFile(saved.fd, saved.file)
	}
	sh.stdinRedirected = r.stdinRedirected
}

// replace puts f at a descriptor that is in range.
func (sh *shell) replace(fd int, f *proc.File, saved *redirections) {
	old, _ := sh.proc.SwapFile(fd, f)
	saved.files = append(saved.files, savedFile{fd, old})
}

// A refusal is the status of something that the gate has refused and reported.
type refusal int

func (refusal) Error() string { return "refused" }

func fileError(name string, err error) error { return fmt.Errorf("%s: %s", name, errno.Text(err)) }

// redirect applies redirections. If one fails it says why and sets the status.
func (sh *shell) redirect(list []*parse.Redirect, saved *redirections) bool {
	for _, r := range list {
		err := sh.redirectOne(r, saved)
		if err == nil {
			continue
		}
		sh.poll()
		if status, ok := errors.AsType[refusal](err); ok {
			sh.status = int(status)
		} else {
			sh.errorf("%v", err)
			sh.status = 1
		}
		return false
	}
	return true
}

// redirectForChild is redirect for a program or a subshell. Bash expands their
// redirections after it forks, so no assignment or error there affects the shell.
func (sh *shell) redirectForChild(list []*parse.Redirect, saved *redirections) (ok bool) {
	saved.forChild = true
	if !slices.ContainsFunc(list, func(r *parse.Redirect) bool { return r.Body != nil || !r.Target.Plain }) {
		return sh.redirect(list, saved)
	}
	own := sh.vars
	sh.vars = own.Fork()
	sh.vars.SetMeter(sh.memory.Charge)
	defer func() {
		sh.vars.Release()
		sh.vars = own
	}()
	sh.contain(func() { ok = sh.redirect(list, saved) })
	sh.poll()
	return ok
}

func (sh *shell) redirectOne(r *parse.Redirect, saved *redirections) error {
	if r.FD >= int(sh.proc.Limits.OpenFiles.Soft) {
		return fileError(strconv.Itoa(r.FD), errno.EBADF)
	}
	if r.Body != nil || r.Op == "<<<" {
		f, err := sh.proc.Input(sh.documentText(r))
		if err != nil {
			return err
		}
		return sh.install(r, f, saved)
	}
	target, err := sh.redirectTarget(r)
	if err != nil {
		return err
	}
	op := r.Op
	if op == ">&" || op == "<&" {
		if number := strings.TrimSuffix(target, "-"); target == "-" || isNumber(number) {
			return sh.duplicate(r, number, number != target, saved)
		}
		if op == "<&" || r.Descriptor() != 1 || r.Var != "" || strings.HasSuffix(r.Target.Text, "-") {
			return fmt.Errorf("%s: ambiguous redirect", target)
		}
		op = "&>"
	}
	f, err := sh.openTarget(target, op)
	if err != nil {
		return err
	}
	if op[0] == '&' {
		sh.replace(2, f.Retain(), saved)
	}
	return sh.install(r, f, saved)
}

func (sh *shell) documentText(r *parse.Redirect) string {
	if r.Body != nil {
		e := expander{sh: sh, tilde: tildeForbidden, document: true}
		return e.text(r.Body)
	}
	text := sh.text(r.Target)
	sh.memory.Hold(len(text))
	return text + "\n"
}

func (sh *shell) redirectTarget(r *parse.Redirect) (string, error) {
	if sh.opts[option.Posix] {
		return sh.text(r.Target), nil
	}
	fields := sh.fields([]*parse.Word{r.Target})
	if len(fields) != 1 {
		return "", fmt.Errorf("%s: ambiguous redirect", r.Target.Text)
	}
	return fields[0], nil
}

func (sh *shell) openTarget(target, op string) (*proc.File, error) {
	flag := proc.WriteOnly | proc.Create | proc.Truncate
	switch op {
	case "<":
		flag = proc.ReadOnly
	case "<>":
		flag = proc.ReadWrite | proc.Create
	case ">>", "&>>":
		flag = proc.WriteOnly | proc.Create | proc.Append
	}
	if op != "<" {
		if status := sh.proc.Gate().ScreenRedirect(sh.proc, target); status != 0 {
			return nil, refusal(status)
		}
	}
	if strings.HasPrefix(target, "/dev/tcp/") || strings.HasPrefix(target, "/dev/udp/") {
		return nil, fmt.Errorf("%s: this sandbox has no network", target)
	}
	if sh.opts[option.NoClobber] && (op == ">" || op == "&>") {
		info, err := sh.proc.Stat(target)
		if err == nil && info.Mode.IsRegular() {
			return nil, fmt.Errorf("%s: cannot overwrite existing file", target)
		}
		if err != nil {
			flag |= proc.Exclusive
		}
	}
	f, err := sh.proc.Open(target, flag, 0o666)
	if err != nil {
		return nil, fileError(target, err)
	}
	return f, nil
}

// install puts f where r says, taking over the reference to it.
func (sh *shell) install(r *parse.Redirect, f *proc.File, saved *redirections) error {
	if r.Var == "" {
		sh.replace(r.Descriptor(), f, saved)
		return nil
	}
	fd, err := sh.proc.FreeFD(10)
	if err != nil {
		f.Release()
		return fileError(r.Var, err)
	}
	if sh.opts[option.VarRedirClose] {
		sh.replace(fd, f, saved)
	} else {
		sh.proc.SetFile(fd, f)
	}
	if !sh.set(r.Var, strconv.Itoa(fd)) {
		sh.proc.SetFile(fd, nil)
		return fmt.Errorf("%s: cannot assign fd to variable", r.Var)
	}
	return nil
}

// duplicate handles >&N, >&N- and, where number is empty, >&-.
func (sh *shell) duplicate(r *parse.Redirect, number string, closing bool, saved *redirections) error {
	if number == "" {
		fd := r.Descriptor()
		if r.Var != "" {
			target, err := sh.reference(r.Var)
			if err == nil {
				fd, err = strconv.Atoi(sh.subject(target, false).text)
			}
			if err != nil || fd < 0 || fd >= proc.MaxFiles {
				return fmt.Errorf("%s: ambiguous redirect", r.Var)
			}
		}
		sh.replace(fd, nil, saved)
		return nil
	}
	from, err := strconv.Atoi(number)
	if err == nil && from == r.Descriptor() && r.Var == "" {
		return nil
	}
	if err != nil || sh.proc.File(from) == nil {
		return fileError(strings.TrimSuffix(r.Target.Text, "-"), errno.EBADF)
	}
	// Bash moves a descriptor back only if its new place was taken before.
	undo := saved.forChild || (r.Var == "" && sh.proc.File(r.Descriptor()) != nil)
	err = sh.install(r, sh.proc.File(from).Retain(), saved)
	switch {
	case err != nil || !closing:
	case undo:
		sh.replace(from, nil, saved)
	default:
		sh.proc.SetFile(from, nil)
	}
	return err
}
