package reactor

import (
	"runtime"
	"runtime/debug"

	"github.com/leash/leash/tools/internal/sys"
)

//go:wasmexport run
func run() int32 { return int32(dispatch()) }

func finish(int) {}

// spareHeap is what a command can allocate before its memory grows. The host
// discards an instance that grew, and resets the others at a cost per byte.
const spareHeap = 1 << 20

var ballast []byte

// prepare runs before the host saves the memory that every command starts from.
func prepare() {
	ballast = make([]byte, spareHeap)
	ballast = nil
	runtime.GC()
	// Collection is slow in wasm, so put it off until the sandbox's limit is near.
	debug.SetGCPercent(300)
	debug.SetMemoryLimit(sys.MemoryLimit() / 2)
}
