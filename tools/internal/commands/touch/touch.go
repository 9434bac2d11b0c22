// Package touch is the touch command.
package touch

import (
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the touch command.
func Main(c *cli.Call) {
	var access, modification, noCreate, noFollow bool
	var date *string
	var stamp, reference string
	o := c.Options("[OPTION]... FILE...", "Set the times of each FILE to now, and create it if it is missing.")
	o.Bool(&access, "a", "set only the access time")
	o.Bool(&modification, "m", "set only the modification time")
	o.Value("time", "WORD", "access (-a) or modify (-m)", func(v string) {
		isAccess := c.Choice("--time", v, "atime", "access", "use", "mtime", "modify") < 3
		access, modification = access || isAccess, modification || !isAccess
	})
	o.Bool(&noCreate, "c,no-create", "create no file")
	o.Value("d,date", "DATE", "use DATE, as date -d reads it", func(v string) { date = &v })
	o.String(&stamp, "t", "STAMP", "use [[CC]YY]MMDDhhmm[.ss]")
	o.String(&reference, "r,reference", "FILE", "use the times of FILE")
	o.Bool(&noFollow, "h,no-dereference", "change a symbolic link itself")
	o.NoEffect("f", "no effect, as in GNU's")
	names := o.Parse()
	times := [2]int64{time.Now().UnixNano()}
	times[1] = times[0]
	if stamp != "" && (date != nil || reference != "") {
		c.Usagef("cannot specify times from more than one source")
	} else if reference != "" {
		info, err := paths.Stat(reference, !noFollow)
		times = [2]int64{info.Atime, info.Mtime}
		if err != nil {
			c.Fatalf("failed to get attributes of %s: %v", cli.Quote(reference), err)
		}
	}
	for i := range times {
		if date != nil {
			times[i] = readTime(c, *date, times[i], func(text string, t time.Time) (time.Time, bool) { return datetime.Parse(c, text, t) })
		} else if stamp != "" {
			times[i] = readTime(c, stamp, times[i], datetime.ParseStamp)
		}
	}
	if access && !modification {
		times[1] = sys.KeepTime
	} else if modification && !access {
		times[0] = sys.KeepTime
	}
	if len(names) == 0 {
		c.Usagef("missing file operand")
	}
	for _, name := range names {
		touch(c, name, times, !noCreate, !noFollow)
	}
}

func readTime(c *cli.Call, text string, base int64, parse func(string, time.Time) (time.Time, bool)) int64 {
	t, ok := parse(text, time.Unix(0, base).In(datetime.Local(c)))
	if !ok {
		c.Fatalf("invalid date format %s", cli.QuoteValue(text))
	} else if !time.Unix(0, t.UnixNano()).Equal(t) {
		c.Unsupported("a time outside the years 1678 to 2262")
	}
	return t.UnixNano()
}

func touch(c *cli.Call, name string, times [2]int64, create, follow bool) {
	if name == "-" {
		name = "/dev/stdout"
	}
	// Opening an existing file for writing would copy it into the overlay, so try its times first.
	err, what := sys.SetTimes(name, times[0], times[1], follow), "setting times of"
	if err != nil && create && follow && !strings.HasSuffix(name, "/") {
		var f sys.File
		f, err = sys.OpenFile(name, sys.WriteOnly|sys.Creat, 0o666)
		if err == nil {
			f.Release()
			err = sys.SetTimes(name, times[0], times[1], true)
		}
		what = "cannot touch"
	}
	if err != nil && (create || err != sys.ENOENT) {
		c.Errorf("%s %s: %v", what, cli.Quote(name), err)
	}
}
