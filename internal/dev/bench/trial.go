package main

import (
	"fmt"
	"slices"
	"time"
)

// sample is one run of a script.
type sample struct {
	stdout string
	time   time.Duration
	peakMB float64 // of a fresh process
}

// trial is one way of running a script, and what came of it.
type trial struct {
	run    func() (sample, error)
	median time.Duration
	peakMB float64
	err    error
	remark string
}

// inTurns times the trials one run each at a time, so that a busy spell of the machine slows them alike.
// It takes about two seconds, and at least nine turns unless they are slow.
func inTurns(trials ...*trial) {
	const mostTurns = 500 // bashkit ends a session after 1,000 calls
	times := make([][]time.Duration, len(trials))
	started := time.Now()
	for turn := 0; turn < mostTurns && (time.Since(started) < 2*time.Second || (turn < 9 && time.Since(started) < 10*time.Second)); turn++ {
		for i, t := range trials {
			if t.err == nil {
				var s sample
				s, t.err = t.run()
				times[i] = append(times[i], s.time)
			}
		}
	}
	for i, t := range trials {
		if t.err == nil {
			slices.Sort(times[i])
			t.median = times[i][len(times[i])/2]
		}
	}
}

func once(s sample, err error) *trial { return &trial{median: s.time, peakMB: s.peakMB, err: err} }

func (t *trial) String() string {
	if t.err != nil {
		return t.err.Error()
	}
	text := fmt.Sprintf("%.3g ms", float64(t.median)/float64(time.Millisecond))
	if t.median >= time.Second {
		text = fmt.Sprintf("%.3g s", t.median.Seconds())
	}
	if t.peakMB > 0 {
		text += fmt.Sprintf(", %.0f MB", t.peakMB)
	}
	return text + t.remark
}

// ratio compares with another trial's time, less an overhead. A limit of 0 asks for no comparison.
func (t *trial) ratio(other *trial, overhead time.Duration, limit float64) string {
	if t.err != nil || other.err != nil || limit == 0 {
		return ""
	}
	return against(float64(t.median)/float64(other.median-overhead), limit)
}
