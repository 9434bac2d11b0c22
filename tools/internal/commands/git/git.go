// Package git is the git command. It works on the repositories in the sandbox, and runs no hook,
// filter, pager, editor or other program.
package git

import (
	"maps"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/sys"
)

// Main runs git.
func Main(c *cli.Call) {
	c.FailStatus = fail.StatusFatal
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case fail.Failure:
			c.Stderrf("%s", cause.Text)
			c.Status = cause.Status
		case opts.Help:
			c.Out.String(cause.Text)
			c.Status = cause.Status
		default:
			panic(cause)
		}
	}()
	settings, args := parseGlobalOptions(c)
	switch name := append(args, "")[0]; {
	case name == "version":
		c.Out.String("git version " + repo.Version + "\n")
	case name == "" || (name == "help" && (len(args) == 1 || strings.HasPrefix(args[1], "-"))):
		printHelp(c)
		c.Status = 1 - min(len(args), 1)
	case name == "help":
		run(c, settings, []string{args[1], "--help"})
	default:
		run(c, settings, args)
	}
}

func printHelp(c *cli.Call) {
	const width = 100
	c.Out.String("Usage: git [-C <path>] [-c <name>=<value>] [--git-dir=<path>] [--work-tree=<path>] [--no-pager] <command> [<args>]\n\n" +
		"The sandbox's git has these commands. `git <command> -h` lists the options of one.\n\n")
	line := " "
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		if len(line)+len(name) > width {
			c.Out.String(line + "\n")
			line = " "
		}
		line += " " + name
	}
	c.Out.String(line + "\n\nIn a repository of the host, commits, branches and the index stay in the sandbox.\n" +
		"A person takes the commits with `leash changes branch NAME`.\n")
}

// parseGlobalOptions returns the settings, and the subcommand with its arguments.
func parseGlobalOptions(c *cli.Call) (settings repo.Settings, args []string) {
	settings.GitDir, settings.WorkTree = sys.Getenv("GIT_DIR"), sys.Getenv("GIT_WORK_TREE")
	for args = c.Args; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		name, value, attached := strings.Cut(args[0], "=")
		if !attached && slices.Contains([]string{"-C", "-c", "--git-dir", "--work-tree"}, name) {
			args = args[1:]
			if len(args) == 0 {
				fail.With(fail.StatusUsage, "no value given for %s", name)
			}
			value = args[0]
		}
		switch name {
		case "-C":
			if err := sys.Chdir(value); err != nil && value != "" {
				fail.Fatalf("cannot change to '%s': %v", value, err)
			}
		case "-c":
			checkSetting(value)
			settings.Config = append(settings.Config, value)
		case "--git-dir":
			settings.GitDir = value
		case "--work-tree":
			settings.WorkTree = value
		case "--literal-pathspecs", "--glob-pathspecs", "--icase-pathspecs":
			settings.Magic = append(settings.Magic, strings.TrimSuffix(name[2:], "-pathspecs"))
		case "--version", "-v":
			return settings, []string{"version"}
		case "--help", "-h":
			return settings, append([]string{"help"}, args[1:]...)
		case "-P", "--no-pager", "-p", "--paginate", "--no-optional-locks":
		case "--no-replace-objects":
			settings.Config = append(settings.Config, "core.useReplaceRefs=false")
		default:
			fail.With(fail.StatusUsage, "unknown option: %s", args[0])
		}
	}
	return settings, args
}

// unheeded lists settings that would change the real git's output, and that this one does not read.
const unheeded = `blame.markignoredlines blame.markunblamablelines diff.dirstat diff.external diff.orderfile diff.relative diff.statgraphwidth
	diff.submodule diff.suppressblankempty log.diffmerges log.excludedecoration log.showsignature status.submodulesummary`

// checkSetting refuses a value of -c that asks for what is lacking, as an option would be.
func checkSetting(pair string) {
	key, value, hasValue := strings.Cut(strings.ToLower(pair), "=")
	isOff := hasValue && slices.Contains([]string{"", "false", "no", "off", "0", "short"}, value)
	if !isOff && slices.Contains(strings.Fields(unheeded), key) {
		fail.Unsupported("-c " + pair)
	}
}

func run(c *cli.Call, settings repo.Settings, args []string) {
	r := repo.Open(c, settings)
	args = expandAliases(r, args)
	command, known := commands[args[0]]
	asksForHelp := len(args) == 2 && (args[1] == "-h" || args[1] == "--help")
	switch {
	case !known && slices.Contains(strings.Fields(absent), args[0]):
		fail.Unsupported("'git " + args[0] + "'")
	case !known:
		fail.With(fail.StatusError, "git: '%s' is not a git command. See 'git --help'.", args[0])
	case asksForHelp && r.Missing != nil:
	case command.needs >= workTree:
		r.NeedWorkTree()
	case command.needs == repository:
		fail.Check(r.Missing)
	}
	chooseColor(r, args[0], settings.Config)
	command.run(r, args[1:])
}

func expandAliases(r *repo.Repo, args []string) []string {
	var seen []string
	for {
		name := args[0]
		_, builtIn := commands[name]
		alias := strings.TrimSpace(r.Config.Get("alias." + strings.ToLower(name)))
		switch {
		case builtIn || alias == "":
			return args
		case alias[0] == '!':
			fail.Unsupported("the alias '" + name + "', which runs a shell command,")
		case slices.Contains(seen, name):
			fail.Fatalf("alias loop detected: expansion of '%s' does not terminate", seen[0])
		}
		seen, args = append(seen, name), append(splitWords(alias), args[1:]...)
	}
}

// splitWords cuts an alias at the spaces outside quotes.
func splitWords(text string) []string {
	words, quote, escaped, between := []string{""}, rune(0), false, false
	for _, c := range text {
		isSpace := (c == ' ' || c == '\t') && quote == 0 && !escaped
		if between && !isSpace {
			words = append(words, "")
		}
		between = isSpace
		switch {
		case isSpace:
		case !escaped && c == '\\' && quote != '\'':
			escaped = true
		case !escaped && c == quote:
			quote = 0
		case !escaped && quote == 0 && (c == '"' || c == '\''):
			quote = c
		default:
			words[len(words)-1], escaped = words[len(words)-1]+string(c), false
		}
	}
	return words
}
