package proc

import (
	"slices"
	"sync"

	"github.com/leash/leash/internal/errno"
)

// LockKind is how a range of a file is held.
type LockKind int

// Asking for Unlocked gives a range up.
const (
	Unlocked LockKind = iota
	Shared
	Sole
)

// Lock is an advisory lock on the bytes from Start up to End.
type Lock struct {
	Kind       LockKind
	Start, End int64
	// ByFile makes it a lock of flock(2), which an open file holds until its last close.
	// Otherwise it is one of fcntl(2), which the process holds. The two sorts do not meet.
	ByFile bool
	// PID is the holder's, in an answer.
	PID int
}

type heldLock struct {
	Lock
	inode uint64
	file  *File // if ByFile
}

// maxLocks bounds a script's locks, which no budget pays for.
const maxLocks = 4096

type lockTable struct {
	mu   sync.Mutex
	held []heldLock
}

func (p *Process) wantedLock(f *File, lock Lock) (heldLock, error) {
	info, err := f.Stat()
	wanted := heldLock{Lock: lock, inode: info.Inode}
	wanted.PID = p.PID
	if lock.ByFile {
		wanted.file, wanted.PID = f, 0
	}
	return wanted, err
}

func (l heldLock) overlaps(other heldLock) bool {
	return l.inode == other.inode && l.ByFile == other.ByFile && l.Start < other.End && other.Start < l.End
}

func (l heldLock) sameHolder(other heldLock) bool { return l.file == other.file && l.PID == other.PID }

func (t *lockTable) obstacle(wanted heldLock) Lock {
	t.held = slices.DeleteFunc(t.held, func(l heldLock) bool { return l.ByFile && l.file.refs.Load() == 0 })
	for _, l := range t.held {
		excludes := wanted.Kind == Sole || (wanted.Kind == Shared && l.Kind == Sole)
		if excludes && l.overlaps(wanted) && !l.sameHolder(wanted) {
			return l.Lock
		}
	}
	return Lock{}
}

// LockInTheWay returns another's lock that keeps this one from being taken. Its Kind is Unlocked if there is none.
func (p *Process) LockInTheWay(f *File, lock Lock) (Lock, error) {
	wanted, err := p.wantedLock(f, lock)
	table := &p.system.locks
	table.mu.Lock()
	defer table.mu.Unlock()
	return table.obstacle(wanted), err
}

// SetLock takes, changes or gives up a lock. It fails with EAGAIN rather than wait.
func (p *Process) SetLock(f *File, lock Lock) error {
	wanted, err := p.wantedLock(f, lock)
	if err != nil {
		return err
	}
	table := &p.system.locks
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.obstacle(wanted).Kind != Unlocked {
		return errno.EAGAIN
	}
	var held []heldLock
	for _, l := range table.held {
		if l.overlaps(wanted) && l.sameHolder(wanted) {
			held = append(held, l.without(wanted.Lock)...)
		} else {
			held = append(held, l)
		}
	}
	if wanted.Kind != Unlocked {
		held = append(held, wanted)
	}
	if len(held) > maxLocks {
		return errno.ENOMEM
	}
	table.held = held
	return nil
}

// without returns what is left of a lock on either side of a range.
func (l heldLock) without(gap Lock) []heldLock {
	before, after := l, l
	before.End, after.Start = gap.Start, gap.End
	return slices.DeleteFunc([]heldLock{before, after}, func(part heldLock) bool { return part.Start >= part.End })
}

// ReleaseLocks gives up all that the process holds through fcntl(2).
func (p *Process) ReleaseLocks() {
	table := &p.system.locks
	table.mu.Lock()
	defer table.mu.Unlock()
	table.held = slices.DeleteFunc(table.held, func(l heldLock) bool { return l.PID == p.PID })
}
