package git

import (
	"cmp"
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// colorSettings names the setting of each command that has colours.
var colorSettings = map[string]string{"diff": "color.diff", "log": "color.diff", "show": "color.diff", "status": "color.status"}

// chooseColor heeds the settings that ask for colours, and refuses those of -c that cannot be met.
func chooseColor(r *repo.Repo, command string, given []string) {
	own, canColor := colorSettings[command]
	for _, pair := range given {
		key, value, _ := strings.Cut(strings.ToLower(pair), "=")
		parts := strings.Split(key, ".")
		picksColor := len(parts) > 2
		if parts[0] == "color" && ((canColor && picksColor) || (!canColor && value == "always")) {
			fail.Unsupported("-c " + pair)
		}
	}
	if canColor {
		r.CanColor = true
		r.Color = strings.ToLower(cmp.Or(r.Config.Get(own), r.Config.Get("color.ui"))) == "always"
	}
}
