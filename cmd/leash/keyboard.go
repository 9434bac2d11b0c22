package main

import (
	"context"
	"io"
	"sync"
)

// keyboard lets several readers take turns at a terminal. A read that is given
// up cannot be taken back from the system, so what it brings goes to the next reader.
type keyboard struct {
	source io.Reader

	mu       sync.Mutex
	changed  *sync.Cond
	reading  bool
	unread   []byte
	err      error
	reserved bool
}

func newKeyboard(source io.Reader) *keyboard {
	k := &keyboard{source: source}
	k.changed = sync.NewCond(&k.mu)
	return k
}

func (k *keyboard) update(change func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	change()
	k.changed.Broadcast()
}

// reserve keeps what is typed from all but urgent readers.
func (k *keyboard) reserve() (release func()) {
	k.update(func() { k.reserved = true })
	return func() { k.update(func() { k.reserved = false }) }
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (k *keyboard) reader(ctx context.Context, urgent bool) io.Reader {
	return readerFunc(func(p []byte) (n int, err error) {
		defer context.AfterFunc(ctx, func() { k.update(func() {}) })()
		k.mu.Lock()
		defer k.mu.Unlock()
		for ; ctx.Err() == nil; k.changed.Wait() {
			switch {
			case k.reserved && !urgent:
			case len(k.unread) > 0:
				n = copy(p, k.unread)
				k.unread = k.unread[n:]
				return n, nil
			case k.err != nil:
				err, k.err = k.err, nil // on a terminal, more may follow Ctrl-D
				return 0, err
			case !k.reading:
				k.reading = true
				go k.fetch()
			}
		}
		return 0, io.EOF
	})
}

func (k *keyboard) fetch() {
	buf := make([]byte, 4096)
	n, err := k.source.Read(buf)
	k.update(func() { k.reading, k.unread, k.err = false, buf[:n], err })
}
