package shell

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
	"github.com/leash/leash/internal/errno"
)

const mainUsage = `Usage: bash [OPTION...] [FILE [ARG...]]
       bash [OPTION...] -c SCRIPT [NAME [ARG...]]
Runs a file, the given script, or standard input. An OPTION is one of set's,
-O NAME for one of shopt's, -s, --posix, --version or --help.
`

// Main is the programs bash and sh.
func Main(p *proc.Process, cmd proc.Command) int {
	return inNewShell(p, cmd, func(sh *shell) { sh.status = sh.invoke(cmd.Args[1:]) })
}

// Program makes a program of a script's text, which runs as if it were a file of the command's name.
func Program(text string) func(*proc.Process, proc.Command) int {
	return func(p *proc.Process, cmd proc.Command) int {
		return inNewShell(p, cmd, func(sh *shell) {
			sh.runScript(Script{Text: text, Name: cmd.Args[0], Args: cmd.Args[1:], File: true}, true)
		})
	}
}

func inNewShell(p *proc.Process, cmd proc.Command, run func(*shell)) int {
	session := NewSession(cmd.Env, logicalDirectory(p, cmd.Env))
	sh := session.newShell(p)
	sh.depth += shellLevels
	sh.deepest = min(sh.deepest+shellLevels, maxDepth)
	sh.name = cmd.Args[0]
	sh.opts[option.LoginShell] = strings.HasPrefix(sh.name, "-")
	sh.startedAs, _ = environmentValue(cmd.Env, "_")
	if sh.startedAs != "" {
		sh.lastArg = sh.startedAs
	}
	defer sh.vars.Release()
	return sh.live(func() {
		sh.start()
		sh.descend()
		sh.importOptions(cmd.Env)
		if old := sh.value("OLDPWD"); old != "" && !sh.tester().Unary('d', old) {
			sh.vars.Edit("OLDPWD").Clear()
		}
		run(sh)
	})
}

func environmentValue(env []string, name string) (string, bool) {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value, true
		}
	}
	return "", false
}

// logicalDirectory returns $PWD if that names the working directory.
func logicalDirectory(p *proc.Process, env []string) string {
	if dir, _ := environmentValue(env, "PWD"); dir != p.Dir() && path.IsAbs(dir) {
		if real, err := p.Realpath(dir); err == nil && real == p.Dir() {
			return path.Clean(dir)
		}
	}
	return p.Dir()
}

func (sh *shell) importOptions(env []string) {
	for variable, table := range map[string][]option.Info{"SHELLOPTS": option.OfSet, "BASHOPTS": option.OfShopt} {
		names, ok := environmentValue(env, variable)
		if !ok {
			continue
		}
		sh.vars.Edit(variable).Attr |= vars.Exported
		for name := range strings.SplitSeq(names, ":") {
			if o := option.Find(table, name); o != nil {
				sh.check(sh.setOption(o, true))
			}
		}
	}
}

// An invocation is what the options of bash ask for.
type invocation struct {
	command, stdin, interactive bool
	noRC                        bool
	done                        bool // --help or --version has been answered
	rcfile                      string
	args                        []string
}

func (sh *shell) invoke(args []string) int {
	// Scripts for sh are written for dash as often as not, so sh is the lenient
	// bash rather than its POSIX mode. Both expand aliases.
	sh.opts[option.ExpandAliases] = sh.opts[option.ExpandAliases] || path.Base(sh.name) == "sh"
	call := invocation{args: args}
	if err := sh.parseInvocation(&call); err != nil {
		sh.proc.Warn(sh.name + ": " + err.Error())
		return 2
	}
	sh.flush()
	if call.done {
		return 0
	}
	if call.interactive {
		sh.becomeInteractive()
	}
	script, status := sh.loadScript(call)
	if status != 0 {
		return status
	}
	sh.runStartupFile(call)
	sh.runScript(script, true)
	return sh.status
}

func (sh *shell) runStartupFile(call invocation) {
	var file string
	switch {
	case sh.opts[option.Privileged]:
		for _, name := range sh.functions.names() {
			sh.unsetFunction(name)
		}
	case sh.opts[option.Posix] || (sh.interactive && call.noRC):
	case sh.interactive:
		file = cmp.Or(call.rcfile, sh.value("HOME")+"/.bashrc")
	default:
		file = sh.documentText(&parse.Redirect{Body: sh.parseWord(sh.value("BASH_ENV"), (*parse.Parser).Document)})
	}
	if file == "" {
		return
	}
	if text, err := sh.readFile(file); err == nil {
		sh.sourceText(file, text, nil)
	}
}

// longOptions may be written with one dash too.
var longOptions = strings.Fields("help init-file login noediting noprofile norc posix rcfile verbose version")

func (sh *shell) parseInvocation(call *invocation) (err error) {
	for err == nil && len(call.args) > 0 && !call.done {
		arg := call.args[0]
		if arg == "" || (arg[0] != '-' && arg[0] != '+') {
			break
		}
		call.args = call.args[1:]
		if arg == "-" || arg == "--" {
			break
		}
		if slices.Contains(longOptions, arg[1:]) {
			arg = "-" + arg
		}
		if strings.HasPrefix(arg, "--") {
			err = sh.longOption(call, arg)
			continue
		}
		for i := 1; i < len(arg) && err == nil; i++ {
			err = sh.shortOption(call, arg[0], arg[i])
		}
	}
	return err
}

func (sh *shell) longOption(call *invocation, arg string) error {
	switch arg {
	case "--version":
		sh.print("GNU bash, version " + version + " (" + machine + ")\nThis is leash's own implementation of that language.\n")
		call.done = true
	case "--help":
		sh.print(mainUsage)
		call.done = true
	case "--posix", "--verbose":
		return sh.setOption(option.Find(option.OfSet, arg[2:]), true)
	case "--norc":
		call.noRC = true
	case "--login":
		sh.opts[option.LoginShell] = true
	case "--noprofile", "--noediting": // no profile is read, and there is no line editor
	case "--rcfile", "--init-file":
		if len(call.args) == 0 {
			return fmt.Errorf("%s: option requires an argument", arg)
		}
		call.rcfile, call.args = call.args[0], call.args[1:]
	default:
		return fmt.Errorf("%s: invalid option", arg)
	}
	return nil
}

func (sh *shell) shortOption(call *invocation, sign, letter byte) error {
	o := option.FindLetter(letter)
	switch letter {
	case 'c':
		call.command = true
		return nil
	case 's':
		call.stdin = true
		return nil
	case 'l':
		sh.opts[option.LoginShell] = true
		return nil
	case 'i':
		call.interactive = true
		return nil
	case 'r', 'D':
		return fmt.Errorf("%c%c: not supported in this shell", sign, letter)
	case 'o', 'O':
		table := option.OfSet
		if letter == 'O' {
			table = option.OfShopt
		}
		if len(call.args) == 0 {
			for i := range table {
				sh.printOption(&table[i], letter == 'o', sign == '+')
			}
			return nil
		}
		o = option.Find(table, call.args[0])
		if o == nil {
			return fmt.Errorf("%s: invalid option name", call.args[0])
		}
		call.args = call.args[1:]
	}
	if o == nil {
		return fmt.Errorf("%c%c: invalid option", sign, letter)
	}
	return sh.setOption(o, sign == '-')
}

func (sh *shell) loadScript(call invocation) (script Script, status int) {
	var err error
	switch args := call.args; {
	case call.command && len(args) == 0:
		sh.proc.Warn(sh.name + ": -c: option requires an argument")
		return script, 2
	case call.command && len(args) == 1:
		return Script{Text: args[0]}, 0
	case call.command:
		return Script{Text: args[0], Name: args[1], Args: args[2:]}, 0
	case call.stdin || len(args) == 0:
		sh.invocation, script.Args = "s", args
		script.Text, err = sh.readAll(sh.proc.File(0))
	default:
		script = Script{Name: args[0], Args: args[1:], File: true}
		script.Text, err = sh.readFile(script.Name)
		if found := sh.searchPath(script.Name, sh.value("PATH"), proc.Readable, false); err != nil && len(found) > 0 {
			script.Text, err = sh.readFile(found[0])
		}
	}
	switch {
	case errors.Is(err, errno.ENOENT):
		status = proc.StatusNotFound
	case err != nil:
		status = proc.StatusRefused
	case isBinary(script.Text):
		sh.proc.Warn(sh.name + ": " + script.Name + ": cannot execute binary file")
		return script, proc.StatusRefused
	default:
		return script, 0
	}
	sh.proc.Warn(sh.name + ": " + script.Name + ": " + errno.Text(err))
	return script, status
}

func isBinary(text string) bool {
	first, _, _ := strings.Cut(text[:min(len(text), 80)], "\n")
	return strings.Contains(first, "\x00")
}
