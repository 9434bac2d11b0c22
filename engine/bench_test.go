package engine_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/leash/leash/engine"
)

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // pools and finalizers take a second round
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkCall(b *testing.B) {
	for _, script := range []string{"echo hello", "echo hello | cat", "echo hello | tr a-z A-Z"} {
		s := sandboxUnder(b, open)
		b.Run(script, func(b *testing.B) {
			_, err := s.Run(b.Context(), script)
			for err == nil && b.Loop() {
				_, err = s.Run(b.Context(), script)
			}
			must(b, err)
		})
	}
}

func BenchmarkIdleSandbox(b *testing.B) {
	const count = 200
	e, mounts := newEngine(b, open, engine.Config{}), []engine.Mount{{Source: hostFolder(b, "file", "x")}}
	use := func() { expect(b, newSandbox(b, e, engine.SandboxConfig{Mounts: mounts}), "v=1; cat file", 0, "x") }
	use()
	before := liveHeap()
	for range count {
		use()
	}
	b.ReportMetric((liveHeap()-before)/count/1000, "KB/sandbox")
}

// BenchmarkSoak makes 50,000 mixed calls, some cancelled, in 64 sandboxes of one engine. Run it with -benchtime 1x.
func BenchmarkSoak(b *testing.B) {
	const sandboxes, rounds, callsPerRound = 64, 10, 79
	scripts := []string{
		"echo hello | tr a-z A-Z", "seq 500 | sort -r | head -n 3 > /tmp/f; cat /tmp/f", "grep -rn x .; sed -i s/x/x/ file; changes list",
		"n=$((n + 1)); a=({1..99}); f() { echo $1; }; f $(f 1)", "yes | head -n 1", "awk '{ print NF }' file", "missing; if",
		"sleep 9 & while :; do echo | cat; done",
	}
	e, dir := newEngine(b, open, engine.Config{}), hostFolder(b, "file", "x\n")
	var all []*engine.Sandbox
	for range sandboxes {
		all = append(all, newSandbox(b, e, engine.SandboxConfig{Mounts: []engine.Mount{{Source: dir}}}))
	}
	var heap, resident []float64
	for range rounds {
		var working sync.WaitGroup
		for i, s := range all {
			working.Go(func() {
				for call := range callsPerRound {
					which, limit := (i+call)%len(scripts), time.Minute
					if which == len(scripts)-1 || call%13 == 0 {
						limit = time.Duration(1+call%5) * time.Millisecond
					}
					ctx, cancel := context.WithTimeout(b.Context(), limit)
					r, err := s.Run(ctx, scripts[which])
					if ctx.Err() == nil && (err != nil || (r.ExitCode != 0 && r.ExitCode != 2)) {
						b.Errorf("%s: %+v, %v", scripts[which], r, err)
					}
					cancel()
				}
			})
		}
		working.Wait()
		heap, resident = append(heap, liveHeap()/1e6), append(resident, residentMB())
	}
	b.Logf("after each round, in MB: live heap %.1f, resident %.0f; %d goroutines", heap, resident, runtime.NumGoroutine())
	if heap[rounds-1] > 1.1*heap[1] {
		b.Error("the heap grew after warming up")
	}
}

// residentMB is 0 where the system does not tell.
func residentMB() float64 {
	var size, pages float64
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &size, &pages)
	return pages * float64(os.Getpagesize()) / 1e6
}
