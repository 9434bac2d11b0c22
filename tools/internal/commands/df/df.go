// Package df is the df command.
package df

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// field is a column of df. Text is on the left, and figures on the right.
type field struct {
	header, value string
	least         int
	left          bool
}

// Main is the df command.
func Main(c *cli.Call) {
	scale := units.EnvScale("DF_BLOCK_SIZE", units.Kibi)
	var portable, withType, inodes bool
	output := ""
	o := c.Options("[OPTION]... [FILE]...", "Print how much of the sandbox's disk quota is used. Only changed files take any.")
	units.DeclareScale(c, o, &scale, "H,si")
	o.Bool(&inodes, "i,inodes", "show inodes, of which there is no limit")
	o.Bool(&portable, "P,portability", "use the headers of POSIX")
	o.Bool(&withType, "T,print-type", "show the type")
	o.Optional("output", "LIST", "show source, fstype, size, used, avail, pcent, file, target, itotal, iused, iavail or ipcent", func(v string, _ bool) {
		output = cmp.Or(v, "source,fstype,itotal,iused,iavail,ipcent,size,used,avail,pcent,file,target")
	})
	o.NoEffect("a,all,l,local", "there is one file system, and it is local")
	o.NoEffect("sync,no-sync", "nothing waits to be written")
	var only, except []string
	o.Value("t,type", "TYPE", "show only this type; the one here is overlay", func(v string) { only = append(only, v) })
	o.Value("x,exclude-type", "TYPE", "leave out this type", func(v string) { except = append(except, v) })
	o.Unsupported("total")
	names := o.Parse()
	if slices.Contains(except, "overlay") || (len(only) > 0 && !slices.Contains(only, "overlay")) {
		c.Fatalf("no file systems processed")
	}
	fields := diskFields(scale, portable, output != "")
	if output == "" {
		output = "source,size,used,avail,pcent,target"
		if inodes {
			output = "source,itotal,iused,iavail,ipcent,target"
		}
		if withType {
			output = strings.Replace(output, ",", ",fstype,", 1)
		}
	}
	var files []string
	for _, name := range names {
		if _, err := sys.Stat(name); err != nil {
			c.Errorf("%s: %v", cli.QuoteIfNeeded(name), err)
		} else {
			files = append(files, name)
		}
	}
	if len(files) > 0 || len(names) == 0 {
		printDisk(c, fields, strings.Split(output, ","), cli.OrStdin(files))
	}
}

func diskFields(scale units.Scale, portable, chosen bool) map[string]field {
	total, used := sys.Disk()
	size, avail, percent := strings.Replace(units.Human.Format(scale.Unit), ".0", "", 1)+"-blocks", "Available", "Use%"
	switch {
	case scale.Human:
		size, avail = "Size", "Avail"
	case portable:
		size, percent = strconv.FormatInt(scale.Unit, 10)+"-blocks", "Capacity"
	case scale.Unit < 1000:
		size = strconv.FormatInt(scale.Unit, 10) + "B-blocks"
	}
	if chosen {
		avail = "Avail"
	}
	return map[string]field{
		"source": {"Filesystem", "overlay", 14, true}, "fstype": {"Type", "overlay", 4, true},
		"size": {size, scale.Format(total), 5, false}, "used": {"Used", scale.Format(used), 5, false},
		"avail":  {avail, scale.Format(max(total-used, 0)), 5, false},
		"pcent":  {percent, fmt.Sprint(units.CeilDiv(100*used, max(total, 1)), "%"), 4, false},
		"itotal": {"Inodes", "0", 5, false}, "iused": {"IUsed", "0", 5, false}, "iavail": {"IFree", "0", 5, false}, "ipcent": {"IUse%", "-", 4, false},
		"file": {"File", "", 0, true}, "target": {"Mounted on", "/", 0, true},
	}
}

func printDisk(c *cli.Call, fields map[string]field, columns, files []string) {
	rows := make([]string, 1+len(files))
	for _, column := range columns {
		f, known := fields[column]
		if !known {
			c.Usagef("option --output: field %s unknown", cli.QuoteValue(column))
		}
		cells, widest := []string{f.header}, max(f.least, len(f.header))
		for _, file := range files {
			cells, widest = append(cells, cmp.Or(f.value, file)), max(widest, len(cmp.Or(f.value, file)))
		}
		if f.left {
			widest = -widest
		}
		for i, cell := range cells {
			rows[i] += fmt.Sprintf("%*s ", widest, cell)
		}
	}
	for _, row := range rows {
		c.Out.String(strings.TrimRight(row, " ") + "\n")
	}
}
