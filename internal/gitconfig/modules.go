package gitconfig

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// CheckModules returns an error if a .gitmodules could make git run a command, or write outside its folders.
func CheckModules(text string) error {
	file, err := Parse(text)
	if err != nil {
		return err
	}
	for _, e := range file.Entries {
		section, module, name := Split(e.Key)
		decoded, _ := url.PathUnescape(e.Value) // an address that cannot be decoded hides nothing
		climbs := slices.Contains(strings.Split(strings.ReplaceAll(module, `\`, "/"), "/"), "..")
		isOdd := strings.HasPrefix(e.Value, "-") || strings.ContainsAny(e.Value+decoded, "\r\n")
		runs := name == "update" && strings.HasPrefix(e.Value, "!")
		if section == "submodule" && (climbs || runs || (isOdd && (name == "url" || name == "path"))) {
			return fmt.Errorf("its setting %q is not safe", e.Key)
		}
	}
	return nil
}
