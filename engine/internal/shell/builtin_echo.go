package shell

import (
	"strings"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/quote"
)

func builtinEcho(sh *shell, args []string) int {
	newline, escapes := true, sh.opts[option.XpgEcho]
	hasOptions := !escapes || !sh.opts[option.Posix]
	for ; hasOptions && len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == ""; args = args[1:] {
		newline = newline && !strings.Contains(args[0], "n")
		if i := strings.LastIndexAny(args[0], "eE"); i >= 0 {
			escapes = args[0][i] == 'e'
		}
	}
	for i, arg := range args {
		if i > 0 {
			sh.print(" ")
		}
		stopped := false
		if escapes {
			sh.memory.EnsureRoom(2 * len(arg))
			arg, stopped = quote.Decode(arg, quote.Echo)
		}
		sh.print(arg)
		if stopped {
			return 0
		}
	}
	if newline {
		sh.print("\n")
	}
	return 0
}
