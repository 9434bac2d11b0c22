package shell

import (
	"strings"
)

func (sh *shell) printHelp(name string) {
	sh.print(strings.TrimSpace(name+": "+name+" "+builtins[name].usage) + "\n")
}

func builtinHelp(sh *shell, args []string) int {
	_, args, ok := sh.parseOptions(args, "dms")
	if !ok {
		return 2
	}
	if len(args) == 0 {
		sh.print("These commands are built into the shell. Run leash-help for the others.\n")
		args = []string{"*"}
	}
	found := false
	for _, topic := range args {
		if _, exact := builtins[topic]; !exact {
			topic += "*"
		}
		for _, name := range Builtins() {
			if sh.matchesPattern(name, topic, false) {
				sh.printHelp(name)
				found = true
			}
		}
	}
	if !found {
		return sh.failf(1, "no help topics match `%s'", args[len(args)-1])
	}
	return 0
}
