package tail

import (
	"io"
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/excerpt"
	"github.com/leash/leash/tools/internal/sys"
)

// watcher is tail -f. It polls, since the sandbox has no notifications.
type watcher struct {
	*excerpt.Selection
	byName, retry bool
	interval      time.Duration
	writer        sys.Process // whose end ends the watch, or 0
	current       string      // the file whose label was printed last
}

func (w *watcher) watch(names []string, opened map[string]sys.File) {
	if info, err := sys.Stdin.Stat(); len(names) == 1 && names[0] == "-" && (err != nil || !info.Mode.IsRegular()) {
		return
	}
	for len(opened) > 0 || w.retry {
		w.C.Out.Flush()
		last := w.writer != 0 && !w.writer.Running()
		if !last {
			sys.Sleep(w.interval)
		}
		for _, name := range names {
			if _, open := opened[name]; name != "-" && ((w.byName && open) || (w.retry && !open)) {
				w.reopen(name, opened)
			}
			if f, open := opened[name]; open && w.showNew(f, name) != nil {
				delete(opened, name)
			}
		}
		if last {
			return
		}
	}
	w.C.Fatalf("no files remaining")
}

func (w *watcher) reopen(name string, opened map[string]sys.File) {
	old, wasOpen := opened[name]
	news := "has appeared"
	if wasOpen {
		now, err := sys.Stat(name)
		if before, _ := old.Stat(); err == nil && before.Inode == now.Inode {
			return
		} else if err != nil {
			w.C.Warnf("%s has become inaccessible: %v", cli.Quote(name), err)
		}
		old.Release()
		delete(opened, name)
		news = "has been replaced"
	}
	if f, err := sys.Open(name); err == nil {
		w.C.Warnf("%s %s;  following new file", cli.Quote(name), news)
		opened[name] = f
	}
}

func (w *watcher) showNew(f sys.File, name string) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if at, err := f.Seek(0, io.SeekCurrent); err == nil && info.Mode.IsRegular() && at > info.Size {
		w.C.Warnf("%s: file truncated", cli.QuoteIfNeeded(name))
		if _, err := f.Seek(0, io.SeekStart); err != nil {
			return err
		}
	}
	return cli.EachBlock(f, func(block []byte) {
		if w.current != name {
			w.current = name
			w.Label(name)
		}
		w.C.Out.Bytes(block)
	})
}
