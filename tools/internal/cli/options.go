package cli

import "strings"

type valueKind uint8

const (
	noValue valueKind = iota
	requiredValue
	optionalValue
)

type option struct {
	names string // comma-separated; a name of one character is a short option
	value string // what --help calls the value
	help  string // "" leaves it out of --help
	kind  valueKind
	set   func(value string, given bool) // nil if the option is not supported
}

// Options declares a command's options and parses them as GNU's getopt_long does.
// Each is named by a list such as "n,number", and handlers run in the order of
// the command line. --help and --version come for free.
//
// The declaring methods are not inlined: that would add a kilobyte of wasm for each option.
type Options struct {
	// StopAtOperand ends the options at the first operand, for commands that start another.
	StopAtOperand bool
	// IsOperand picks out arguments that only look like options, such as -1 for seq.
	IsOperand func(arg string) bool
	// Number, if set, receives the digits of an option such as -20.
	Number func(digits string)
	// OnOperand, if set, sees each operand in its place among the options.
	OnOperand func(arg string)

	call           *Call
	usage, summary string
	options        []option
}

// Options starts a declaration. usage follows the command's name in --help, and summary follows that.
//
//go:noinline
func (c *Call) Options(usage, summary string) *Options {
	return &Options{call: c, usage: usage, summary: summary, options: make([]option, 0, 32)}
}

// Flag declares an option without a value.
//
//go:noinline
func (o *Options) Flag(names, help string, set func()) {
	o.options = append(o.options, option{names, "", help, noValue, func(string, bool) { set() }})
}

// Bool declares an option that sets target.
//
//go:noinline
func (o *Options) Bool(target *bool, names, help string) {
	o.options = append(o.options, option{names, "", help, noValue, func(string, bool) { *target = true }})
}

// NoEffect declares an option whose meaning already holds here, such as one that asks for the default.
//
//go:noinline
func (o *Options) NoEffect(names, help string) { o.Flag(names, help, func() {}) }

// Value declares an option that needs a value. set reports a bad one through the call.
//
//go:noinline
func (o *Options) Value(names, value, help string, set func(value string)) {
	o.options = append(o.options, option{names, value, help, requiredValue, func(v string, _ bool) { set(v) }})
}

// String declares an option whose value is stored in target.
//
//go:noinline
func (o *Options) String(target *string, names, value, help string) {
	o.Value(names, value, help, func(v string) { *target = v })
}

// Optional declares an option whose value, if any, is attached: -iSUFFIX or --color=WHEN.
//
//go:noinline
func (o *Options) Optional(names, value, help string, set func(value string, given bool)) {
	o.options = append(o.options, option{names, value, help, optionalValue, set})
}

// Unsupported declares options that the real command has and this one lacks.
//
//go:noinline
func (o *Options) Unsupported(names ...string) {
	for _, n := range names {
		o.options = append(o.options, option{names: n})
	}
}

// Choice returns the index of the choice that value names or abbreviates, and
// otherwise ends the command with the list of valid ones.
func (c *Call) Choice(option, value string, choices ...string) int {
	found, problem := -1, "invalid"
	for i, choice := range choices {
		switch {
		case choice == value:
			return i
		case !strings.HasPrefix(choice, value):
		case found >= 0:
			problem = "ambiguous"
		default:
			found = i
		}
	}
	if found < 0 || problem == "ambiguous" {
		list := ""
		for _, choice := range choices {
			list += "\n  - " + QuoteValue(choice)
		}
		c.Usagef("%s argument %s for %s\nValid arguments are:%s", problem, QuoteValue(value), QuoteValue(option), list)
	}
	return found
}
