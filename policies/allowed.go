package policies

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// baseList stands in allowed_binaries for the list of the policy that is extended.
const baseList = "..."

// settleAllowed puts the base's list where the file asks for it.
func (d *decoder) settleAllowed(at *yaml.Node, base []string) {
	var list []string
	for _, entry := range d.policy.AllowedBinaries {
		if entry == baseList {
			list = append(list, base...)
		} else {
			list = append(list, entry)
		}
	}
	if slices.Contains(d.policy.AllowedBinaries, baseList) {
		d.policy.AllowedBinaries = list
	}
	allows := func(entry string) bool { return !strings.HasPrefix(entry, "!") }
	if d.given["allowed_binaries"] && len(list) > 0 && !slices.ContainsFunc(list, allows) {
		d.notice(at, `allowed_binaries only takes away, so it allows nothing; start it with %q for the base's list, or with "*"`, baseList)
	}
}
