// Package version names this build of leash.
package version

import "runtime/debug"

// release is set by `make dist`.
var release string

const modulePath = "github.com/leash/leash"

// String returns the release, or else the module's version as the go command recorded it.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	if release == "" {
		return "devel"
	}
	return release
}
