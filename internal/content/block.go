package content

import (
	"crypto/sha256"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// Store holds blocks by their sums.
type Store interface {
	ReadBlock(Sum) ([]byte, error)
}

// ErrDamaged is the error for a block that its store lacks, or gives back changed.
var ErrDamaged = errors.New("a file's content is missing from it, or does not match its checksum")

// Block is up to [BlockSize] bytes. It is safe for concurrent use.
type Block struct {
	// shared is set once a second content may hold it. From then on it does not change.
	shared atomic.Bool

	mu     sync.Mutex
	length int
	data   []byte // nil unless it is in memory
	slot   *slot  // its place in the temporary file, if it ever had one
	store  Store  // set once that holds it
	pinned bool
	sum    Sum // zero until it is asked for
}

func newBlock(data []byte) *Block {
	b := &Block{length: len(data), data: data}
	recent.admit(b, cap(data))
	return b
}

// Stored returns a block that is read from a store when it is needed.
func Stored(store Store, sum Sum, length int) *Block {
	b := &Block{length: length, store: store, sum: sum}
	b.shared.Store(true)
	return b
}

// Len returns how many bytes the block holds, which is 0 for a hole.
func (b *Block) Len() int {
	if b == nil {
		return 0
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.length
}

// Bytes returns a copy of the block's bytes.
func (b *Block) Bytes() ([]byte, error) {
	data := make([]byte, b.Len())
	return data, b.read(data, 0)
}

// Sum returns the SHA-256 of the block's bytes.
func (b *Block) Sum() (Sum, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.sum == (Sum{}) {
		data, err := b.fetch()
		if err != nil {
			return Sum{}, err
		}
		b.sum = sha256.Sum256(data)
	}
	return b.sum, nil
}

func (b *Block) equal(other *Block) bool {
	if b == other || b == nil || other == nil {
		return b == other
	}
	if b.Len() != other.Len() {
		return false
	}
	own, ownErr := b.Sum()
	theirs, theirErr := other.Sum()
	return ownErr == nil && theirErr == nil && own == theirs
}

// SavedIn records that a store now holds the block under its sum, so that no other copy need be kept.
func (b *Block) SavedIn(store Store) {
	b.shared.Store(true)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.store = store
	if !b.pinned {
		b.slot.release()
	}
}

// fetch returns the bytes from wherever they are, without keeping them. The caller holds the lock.
func (b *Block) fetch() ([]byte, error) {
	if b.data != nil {
		return b.data, nil
	}
	if b.slot.held() {
		data := make([]byte, b.length)
		return data, b.slot.read(data, 0)
	}
	data, err := b.store.ReadBlock(b.sum)
	if err == nil && (len(data) != b.length || sha256.Sum256(data) != b.sum) {
		err = ErrDamaged
	}
	return data, err
}

// inMemory runs use with the bytes in b.data, and counts what that adds to memory.
func (b *Block) inMemory(use func()) error {
	b.mu.Lock()
	before := cap(b.data)
	data, err := b.fetch()
	if err == nil {
		b.data = data
		use()
	}
	added := cap(b.data) - before
	b.mu.Unlock()
	recent.admit(b, added)
	return err
}

// read fills p from an offset, with zeros past the block's end.
func (b *Block) read(p []byte, offset int) error {
	stored := min(len(p), max(0, b.Len()-offset))
	clear(p[stored:])
	if stored == 0 {
		return nil
	}
	b.mu.Lock()
	if b.data == nil && b.slot.held() {
		defer b.mu.Unlock()
		return b.slot.read(p[:stored], offset)
	}
	b.mu.Unlock()
	return b.inMemory(func() { copy(p, b.data[offset:]) })
}

// write returns the block that holds p at an offset: this one, unless it is shared or a hole.
func (b *Block) write(p []byte, offset int) (*Block, error) {
	end := offset + len(p)
	if b == nil || b.shared.Load() {
		data := make([]byte, max(b.Len(), end))
		if len(p) < len(data) {
			if err := b.read(data, 0); err != nil {
				return nil, err
			}
		}
		copy(data[offset:], p)
		return newBlock(data), nil
	}
	return b, b.inMemory(func() {
		if end > cap(b.data) {
			b.data = append(make([]byte, 0, min(BlockSize, max(end, 2*b.length))), b.data...)
		}
		b.length = max(b.length, end)
		b.data, b.sum = b.data[:b.length], Sum{}
		copy(b.data[offset:], p)
		b.slot.release()
	})
}

func (b *Block) pin() error {
	b.mu.Lock()
	b.pinned = true
	local := b.data != nil || b.slot.held()
	b.mu.Unlock()
	if local {
		return nil
	}
	return b.inMemory(func() {})
}

// evict takes the bytes out of memory, unless there is no other place for them.
func (b *Block) evict() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.data == nil {
		return
	}
	elsewhere := b.slot.held() || (b.store != nil && !b.pinned)
	if !elsewhere {
		if b.slot == nil {
			b.slot = &slot{}
			runtime.AddCleanup(b, (*slot).release, b.slot)
		}
		if err := b.slot.fill(b.data); err != nil {
			return
		}
	}
	b.data = nil
}
