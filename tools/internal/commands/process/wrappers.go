package process

import (
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

func wrapperOptions(c *cli.Call, usage, summary string) *cli.Options {
	c.FailStatus = ownFailure
	o := c.Options(usage, summary)
	o.StopAtOperand = true
	return o
}

// Nohup is the nohup command.
func Nohup(c *cli.Call) {
	o := wrapperOptions(c, "COMMAND [ARG]...", "Run COMMAND so that it ignores SIGHUP. It still ends with the script.")
	sys.IgnoreHangUp()
	runIn(c, "", sys.Environ(), o.ParseBetween(1, cli.AnyNumber))
}

// Kill is the kill command, for xargs and find to start. The shell's builtin does the work.
func Kill(c *cli.Call) {
	if len(c.Args) > 0 && len(c.Args[0]) > 2 && strings.HasPrefix(c.Args[0], "--") {
		c.Options("[-s SIGNAL | -SIGNAL] PID... | -l [SIGNAL]", "Send a signal, TERM by default, to processes of this script, or list the signals.").Parse()
	}
	runIn(c, "", sys.Environ(), append([]string{"/bin/bash", "-c", `builtin kill "$@"`, "bash"}, c.Args...))
}

// Nice is the nice command.
func Nice(c *cli.Call) {
	adjusted := false
	adjust := func(v string) {
		if _, err := strconv.Atoi(v); err != nil {
			c.Fatalf("invalid adjustment %s", cli.QuoteValue(v))
		}
		adjusted = true
	}
	o := wrapperOptions(c, "[-n N] [COMMAND [ARG]...]", "Run COMMAND, or print the niceness, which is always 0.")
	o.Value("n,adjustment", "N", "an integer; all commands have one priority", adjust)
	o.Number = adjust
	switch args := o.Parse(); {
	case len(args) > 0:
		runIn(c, "", sys.Environ(), args)
	case adjusted:
		c.Usagef("a command must be given with an adjustment")
	default:
		c.Out.String("0\n")
	}
}

// Stdbuf is the stdbuf command.
func Stdbuf(c *cli.Call) {
	given, env := false, sys.Environ()
	o := wrapperOptions(c, "OPTION... COMMAND [ARG]...", "Run COMMAND, with its output passed on at once after -oL or -o0. Other modes are only checked.")
	for _, names := range [...]string{"i,input", "o,output", "e,error"} {
		_, stream, _ := strings.Cut(names, ",")
		o.Value(names, "MODE", "L, 0 or a size, for standard "+stream, func(v string) {
			if given = true; v != "L" {
				units.MustParse(c, v, "invalid mode", 0)
			} else if stream == "input" {
				c.Usagef("line buffering stdin is meaningless")
			}
			if stream == "output" {
				prefix := cli.BufferingVariable + "="
				env = append(slices.DeleteFunc(slices.Clone(env), func(pair string) bool { return strings.HasPrefix(pair, prefix) }), prefix+v)
			}
		})
	}
	args := o.ParseBetween(1, cli.AnyNumber)
	if !given {
		c.Usagef("you must specify a buffering mode option")
	}
	runIn(c, "", env, args)
}
