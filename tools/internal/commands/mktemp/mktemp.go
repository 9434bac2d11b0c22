// Package mktemp is the mktemp command.
package mktemp

import (
	"cmp"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the mktemp command.
func Main(c *cli.Call) {
	var directory, dryRun, quiet, inTemp, preferEnv bool
	var dir, suffix string
	o := c.Options("[OPTION]... [TEMPLATE]", "Make a new file and print its name. The last run of at least three X's in TEMPLATE\n"+
		"becomes random. The default is tmp.XXXXXXXXXX in $TMPDIR or /tmp.")
	o.Bool(&directory, "d,directory", "make a directory")
	o.Bool(&dryRun, "u,dry-run", "only print a name")
	o.Bool(&quiet, "q,quiet", "fail silently")
	o.String(&suffix, "suffix", "SUFFIX", "end the name with SUFFIX")
	o.Value("p", "DIR", "make it in DIR", func(v string) { dir, inTemp = v, true })
	o.Optional("tmpdir", "DIR", "make it in DIR, $TMPDIR or /tmp", func(v string, _ bool) { dir, inTemp = v, true })
	o.Flag("t", "make it in $TMPDIR, the DIR of -p, or /tmp", func() { inTemp, preferEnv = true, true })
	operands := o.Parse()
	if len(operands) > 1 {
		c.Usagef("too many templates")
	}
	template := append(operands, "tmp.XXXXXXXXXX")[0]
	end := strings.LastIndexByte(template, 'X') + 1
	prefix := strings.TrimRight(template[:end], "X")
	count := end - len(prefix)
	switch {
	case suffix != "" && end < len(template):
		c.Fatalf("with --suffix, template %s must end in X", cli.QuoteValue(template))
	case count < 3:
		c.Fatalf("too few X's in template %s", cli.QuoteValue(template+suffix))
	case strings.Contains(template[end:]+suffix, "/"):
		c.Fatalf("invalid suffix %s, contains directory separator", cli.QuoteValue(template[end:]+suffix))
	case preferEnv && strings.Contains(template, "/"):
		c.Fatalf("invalid template, %s, contains directory separator", cli.QuoteValue(template))
	case inTemp && template[0] == '/':
		c.Fatalf("invalid template, %s; with --tmpdir, it may not be absolute", cli.QuoteValue(template))
	case preferEnv:
		dir = cmp.Or(sys.Getenv("TMPDIR"), dir)
	}
	suffix += template[end:]
	if inTemp || len(operands) == 0 {
		prefix = paths.Join(cmp.Or(dir, paths.TempDir()), prefix)
	}
	name, err := "", error(sys.EEXIST)
	for tries := 0; err == sys.EEXIST && tries < 1000; tries++ {
		name = prefix + paths.RandomLetters(count) + suffix
		err = makeNew(name, directory, dryRun)
	}
	switch pattern := cli.QuoteValue(prefix + strings.Repeat("X", count) + suffix); {
	case err == nil:
		c.Out.String(name + "\n")
	case quiet:
		c.Status = 1
	case directory:
		c.Errorf("failed to create directory via template %s: %v", pattern, err)
	default:
		c.Errorf("failed to create file via template %s: %v", pattern, err)
	}
}

func makeNew(name string, directory, dryRun bool) error {
	if dryRun {
		if _, err := sys.Lstat(name); err != sys.ENOENT {
			return cmp.Or(err, error(sys.EEXIST))
		}
		return nil
	} else if directory {
		return sys.Mkdir(name, 0o700)
	}
	f, err := sys.OpenFile(name, sys.WriteOnly|sys.Creat|sys.Excl, 0o600)
	f.Release()
	return err
}
