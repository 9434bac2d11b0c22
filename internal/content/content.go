// Package content holds the bytes of the overlay's files, in blocks.
//
// A block is in memory while it is in recent use. After that it is in a private
// temporary file, or in the [Store] that has saved it. Copies share their blocks.
package content

import (
	"context"
	"crypto/sha256"
	"io"
	"slices"
)

// BlockSize is the most that one block holds.
const BlockSize = 64 << 10

// Sum is a SHA-256.
type Sum [sha256.Size]byte

// Content is a file's bytes. Its zero value is empty. It may be read
// concurrently, but a write needs the caller's lock.
type Content struct {
	size int64
	// What a block lacks of its length reads as zeros, and so does a nil block.
	blocks []*Block
}

// Of returns a content that holds a copy of data.
func Of(data []byte) *Content {
	c := &Content{}
	c.Resize(int64(len(data)))
	for i := range c.blocks {
		part := data[i*BlockSize : min(len(data), (i+1)*BlockSize)]
		c.blocks[i] = newBlock(slices.Clone(part))
	}
	return c
}

// FromBlocks is the reverse of [Content.Blocks]. There must be BlockCount(size) of them.
func FromBlocks(size int64, blocks []*Block) *Content { return &Content{size, blocks} }

// BlockCount returns how many blocks a content of some size has.
func BlockCount(size int64) int64 {
	if size == 0 {
		return 0
	}
	return (size-1)/BlockSize + 1
}

// Read reads all of r. It asks reserve before it keeps more bytes, and stops at an error from that.
func Read(ctx context.Context, r io.Reader, expected int64, reserve func(bytes int64) error) (*Content, error) {
	c := &Content{}
	buf := make([]byte, min(max(expected, 0)+1, BlockSize))
	for ctx.Err() == nil {
		n, readErr := r.Read(buf)
		if err := reserve(int64(n)); err != nil {
			return nil, err
		}
		offset := c.size
		c.Resize(offset + int64(n))
		if err := c.WriteAt(buf[:n], offset); err != nil {
			return nil, err
		}
		if readErr == io.EOF {
			return c, nil
		}
		if readErr != nil {
			return nil, readErr
		}
	}
	return nil, ctx.Err()
}

// Size returns the length in bytes, which is 0 for nil.
func (c *Content) Size() int64 {
	if c == nil {
		return 0
	}
	return c.size
}

// Blocks returns the blocks of a content that is no longer written, with nil for a hole.
func (c *Content) Blocks() []*Block {
	if c == nil {
		return nil
	}
	return c.blocks
}

// Clone returns an independent copy, without copying any block. It is nil for nil.
func (c *Content) Clone() *Content {
	if c == nil {
		return nil
	}
	for _, b := range c.blocks {
		if b != nil {
			b.shared.Store(true)
		}
	}
	return &Content{c.size, slices.Clone(c.blocks)}
}

// Pin keeps the bytes within reach of this process, even after their store has dropped them.
func (c *Content) Pin(ctx context.Context) error {
	for _, b := range c.Blocks() {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if b == nil {
			continue
		}
		if err := b.pin(); err != nil {
			return err
		}
	}
	return nil
}

// ReadAt is io.ReaderAt's.
func (c *Content) ReadAt(p []byte, offset int64) (int, error) {
	wanted := len(p)
	p = p[:min(int64(wanted), max(0, c.size-offset))]
	for done := 0; done < len(p); {
		at := offset + int64(done)
		within := int(at % BlockSize)
		part := p[done:min(len(p), done+BlockSize-within)]
		if err := c.blocks[at/BlockSize].read(part, within); err != nil {
			return done, err
		}
		done += len(part)
	}
	if len(p) < wanted {
		return len(p), io.EOF
	}
	return wanted, nil
}

// Reader reads the content from its start.
func (c *Content) Reader() io.Reader { return io.NewSectionReader(c, 0, c.size) }

// Bytes returns the whole content.
func (c *Content) Bytes() ([]byte, error) {
	data := make([]byte, c.size)
	_, err := c.ReadAt(data, 0)
	return data, err
}

// WriteAt writes within the content's size.
func (c *Content) WriteAt(p []byte, offset int64) error {
	for len(p) > 0 {
		index, within := offset/BlockSize, int(offset%BlockSize)
		part := p[:min(len(p), BlockSize-within)]
		written, err := c.blocks[index].write(part, within)
		if err != nil {
			return err
		}
		c.blocks[index] = written
		p, offset = p[len(part):], offset+int64(len(part))
	}
	return nil
}

// Resize grows the content with zeros. To shorten it, use [Content.Truncate].
func (c *Content) Resize(size int64) {
	missing := int(BlockCount(size)) - len(c.blocks)
	c.blocks, c.size = append(c.blocks, make([]*Block, missing)...), size
}

// Truncate sets the size.
func (c *Content) Truncate(size int64) error {
	if size >= c.size {
		c.Resize(size)
		return nil
	}
	blocks := slices.Clone(c.blocks[:BlockCount(size)])
	last, tail := len(blocks)-1, int(size%BlockSize)
	if tail > 0 && blocks[last] != nil && tail < blocks[last].Len() {
		// A copy, because the quota no longer counts the rest of the block.
		kept := make([]byte, tail)
		if err := blocks[last].read(kept, 0); err != nil {
			return err
		}
		blocks[last] = newBlock(kept)
	}
	c.blocks, c.size = blocks, size
	return nil
}

// Sum returns the SHA-256 of the bytes.
func (c *Content) Sum() (Sum, error) {
	if len(c.blocks) == 1 && int64(c.blocks[0].Len()) == c.size {
		return c.blocks[0].Sum()
	}
	h := sha256.New()
	_, err := io.Copy(h, c.Reader())
	return Sum(h.Sum(nil)), err
}

// SameBlocks reports whether two contents, which may be nil, are made of equal
// blocks. It reads none that is stored, and may tell a hole from written zeros.
func (c *Content) SameBlocks(other *Content) bool {
	if c == nil || other == nil {
		return c == other
	}
	return c.size == other.size && slices.EqualFunc(c.blocks, other.blocks, (*Block).equal)
}
