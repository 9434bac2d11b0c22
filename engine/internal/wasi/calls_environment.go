package wasi

import (
	"crypto/rand"
	"slices"
	"time"

	"github.com/leash/leash/internal/errno"
)

func (g *guest) argsGet(pointersAt, textAt word) error {
	return g.putStrings(g.command.Args, pointersAt, textAt)
}

func (g *guest) argsSizesGet(countAt, sizeAt word) error {
	return g.putSizes(g.command.Args, countAt, sizeAt)
}

func (g *guest) environGet(pointersAt, textAt word) error {
	return g.putStrings(g.environment(), pointersAt, textAt)
}

func (g *guest) environSizesGet(countAt, sizeAt word) error {
	return g.putSizes(g.environment(), countAt, sizeAt)
}

// environment makes sure of PWD for a plain WASI command, since Go's port takes its directory from that.
func (g *guest) environment() []string {
	if g.module.Pooled || g.isPOSIX() {
		return g.command.Env
	}
	env := slices.DeleteFunc(slices.Clone(g.command.Env), func(pair string) bool { return len(pair) >= 4 && pair[:4] == "PWD=" })
	return append(env, "PWD="+g.process.Dir())
}

func (g *guest) putSizes(list []string, countAt, sizeAt uint64) error {
	size := 0
	for _, s := range list {
		size += len(s) + 1
	}
	g.put32(countAt, uint32(len(list)))
	g.put32(sizeAt, uint32(size))
	return nil
}

func (g *guest) putStrings(list []string, pointers, text uint64) error {
	for i, s := range list {
		g.put32(pointers+4*uint64(i), uint32(text))
		place := g.bytes(text, uint64(len(s))+1)
		place[copy(place, s)] = 0
		text += uint64(len(place))
	}
	return nil
}

const (
	realtimeClock = 0
	lastClock     = 3
)

// monotonicZero lies before any module's saved state, so that no run sees time go back.
var monotonicZero = time.Now().Add(-time.Second)

func now(clock uint64) int64 {
	if clock == realtimeClock {
		return time.Now().UnixNano()
	}
	return int64(time.Since(monotonicZero))
}

func (g *guest) clockResGet(clock, resultAt word) error {
	if clock > lastClock {
		return errno.EINVAL
	}
	g.put64(resultAt, uint64(time.Microsecond))
	return nil
}

func (g *guest) clockTimeGet(clock word, _ int64, resultAt word) error {
	if clock > lastClock {
		return errno.EINVAL
	}
	g.put64(resultAt, uint64(now(clock)))
	return nil
}

// hostWorkUnit bounds what one step of a call does before it looks whether the process was killed.
const hostWorkUnit = 1 << 20

func (g *guest) randomGet(bufferAt, bufferLen word) error {
	for part := range slices.Chunk(g.bytes(bufferAt, bufferLen), hostWorkUnit) {
		g.stopIfKilled()
		_, _ = rand.Read(part) // documented never to fail
	}
	return nil
}
