package wasi

import (
	"io"
	"testing"
	"time"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/errno"
)

// Places in the memory of onFile's guest, which starts with the name "f".
const (
	theVector = 8
	theResult = 16
	theBuffer = 64
)

// onFile runs a check with the new file /f open, and a vector that holds its name.
func onFile(t *testing.T, flags word, check func(g *guest, fd word)) {
	stop := inProcess("", time.Minute, func(p *proc.Process) {
		const create = 1
		g := plainGuest(p, append([]byte("f"), make([]byte, 1023)...))
		defer g.close()
		g.put32(theVector+wordSize, 1)
		if err := g.pathOpen(rootFD, 0, 0, 1, create, rightRead|rightWrite, 0, flags, theResult); err != nil {
			t.Error(err)
			return
		}
		check(g, word(le.Uint32(g.bytes(theResult, wordSize))))
	})
	must(t, stop)
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if errno.WASI(got) != errno.WASI(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFlagsAreKeptAndAppendingSwitches(t *testing.T) {
	const syncFlag = 16
	onFile(t, appendFlag|syncFlag, func(g *guest, fd word) {
		for _, step := range []struct{ flags, size word }{{appendFlag | syncFlag, 1}, {0, 1}, {appendFlag, 2}} {
			if step.flags&syncFlag == 0 {
				wantError(t, g.fdFdstatSetFlags(fd, step.flags), nil)
			}
			wantError(t, g.fdSeek(fd, 0, io.SeekStart, theResult), nil)
			wantError(t, g.fdWrite(fd, theVector, 1, theResult), nil)
			wantError(t, g.fdFdstatGet(fd, theBuffer), nil)
			info, _ := g.describe(fd)
			if flags := word(g.bytes(theBuffer+2, 1)[0]); flags != step.flags || word(info.Size) != step.size {
				t.Errorf("got the flags %d and %d bytes, want %v", flags, info.Size, step)
			}
		}
	})
}

func TestAListingHasInodeNumbers(t *testing.T) {
	onFile(t, 0, func(g *guest, fd word) {
		const afterDots = 2
		wantError(t, g.fdReaddir(rootFD, theBuffer, 64, afterDots, theResult), nil)
		info, _ := g.describe(fd)
		if listed := le.Uint64(g.bytes(theBuffer+8, 8)); listed != info.Inode {
			t.Errorf("listed %d for %d", listed, info.Inode)
		}
	})
}

func TestSenselessCallsAreRefused(t *testing.T) {
	const givenAndCurrent, directory, writing = 3, 2, 2
	onFile(t, 0, func(g *guest, fd word) {
		wantError(t, g.fdFilestatSetTimes(fd, 1, 1, givenAndCurrent), errno.EINVAL)
		wantError(t, g.pathFilestatSetTimes(rootFD, 0, 0, 1, 1, 1, givenAndCurrent<<2), errno.EINVAL)
		wantError(t, g.sockShutdown(fd, writing), errno.ENOTSOCK)
		wantError(t, g.sockShutdown(fd+1, writing), errno.EBADF)
		g.bytes(0, 1)[0] = '.'
		wantError(t, g.pathOpen(rootFD, 0, 0, 1, directory, rightRead, 0, 0, theResult), nil)
		wantError(t, g.fdSeek(fd+1, 0, io.SeekCurrent, theResult), errno.EISDIR)
	})
}
