package datetime

import (
	"time"

	"github.com/leash/leash/tools/internal/cli"
)

// Zone returns the zone that a value of TZ names.
func Zone(c *cli.Call, name string) *time.Location { return zone(c, name) }
