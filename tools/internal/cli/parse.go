package cli

import "strings"

// Parse runs the options' handlers and returns the operands. It ends the
// command after a usage error, --help or --version.
func (o *Options) Parse() []string {
	var operands []string
	optionsEnded := false
	for args := o.call.Args; len(args) > 0; {
		arg := args[0]
		args = args[1:]
		switch {
		case optionsEnded || len(arg) < 2 || arg[0] != '-' || (o.IsOperand != nil && o.IsOperand(arg)):
			operands = append(operands, arg)
			optionsEnded = optionsEnded || o.StopAtOperand
			if o.OnOperand != nil {
				o.OnOperand(arg)
			}
		case arg == "--":
			optionsEnded = true
		case arg[1] == '-':
			args = o.parseLong(arg, args)
		default:
			args = o.parseCluster(arg[1:], args)
		}
	}
	return operands
}

func (o *Options) parseCluster(cluster string, rest []string) []string {
	for cluster != "" {
		if after := strings.TrimLeft(cluster, "0123456789"); o.Number != nil && after != cluster {
			o.Number(cluster[:len(cluster)-len(after)])
			cluster = after
			continue
		}
		letter, attached := cluster[:1], cluster[1:]
		opt := o.short(letter)
		switch {
		case opt.set == nil:
			o.call.Unsupported("option '-" + letter + "'")
		case opt.kind == noValue:
			opt.set("", false)
			cluster = attached
			continue
		case attached != "" || opt.kind == optionalValue:
			opt.set(attached, attached != "")
		case len(rest) == 0:
			o.call.Usagef("option requires an argument -- '%s'", letter)
		default:
			opt.set(rest[0], true)
			rest = rest[1:]
		}
		break
	}
	return rest
}

func (o *Options) short(letter string) *option {
	for i := range o.options {
		for name := range strings.SplitSeq(o.options[i].names, ",") {
			if name == letter {
				return &o.options[i]
			}
		}
	}
	o.call.Usagef("invalid option -- '%s'", letter)
	return nil
}

func (o *Options) parseLong(arg string, rest []string) []string {
	prefix, value, given := strings.Cut(arg[2:], "=")
	opt, name := o.long(prefix, arg)
	switch {
	case opt.set == nil:
		o.call.Unsupported("option '--" + name + "'")
	case opt.kind == noValue && given:
		o.call.Usagef("option '--%s' doesn't allow an argument", name)
	case opt.kind == requiredValue && !given:
		if len(rest) == 0 {
			o.call.Usagef("option '--%s' requires an argument", name)
		}
		value, given, rest = rest[0], true, rest[1:]
	}
	opt.set(value, given)
	return rest
}

// long finds the option that prefix names or abbreviates.
func (o *Options) long(prefix, arg string) (found option, foundName string) {
	standard := [...]option{
		{names: "help", set: func(string, bool) { o.Help() }},
		{names: "version", set: func(string, bool) { o.Version() }},
	}
	candidates, ambiguous := "", false
	for _, list := range [...][]option{o.options, standard[:]} {
		for _, opt := range list {
			for name := range strings.SplitSeq(opt.names, ",") {
				if len(name) < 2 || !strings.HasPrefix(name, prefix) {
					continue
				}
				if name == prefix {
					return opt, name
				}
				ambiguous = ambiguous || (foundName != "" && found.names != opt.names && foundName != name)
				candidates += " '--" + name + "'"
				if foundName == "" {
					found, foundName = opt, name
				}
			}
		}
	}
	if ambiguous {
		o.call.Usagef("option '%s' is ambiguous; possibilities:%s", arg, candidates)
	} else if foundName == "" {
		o.call.Usagef("unrecognized option '%s'", arg)
	}
	return found, foundName
}

// ParseLone serves a command that has no options, but answers --help or --version when that is its only argument.
func (o *Options) ParseLone() {
	if args := o.call.Args; len(args) == 1 && (args[0] == "--help" || args[0] == "--version") {
		o.Parse()
	}
}
