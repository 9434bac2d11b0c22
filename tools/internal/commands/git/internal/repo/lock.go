package repo

import (
	"time"

	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/sys"
)

// fileVersion tells one version of a file from the next. It is zero for a file that does not exist.
type fileVersion struct{ modified, size int64 }

func versionOf(name string) fileVersion {
	info, _ := sys.Lstat(name)
	return fileVersion{info.Mtime, info.Size}
}

// watch notes the version of a file that is about to be read, and may later be written whole.
func (r *Repo) watch(name string) { r.watched[name] = versionOf(name) }

// replaceWatched is Replace, but ends the command if another has written a watched file meanwhile, since that write would be lost.
func (r *Repo) replaceWatched(name string, data []byte) {
	// The lock is held only for a moment, so one that stays is that of a command that was killed.
	const pause, mostPauses = 5 * time.Millisecond, 400
	seen, isWatched := r.watched[name]
	if !isWatched {
		Replace(name, data)
		return
	}
	lock := name + ".writing"
	for pauses := 0; writeTo(lock, sys.Excl, nil) == sys.EEXIST && pauses < mostPauses; pauses++ {
		sys.Sleep(pause)
	}
	defer func() { _ = sys.Unlink(lock) }() // if it could not be made, Replace has said why
	if versionOf(name) != seen {
		fail.Fatalf("another git process has written '%s' meanwhile; run the command again", name)
	}
	Replace(name, data)
	r.watch(name)
}
