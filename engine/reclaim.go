package engine

import (
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// A shorter script cannot have allocated enough to matter.
	shortestHeavyCall = 20 * time.Millisecond
	leastReclaimed    = 48 << 20
)

// heapAtRest is what the process's heap took after the last reclaim, or less.
var heapAtRest struct {
	sync.Mutex
	bytes uint64
}

// reclaimAfter gives the memory of a heavy script back to the system. Go would let the heap grow to twice
// what that script held, so the next could add its own. No setting of the runtime changes. A large
// process has to grow by half, so that a program which embeds leash pays for few collections.
func reclaimAfter(took time.Duration) {
	if took < shortestHeavyCall || !heapAtRest.TryLock() {
		return
	}
	defer heapAtRest.Unlock()
	now := heapBytes()
	heapAtRest.bytes = min(heapAtRest.bytes, now)
	if now-heapAtRest.bytes > max(leastReclaimed, heapAtRest.bytes/2) {
		debug.FreeOSMemory()
		heapAtRest.bytes = heapBytes()
	}
}

func heapBytes() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}
