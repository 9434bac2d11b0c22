package engine

import (
	"sync"
	"time"
)

// clock is a script's timeout. It stands still while the script waits for a
// person or for a module to compile.
type clock struct {
	mu      sync.Mutex
	timer   *time.Timer
	left    time.Duration
	resumed time.Time
	pauses  int
}

// shortestPause keeps a loop of questions that nobody is there to answer from stretching the timeout.
const shortestPause = 20 * time.Millisecond

func startClock(limit time.Duration, expire func()) *clock {
	return &clock{timer: time.AfterFunc(limit, expire), left: limit, resumed: time.Now()}
}

func (c *clock) pause() (resume func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pauses++
	if c.pauses == 1 {
		c.timer.Stop()
		c.left -= time.Since(c.resumed)
	}
	paused := time.Now()
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.pauses--
		if c.pauses == 0 {
			if waited := time.Since(paused); waited < shortestPause {
				c.left -= waited
			}
			c.resumed = time.Now()
			c.timer.Reset(c.left)
		}
	}
}

// stop is a pause that never ends.
func (c *clock) stop() { c.pause() }
