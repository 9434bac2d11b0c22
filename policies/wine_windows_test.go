//go:build wine

package policies

import _ "github.com/leash/leash/vfs" // lets Wine delete the tests' folders
