package shell

import (
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
)

func isDeclaration(name string) bool {
	switch name {
	case "declare", "typeset", "local", "export", "readonly", "alias":
		return true
	}
	return false
}

func (sh *shell) simple(cmd *parse.Command, c *parse.Simple, last bool) {
	if !sh.announce(cmd) {
		return
	}
	if sh.opts[option.Keyword] {
		c = hoistAssignments(c)
	}
	sh.substituted, sh.deferred = false, nil
	var args []string
	if len(c.Words) > 0 && c.Words[0].Text == "unset" && !sh.opts[option.AssocExpandOnce] {
		args = sh.unsetFields(c.Words)
	} else if len(c.Words) > 0 {
		args = sh.appendFields(make([]string, 0, len(c.Words)), c.Words, isDeclaration(c.Words[0].Text))
	}
	switch {
	case len(args) == 0:
		sh.assignOnly(cmd, c)
		return
	case len(c.Assigns) == 0 && len(cmd.Redirects) == 0:
		sh.traceCommand(args)
		sh.status = sh.call(args, last)
	default:
		sh.callWithSetting(cmd, c, args, last)
	}
	sh.lastArg = args[len(args)-1]
	if sh.deferred[sh.lastArg] != nil {
		sh.lastArg = sh.deferred[sh.lastArg].Name
	}
}

// unsetFields expands the words of unset, so that the key in an unquoted
// name[$key] is not expanded a second time.
func (sh *shell) unsetFields(words []*parse.Word) (args []string) {
	for i, w := range words {
		if name, _, ok := splitReference(w.Text); ok && w.Braces == nil && sh.lookup(name).Has(vars.Assoc) {
			e := expander{sh: sh, tilde: tildeForbidden, arithmetic: true, reference: true}
			args = append(args, e.text(w))
		} else {
			args = sh.appendFields(args, words[i:i+1], false)
		}
	}
	return args
}

// hoistAssignments applies set -k.
func hoistAssignments(c *parse.Simple) *parse.Simple {
	hoisted := &parse.Simple{Assigns: slices.Clone(c.Assigns)}
	for _, w := range c.Words {
		if w.Assign != nil {
			hoisted.Assigns = append(hoisted.Assigns, w)
		} else {
			hoisted.Words = append(hoisted.Words, w)
		}
	}
	return hoisted
}

func (sh *shell) assignOnly(cmd *parse.Command, c *parse.Simple) {
	for _, w := range c.Assigns {
		sh.runAssignment(w)
	}
	sh.lastArg = ""
	if len(cmd.Redirects) > 0 {
		saved := redirections{stdinRedirected: sh.stdinRedirected}
		defer sh.restore(&saved)
		if !sh.redirect(cmd.Redirects, &saved) {
			return
		}
	}
	if !sh.substituted {
		sh.status = 0
	}
}

// callWithSetting runs a command that has assignments or redirections of its own.
func (sh *shell) callWithSetting(cmd *parse.Command, c *parse.Simple, args []string, last bool) {
	bindings := sh.expandBindings(c.Assigns)
	sh.traceCommand(args)
	special := sh.opts[option.Posix] && builtins[args[0]].special
	saved := redirections{stdinRedirected: sh.stdinRedirected}
	defer sh.restore(&saved)
	redirect := sh.redirect
	if _, isBuiltin := sh.findBuiltin(args[0]); !isBuiltin && sh.functions.entries[args[0]] == nil {
		redirect = sh.redirectForChild
	}
	if !redirect(cmd.Redirects, &saved) {
		if special {
			sh.exit(1)
		}
		return
	}
	if len(bindings) > 0 {
		sh.vars.Push()
		defer sh.unbind(bindings, special)
		for _, b := range bindings {
			sh.bind(b)
		}
		sh.boundForCall = sh.functions.entries[args[0]] != nil
	}
	sh.keepRedirects = false
	if last && sh.traps == nil {
		saved.forget() // or the command would keep its pipes open after it closed them
	}
	sh.status = sh.call(args, last)
	if sh.keepRedirects && (args[0] == "exec" || args[0] == "command") {
		saved.forget()
	}
}

// unbind ends a command's own assignments. Those that it exported or made
// read-only last, and in POSIX mode all of a special builtin's.
func (sh *shell) unbind(bindings []binding, all bool) {
	type survivor struct {
		binding
		attr vars.Attr
	}
	var survivors []survivor
	for _, b := range bindings {
		if v := sh.vars.At(b.name, sh.vars.Depth()); (v != nil && all) || v.Has(vars.Lasting) {
			b.value, _ = v.Scalar()
			survivors = append(survivors, survivor{b, v.Attr &^ (vars.Array | vars.Temporary)})
		}
	}
	sh.vars.Pop()
	sh.boundForCall = false
	for _, b := range bindings {
		sh.changed(b.name)
	}
	for _, s := range survivors {
		if sh.check(sh.assign(named(s.name), s.value, false)) {
			sh.vars.Edit(s.name).Attr |= s.attr
		}
	}
}

// call runs a function, a builtin or a program.
func (sh *shell) call(args []string, last bool) int {
	f := sh.functions.entries[args[0]]
	if f == nil || (sh.opts[option.Posix] && builtins[args[0]].special) {
		return sh.callCommand(args, last)
	}
	if status := sh.proc.Gate().Screen(sh.proc, args); status != 0 {
		return status
	}
	return sh.callFunction(f, args)
}

// callCommand runs a builtin or a program.
func (sh *shell) callCommand(args []string, last bool) int {
	if b, ok := sh.findBuiltin(args[0]); ok {
		return sh.callBuiltin(b, args)
	}
	file := sh.findProgram(args[0])
	if entry := sh.hashed.entries[args[0]]; file != "" && sh.opts[option.HashAll] && !last && !strings.Contains(args[0], "/") {
		sh.hashAs(args[0], hashEntry{file, entry.hits + 1})
	}
	if handler := sh.functions.entries["command_not_found_handle"]; handler != nil && file == "" && sh.value("PATH") != "" && !strings.Contains(args[0], "/") {
		return sh.await(sh.spawn(nil, func(sub *shell) {
			delete(sub.functions.edit(sub), "command_not_found_handle")
			sub.status = sub.callFunction(handler, append([]string{"command_not_found_handle"}, args...))
		}))
	}
	return sh.runProgram(args, file, last)
}

// runProgram runs a command that was found as file, or else has the gate say why it was not.
func (sh *shell) runProgram(args []string, file string, last bool) int {
	cmd := proc.Command{Args: args, Env: append(sh.environment(), "_="+file), Origin: sh.position()}
	switch name := args[0]; {
	case file == "/usr/bin/"+name: // the log and the messages read best with the name as it was typed
		cmd.Lookup = &proc.Lookup{File: file}
	case file != "" || strings.Contains(name, "/"):
		cmd.Path = file
	case !sh.lookup("PATH").IsSet():
		cmd.Path = "./" + name
	default:
		failure := sh.proc.FindProgram(name, sh.value("PATH"))
		if failure.Err == nil { // EXECIGNORE hides it
			sh.errorf("%s: command not found", name)
			return proc.StatusNotFound
		}
		cmd.Lookup = &failure
	}
	if last && sh.traps == nil {
		status, _ := sh.become(cmd)
		return status
	}
	child := sh.forkProcess()
	child.Start(func(p *proc.Process) int { return p.Gate().Exec(p, cmd) })
	return sh.await(child)
}

// become runs a program in the shell's own process.
func (sh *shell) become(cmd proc.Command) (status int, started bool) {
	sh.proc.Nesting = sh.depth
	dir, umask := sh.proc.Dir(), sh.proc.Umask
	status = sh.proc.Gate().Exec(sh.proc, cmd)
	started = !sh.proc.NotStarted
	sh.proc.StartIn(dir)
	sh.proc.Umask, sh.proc.NotStarted = umask, false
	return status, started
}
