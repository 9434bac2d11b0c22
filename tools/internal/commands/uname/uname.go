// Package uname has uname and arch. The machine that they describe is imaginary.
package uname

import (
	"cmp"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

const machine = "wasm32"

// Arch is the arch command.
func Arch(c *cli.Call) {
	c.Options("", "Print the machine's type, as uname -m does.").ParseBetween(0, 0)
	c.Out.String(machine + "\n")
}

// Main is the uname command.
func Main(c *cli.Call) {
	facts := [...]struct{ option, help, value string }{
		{"s,kernel-name", "the kernel's name (the default)", "Linux"},
		{"n,nodename", "the host's name", sys.HostName},
		{"r,kernel-release", "the kernel's release", "6.1.0-leash"},
		{"v,kernel-version", "the kernel's version", "#1 leash sandbox"},
		{"m,machine", "the machine's type", machine},
		{"p,processor", "the processor's type", "unknown"},
		{"i,hardware-platform", "the platform", "unknown"},
		{"o,operating-system", "the operating system", "GNU/Linux"},
	}
	var wanted [len(facts)]bool
	all := false
	o := c.Options("[OPTION]...", "Describe the sandbox as a system. Nothing here tells of the real machine.")
	o.Bool(&all, "a,all", "everything that is known")
	for i, fact := range facts {
		o.Bool(&wanted[i], fact.option, fact.help)
	}
	o.ParseBetween(0, 0)
	var words []string
	for i, fact := range facts {
		if (all && fact.value != "unknown") || (!all && wanted[i]) {
			words = append(words, fact.value)
		}
	}
	c.Out.String(cmp.Or(strings.Join(words, " "), facts[0].value) + "\n")
}
