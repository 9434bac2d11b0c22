// Package timeout is the timeout command.
package timeout

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
	"github.com/leash/leash/tools/internal/wrapper"
)

const (
	timedOut      = 124
	signalKill    = 9
	signalTerm    = 15
	signalsByRank = "EXIT HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH POLL PWR SYS"
)

// Main is the timeout command.
func Main(c *cli.Call) {
	c.FailStatus = wrapper.OwnFailure
	var grace time.Duration
	var preserve, verbose bool
	signal, signals := signalTerm, strings.Fields(signalsByRank)
	o := c.Options("[OPTION]... DURATION COMMAND [ARG]...", "Run COMMAND, and end it with status 124 after DURATION, a NUMBER[smhd]. 0 is no limit.")
	o.StopAtOperand = true
	o.Value("k,kill-after", "DURATION", "send KILL if it still runs this much later", func(v string) { grace = units.Interval(c, v) })
	o.Value("s,signal", "SIGNAL", "send SIGNAL, not TERM", func(v string) {
		var err error
		signal, err = strconv.Atoi(v)
		if err != nil {
			signal = slices.Index(signals, strings.TrimPrefix(strings.ToUpper(v), "SIG"))
		}
		if signal < 0 || signal >= len(signals) {
			c.Usagef("%s: invalid signal", cli.QuoteValue(v))
		}
	})
	o.Bool(&preserve, "preserve-status", "exit with COMMAND's status even then")
	o.NoEffect("foreground", "there is no terminal to share")
	o.Bool(&verbose, "v,verbose", "report each signal sent")
	args := o.ParseBetween(2, cli.AnyNumber)
	limit := units.Interval(c, args[0])
	p, err := sys.NewCommand(args[1:]...).Start()
	if err != nil {
		c.FailStatus = wrapper.CannotRun
		c.Fatalf("failed to run command %s: %v", cli.QuoteValue(args[1]), err)
	}
	exit, err := p.Wait(cmp.Or(limit, sys.Forever))
	expired := err == sys.ETIMEDOUT
	for ; err == sys.ETIMEDOUT; signal, grace = signalKill, 0 {
		if verbose {
			c.Warnf("sending signal %s to command %s", signals[signal], cli.QuoteValue(args[1]))
		}
		_ = p.Kill(signal) // it may have ended just now
		exit, err = p.Wait(cmp.Or(grace, sys.Forever))
	}
	c.Check(args[1], err)
	c.Status = exit.Status
	if expired && !preserve && exit.Signal != signalKill {
		c.Status = timedOut
	}
}
