package wasi

import (
	"context"
	"math"
	"time"

	"github.com/leash/leash/internal/errno"
)

const (
	subscriptionSize, eventSize = 48, 32
	maxSubscriptions            = 4096
	clockEvent, readEvent       = 0, 1
	absoluteTime                = 1
	hungUpFlag                  = 1
	// A descriptor is looked at again after a tenth of the time waited so far, within these bounds.
	shortestPoll, longestPoll = 20 * time.Microsecond, 2 * time.Millisecond
)

// Where the fields are in a subscription, and in an event. Both start with the user's data.
const (
	kindAt, subjectAt, timeoutAt, clockFlagsAt            = 8, 16, 24, 40
	eventErrorAt, eventKindAt, eventBytesAt, eventFlagsAt = 8, 10, 16, 24
)

func (g *guest) pollOneoff(subscriptionsAt, eventsAt, count, readyAt word) error {
	if count == 0 || count > maxSubscriptions {
		return errno.EINVAL
	}
	subscriptions, events := g.bytes(subscriptionsAt, count*subscriptionSize), g.bytes(eventsAt, count*eventSize)
	result, started := g.bytes(readyAt, wordSize), time.Now()
	ready, pause := g.collectEvents(subscriptions, events, started)
	wait := func(ctx context.Context) error {
		for ready == 0 {
			if err := sleep(ctx, pause); err != nil {
				return err
			}
			ready, pause = g.collectEvents(subscriptions, events, started)
		}
		return nil
	}
	var err error
	if g.process == nil {
		err = wait(context.Background())
	} else if ready == 0 {
		err = g.interruptible(wait)
	}
	le.PutUint32(result, uint32(ready))
	return err
}

// collectEvents writes an event for each subscription that has fired, and returns how long to wait before looking again.
func (g *guest) collectEvents(subscriptions, events []byte, started time.Time) (ready int, pause time.Duration) {
	pause = math.MaxInt64
	for s := subscriptions; len(s) > 0; s = s[subscriptionSize:] {
		var event [eventSize]byte
		remaining := g.untilReady(s, event[:], started)
		pause = min(pause, remaining)
		if remaining == 0 {
			userData, kind := le.Uint64(s), s[kindAt]
			le.PutUint64(event[:], userData)
			event[eventKindAt] = kind
			copy(events[ready*eventSize:], event[:])
			ready++
		}
	}
	return ready, pause
}

// untilReady returns how long to wait before looking at a subscription again, or 0 if it has fired.
func (g *guest) untilReady(s, event []byte, started time.Time) time.Duration {
	kind, subject := s[kindAt], word(le.Uint32(s[subjectAt:]))
	if kind == clockEvent {
		timeout := time.Duration(min(le.Uint64(s[timeoutAt:]), math.MaxInt64))
		if s[clockFlagsAt]&absoluteTime != 0 {
			return max(0, timeout-time.Duration(now(subject)))
		}
		return max(0, timeout-time.Since(started))
	}
	f := g.file(subject)
	if f == nil {
		le.PutUint16(event[eventErrorAt:], uint16(errno.WASI(errno.EBADF)))
		return 0
	}
	poll := f.PollWrite
	if kind == readEvent {
		poll = f.PollRead
	}
	state := poll()
	if !state.Ready {
		return min(max(time.Since(started)/10, shortestPoll), longestPoll)
	}
	le.PutUint64(event[eventBytesAt:], uint64(state.Unread))
	if state.HungUp {
		event[eventFlagsAt] = hungUpFlag
	}
	return 0
}
