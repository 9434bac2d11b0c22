package shell

import (
	"slices"
	"strconv"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
)

// A resource is what one option of ulimit is about.
type resource struct {
	letter      byte
	name, units string
}

var resources = []resource{
	{'R', "real-time non-blocking time", "microseconds, "}, {'c', "core file size", "blocks, "},
	{'d', "data seg size", "kbytes, "}, {'e', "scheduling priority", ""}, {'f', "file size", "blocks, "},
	{'i', "pending signals", ""}, {'l', "max locked memory", "kbytes, "}, {'m', "max memory size", "kbytes, "},
	{'n', "open files", ""}, {'p', "pipe size", "512 bytes, "}, {'q', "POSIX message queues", "bytes, "},
	{'r', "real-time priority", ""}, {'s', "stack size", "kbytes, "}, {'t', "cpu time", "seconds, "},
	{'u', "max user processes", ""}, {'v', "virtual memory", "kbytes, "}, {'x', "file locks", ""},
}

// resourceLimit returns a limit, the size of the unit that it is shown in, and
// whether a change to it takes effect.
func (sh *shell) resourceLimit(letter byte) (limit *proc.Limit, unit int64, adjustable bool) {
	fixed := int64(proc.Unlimited)
	switch letter {
	case 'n':
		return &sh.proc.Limits.OpenFiles, 1, true
	case 'f':
		if sh.opts[option.Posix] {
			return &sh.proc.Limits.FileSize, 512, true
		}
		return &sh.proc.Limits.FileSize, 1024, true
	case 'c', 'e', 'l', 'q', 'r':
		fixed = 0
	case 'p':
		fixed = 8
	case 'd', 'm', 'v':
		fixed = sh.proc.Memory().Limit() >> 10
	}
	return &proc.Limit{Soft: fixed, Hard: fixed}, 1, false
}

func builtinUlimit(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "SHaRcdefilmnpqrstuvx")
	if !ok {
		return 2
	}
	if opts.last("aRcdefilmnpqrstuvx") == 0 {
		opts = append(opts, flag{letter: 'f'})
	}
	chosen := slices.DeleteFunc(slices.Clone(resources), func(r resource) bool { return !opts.has('a') && !opts.has(r.letter) })
	for _, r := range chosen {
		if len(args) > 0 && !opts.has('a') && r.letter == opts.last("Rcdefilmnpqrstuvx") {
			if status := sh.setLimit(r, args[0], opts); status != 0 {
				return status
			}
			continue
		}
		if len(chosen) > 1 {
			sh.printf("%-20s %19s ", r.name, "("+r.units+"-"+string(r.letter)+")")
		}
		limit, unit, _ := sh.resourceLimit(r.letter)
		value := limit.Soft
		if opts.has('H') && !opts.has('S') {
			value = limit.Hard
		}
		if value == proc.Unlimited {
			sh.print("unlimited\n")
		} else {
			sh.printf("%d\n", value/unit)
		}
	}
	return 0
}

func (sh *shell) setLimit(r resource, text string, opts flags) int {
	limit, unit, adjustable := sh.resourceLimit(r.letter)
	value, ok := map[string]int64{"unlimited": proc.Unlimited, "soft": limit.Soft, "hard": limit.Hard}[text]
	if !ok {
		if !isNumber(text) {
			return sh.failf(1, "%s: invalid number", text)
		}
		n, err := strconv.ParseInt(text, 10, 64)
		value = n * unit
		if err != nil || n > proc.Unlimited/unit {
			return sh.failf(1, "%s: limit out of range", text)
		}
	}
	changed := *limit
	if opts.has('S') || !opts.has('H') {
		changed.Soft = value
	}
	if opts.has('H') || !opts.has('S') {
		changed.Hard = value
	}
	switch {
	case changed != *limit && !adjustable:
		return sh.failf(1, "-%c: cannot modify limit: the sandbox's policy sets the limits", r.letter)
	case changed.Soft > changed.Hard:
		return sh.failf(1, "%s: cannot modify limit: Invalid argument", r.name)
	case changed.Hard > limit.Hard:
		return sh.failf(1, "%s: cannot modify limit: Operation not permitted", r.name)
	}
	*limit = changed
	return 0
}
