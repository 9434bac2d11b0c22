package process

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

const century = 100 * 365 * 24 * time.Hour

// interval reads a number of seconds, minutes, hours or days.
func interval(c *cli.Call, text string) time.Duration {
	number, suffix := cformat.FloatPrefix(text)
	n, unit := cformat.Float64(number), strings.Index("smhd", suffix)
	if number == "" || n < 0 || math.IsNaN(n) || unit < 0 || len(suffix) > 1 {
		c.Usagef("invalid time interval %s", cli.QuoteValue(text))
	}
	return time.Duration(min(math.Ceil(n*[...]float64{1, 60, 3600, 86400}[unit]*1e9), float64(century)))
}

// Sleep is the sleep command.
func Sleep(c *cli.Call) {
	var total time.Duration
	for _, arg := range c.Options("NUMBER[smhd]...", "Wait for the sum of the intervals, which may be fractions.").ParseBetween(1, cli.AnyNumber) {
		total = min(total+interval(c, arg), century)
	}
	sys.Sleep(total)
}

const (
	timedOut      = 124
	signalKill    = 9
	signalTerm    = 15
	signalsByRank = "EXIT HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH POLL PWR SYS"
)

// Timeout is the timeout command.
func Timeout(c *cli.Call) {
	c.FailStatus = ownFailure
	var grace time.Duration
	var preserve, verbose bool
	signal, signals := signalTerm, strings.Fields(signalsByRank)
	o := c.Options("[OPTION]... DURATION COMMAND [ARG]...", "Run COMMAND, and end it with status 124 after DURATION, a NUMBER[smhd]. 0 is no limit.")
	o.StopAtOperand = true
	o.Value("k,kill-after", "DURATION", "send KILL if it still runs this much later", func(v string) { grace = interval(c, v) })
	o.Value("s,signal", "SIGNAL", "send SIGNAL, not TERM", func(v string) {
		var err error
		if signal, err = strconv.Atoi(v); err != nil {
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
	limit := interval(c, args[0])
	p, err := sys.NewCommand(args[1:]...).Start()
	if err != nil {
		c.FailStatus = cannotRun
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
	if c.Status = exit.Status; expired && !preserve && exit.Signal != signalKill {
		c.Status = timedOut
	}
}
