package shell

import (
	"strings"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/vars"
	"github.com/leash/leash/internal/condition"
	"github.com/leash/leash/internal/unixmode"
)

func builtinBracket(sh *shell, args []string) int {
	if len(args) == 0 || args[len(args)-1] != "]" {
		return sh.failf(2, "missing `]'")
	}
	return builtinTest(sh, args[:len(args)-1])
}

func builtinTest(sh *shell, args []string) int {
	result := sh.tester().Evaluate(args)
	switch result.Fault {
	case condition.MissingArgument:
		return sh.failf(2, "argument expected")
	case condition.ExtraArgument:
		if strings.HasPrefix(result.Word, "-") {
			return sh.failf(2, "syntax error: `%s' unexpected", result.Word)
		}
		return sh.failf(2, "too many arguments")
	case condition.UnclosedParenthesis:
		return sh.failf(2, "`)' expected")
	case condition.NotUnary:
		return sh.failf(2, "%s: unary operator expected", result.Word)
	case condition.NotBinary:
		return sh.failf(2, "%s: binary operator expected", result.Word)
	case condition.NotInteger:
		return sh.failf(2, "%s: integer expression expected", result.Word)
	}
	return statusOf(result.Holds)
}

func (sh *shell) tester() condition.Tester {
	return condition.Tester{Files: testEnv{sh}, Shell: testEnv{sh}}
}

// testEnv lets a condition reach the shell.
type testEnv struct{ sh *shell }

func (e testEnv) Descend() { e.sh.descend() }
func (e testEnv) Ascend()  { e.sh.ascend() }

func (e testEnv) Stat(name string, follow bool) (condition.File, bool) {
	info, err := e.sh.proc.Describe(name, follow)
	return condition.File{
		Mode: unixmode.Of(info.Mode), Size: info.Size, Inode: info.Inode,
		Accessed: info.Accessed.UnixNano(), Modified: info.Modified.UnixNano(),
	}, err == nil
}

func (e testEnv) Holds(operator byte, name string) bool {
	switch operator {
	case 'v':
		return e.sh.isSet(name)
	case 'R':
		v := e.sh.vars.Get(name)
		return v.Has(vars.Nameref) && v.IsSet()
	}
	o := option.Find(option.OfSet, name)
	return o != nil && e.sh.opts[o.ID]
}
