// Package zgrep is the zgrep command.
package zgrep

import (
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// brokenPipe is the status of gzip when grep has seen enough.
const brokenPipe = 141

// grepOptions is grep's command line, less the files.
type grepOptions struct {
	args       []string
	hasPattern bool
}

// Main is the zgrep command. Like the original, it pipes gzip into grep for each file.
func Main(c *cli.Call) {
	c.FailStatus = 2
	c.Options("[OPTION]... PATTERN [FILE]...", "Run grep on each FILE, decompressed if need be. The options are grep's, except for -r and -z.").ParseLone()
	g, files := splitGrepArgs(c)
	if !g.hasPattern {
		if len(files) == 0 {
			c.Fatalf("missing pattern; try 'zgrep --help' for help")
		}
		g.args, files = append(g.args, "-e", files[0]), files[1:]
	}
	if len(files) > 1 {
		g.args = append([]string{"-H"}, g.args...)
	}
	c.Status = 1
	for _, name := range cli.OrStdin(files) {
		if status := search(c, name, g.args); status > 1 || c.Status > 1 {
			c.Status = max(c.Status, status)
		} else {
			c.Status = min(c.Status, status)
		}
	}
}

func splitGrepArgs(c *cli.Call) (g grepOptions, operands []string) {
	for i := 0; i < len(c.Args); i++ {
		arg, takesValue := c.Args[i], false
		switch {
		case arg == "--":
			return g, append(operands, c.Args[i+1:]...)
		case len(arg) < 2 || arg[0] != '-':
			operands = append(operands, arg)
			continue
		case arg[1] == '-':
			name, _, attached := strings.Cut(arg[2:], "=")
			g.hasPattern = g.hasPattern || name == "regexp" || name == "file"
			takesValue = !attached && slices.Contains([]string{"regexp", "file", "max-count", "context", "after-context", "before-context", "label", "binary-files"}, name)
			if strings.HasSuffix(name, "recursive") || strings.HasPrefix(name, "include") || strings.HasPrefix(name, "exclude") || strings.HasPrefix(name, "null") {
				c.Fatalf("%s: option not supported", arg)
			}
		default:
			at := strings.IndexAny(arg+"m", "efmABCD")
			if bad := strings.IndexAny(arg[:at], "drRzZ"); bad >= 0 {
				c.Fatalf("-%c: option not supported", arg[bad])
			}
			g.hasPattern = g.hasPattern || (at < len(arg) && (arg[at] == 'e' || arg[at] == 'f'))
			takesValue = at == len(arg)-1
		}
		g.args = append(g.args, arg)
		if takesValue && i+1 < len(c.Args) {
			i++
			g.args = append(g.args, c.Args[i])
		}
	}
	return g, operands
}

func search(c *cli.Call, name string, args []string) int {
	unzipper, pipe, err := sys.NewCommand("gzip", "-cdfq", "--", name).StartPiped(sys.Stdout)
	c.Check("gzip", err)
	if name != "-" {
		args = append([]string{"--label=" + name}, args...)
	}
	grep := sys.NewCommand(append([]string{"grep"}, args...)...)
	grep.Files[0] = pipe
	searched, err := grep.Run()
	c.Check("grep", err)
	pipe.Release()
	unzipped, err := unzipper.Wait(sys.Forever)
	c.Check("gzip", err)
	if unzipped.Status != 0 && unzipped.Status != 2 && unzipped.Status != brokenPipe {
		return max(2, searched.Status)
	}
	return searched.Status
}
