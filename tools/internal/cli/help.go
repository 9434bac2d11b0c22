package cli

import "strings"

// Help prints the usage and the options, and ends the command.
func (o *Options) Help() {
	out := o.call.Out
	out.Printf("Usage: %s %s\n%s\n", o.call.Name, o.usage, o.summary)
	gap := "\n"
	for _, opt := range o.options {
		if opt.help != "" {
			out.Printf("%s  %-26s  %s\n", gap, opt.synopsis(), opt.help)
			gap = ""
		}
	}
	o.call.Exit(0)
}

// Version says whose command this is, and ends it.
func (o *Options) Version() {
	o.call.Out.Printf("%s (leash), compatible with the GNU or usual command of that name\n", o.call.Name)
	o.call.Exit(0)
}

func (opt option) synopsis() string {
	names, attach := strings.Split(opt.names, ","), ""
	for i, name := range names {
		names[i], attach = "-"+name, ""
		if len(name) > 1 {
			names[i], attach = "--"+name, "="
		}
	}
	text := strings.Join(names, ", ")
	switch {
	case opt.kind == optionalValue:
		return text + "[" + attach + opt.value + "]"
	case opt.kind == requiredValue && attach == "":
		return text + " " + opt.value
	case opt.kind == requiredValue:
		return text + attach + opt.value
	}
	return text
}
