package shell

func builtinEnable(sh *shell, args []string) (status int) {
	opts, args, ok := sh.parseOptions(args, "anps")
	if !ok {
		return 2
	}
	for _, name := range args {
		if _, known := builtins[name]; known {
			sh.disabled.edit(sh)[name] = opts.has('n')
		} else {
			status = sh.failf(1, "%s: not a shell builtin", name)
		}
	}
	for _, name := range Builtins() {
		switch disabled := sh.disabled.entries[name]; {
		case len(args) > 0, opts.has('s') && !builtins[name].special, !opts.has('a') && disabled != opts.has('n'):
		case disabled:
			sh.print("enable -n " + name + "\n")
		default:
			sh.print("enable " + name + "\n")
		}
	}
	return status
}
