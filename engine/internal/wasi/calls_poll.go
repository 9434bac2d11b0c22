package wasi

import (
	"math"
	"time"

	"github.com/leash/leash/internal/errno"
)

const (
	subscriptionSize, eventSize = 48, 32
	maxSubscriptions            = 4096
	clockEvent, readEvent       = 0, 1
	absoluteTime                = 1
	// pollInterval is how often a descriptor is looked at while others are waited for too.
	pollInterval = time.Millisecond
)

func (g *guest) pollOneoff(subscriptionsAt, eventsAt, count, readyAt word) error {
	if count == 0 || count > maxSubscriptions {
		return errno.EINVAL
	}
	subscriptions, events := g.bytes(subscriptionsAt, count*subscriptionSize), g.bytes(eventsAt, count*eventSize)
	started := time.Now()
	for {
		ready, pause := 0, time.Duration(math.MaxInt64)
		for s := subscriptions; len(s) > 0; s = s[subscriptionSize:] {
			remaining, err := g.untilReady(s, started)
			if pause = min(pause, remaining); remaining > 0 {
				continue
			}
			userData, kind, event := le.Uint64(s), s[8], events[ready*eventSize:][:eventSize]
			clear(event)
			le.PutUint64(event, userData)
			le.PutUint16(event[8:], uint16(errno.WASI(err)))
			event[10] = kind
			ready++
		}
		if ready > 0 {
			g.put32(readyAt, uint32(ready))
			return nil
		}
		if g.process == nil {
			time.Sleep(pause)
		} else if err := g.process.Sleep(pause); err != nil {
			return err
		}
	}
}

// untilReady returns how long to wait before looking at a subscription again, or 0 if it has fired.
func (g *guest) untilReady(s []byte, started time.Time) (time.Duration, error) {
	subject := uint64(le.Uint32(s[16:]))
	if s[8] == clockEvent {
		timeout := time.Duration(min(le.Uint64(s[24:]), math.MaxInt64))
		if s[40]&absoluteTime != 0 {
			return max(0, timeout-time.Duration(now(subject))), nil
		}
		return max(0, timeout-time.Since(started)), nil
	}
	f := g.file(subject)
	if f == nil {
		return 0, errno.EBADF
	}
	if s[8] == readEvent && !f.Ready() {
		return pollInterval, nil
	}
	return 0, nil
}
