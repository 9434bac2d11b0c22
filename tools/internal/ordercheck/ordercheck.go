// Package ordercheck warns of unsorted input, as comm and join do.
package ordercheck

import (
	"github.com/leash/leash/tools/internal/cli"
)

// OrderCheck decides when unsorted input is an error: by default, only once it may have cost a match.
type OrderCheck struct {
	always, never bool
	Unpaired      bool
	warned        [2]bool
}

func (k *OrderCheck) Declare(o *cli.Options) {
	o.Flag("check-order", "fail on any line out of order", func() { k.always, k.never = true, false })
	o.Flag("nocheck-order", "never check the order", func() { k.always, k.never = false, true })
}

func (k *OrderCheck) Applies(side int) bool {
	return !k.never && (k.always || k.Unpaired) && !k.warned[side]
}

func (k *OrderCheck) Report(c *cli.Call, side int, message string) {
	c.Errorf("%s", message)
	if k.always {
		c.Exit(1)
	}
	k.warned[side] = true
}

func (k *OrderCheck) Finish(c *cli.Call) {
	if k.warned[0] || k.warned[1] {
		c.Fatalf("input is not in sorted order")
	}
}
