package proc

import (
	"io"
	"math"

	"github.com/leash/leash/internal/errno"
)

// Unlimited is the value of a Limit that never applies.
const Unlimited = math.MaxInt64

const sigXFSZ Signal = 25

// A Limit applies at Soft, which a process may raise as far as Hard.
type Limit struct{ Soft, Hard int64 }

// Limits are those that a script can put on itself with ulimit. Children inherit them.
type Limits struct{ OpenFiles, FileSize Limit }

var startingLimits = Limits{OpenFiles: Limit{MaxFiles, MaxFiles}, FileSize: Limit{Unlimited, Unlimited}}

// CheckFileSize fails, and raises SIGXFSZ, if no file may be made that large.
func (p *Process) CheckFileSize(size int64) error {
	if size <= p.Limits.FileSize.Soft {
		return nil
	}
	_ = p.Signal(sigXFSZ) // a valid signal cannot fail
	return errno.EFBIG
}

// writeLimited writes as much to a regular file as the limit on its size allows.
func (p *Process) writeLimited(f *File, data []byte) (int, error) {
	offset, err := f.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	if info, err := f.Stat(); err == nil && f.appends {
		offset = info.Size
	}
	room := max(p.Limits.FileSize.Soft-offset, 0)
	n, err := f.stream.write(p.ctx, data[:min(room, int64(len(data)))])
	if err == nil && n < len(data) {
		err = p.CheckFileSize(Unlimited)
	}
	return n, err
}
