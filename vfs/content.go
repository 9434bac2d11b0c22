package vfs

import "slices"

const chunkSize = 64 << 10

// content is a file's bytes in chunks, so that growing moves nothing and a
// snapshot copies nothing. What a chunk lacks of its length reads as zeros.
type content struct {
	size   int64
	chunks []chunk
}

type chunk struct {
	bytes  []byte
	shared bool
}

func (c *content) clone() *content {
	for i := range c.chunks {
		c.chunks[i].shared = true
	}
	return &content{c.size, slices.Clone(c.chunks)}
}

func (c *content) readAt(p []byte, offset int64) int {
	p = p[:min(int64(len(p)), max(0, c.size-offset))]
	for done := 0; done < len(p); {
		at := offset + int64(done)
		within := int(at % chunkSize)
		part := p[done:min(len(p), done+chunkSize-within)]
		stored := c.chunks[at/chunkSize].bytes
		clear(part[copy(part, stored[min(within, len(stored)):]):])
		done += len(part)
	}
	return len(p)
}

// writeAt writes within the content's size.
func (c *content) writeAt(p []byte, offset int64) {
	for len(p) > 0 {
		ch := &c.chunks[offset/chunkSize]
		within := int(offset % chunkSize)
		end := min(chunkSize, within+len(p))
		if had := len(ch.bytes); ch.shared || end > cap(ch.bytes) {
			own := make([]byte, max(had, end), min(chunkSize, max(end, 2*had)))
			copy(own, ch.bytes)
			*ch = chunk{bytes: own}
		} else if end > had {
			ch.bytes = ch.bytes[:end]
			clear(ch.bytes[had:])
		}
		n := copy(ch.bytes[within:end], p)
		p, offset = p[n:], offset+int64(n)
	}
}

func (c *content) resize(size int64) {
	count := int((size + chunkSize - 1) / chunkSize)
	if size < c.size {
		c.chunks = slices.Clone(c.chunks[:count])
		if tail := int(size % chunkSize); tail > 0 && tail < len(c.chunks[count-1].bytes) {
			// A copy, because the quota no longer counts the rest of the chunk.
			c.chunks[count-1] = chunk{bytes: slices.Clone(c.chunks[count-1].bytes[:tail])}
		}
	}
	for len(c.chunks) < count {
		c.chunks = append(c.chunks, chunk{})
	}
	c.size = size
}

// resize sets the size of an owned file, within the quota.
func (f *FS) resize(data *content, size int64) error {
	if err := f.charge(size - data.size); err != nil {
		return err
	}
	data.resize(size)
	return nil
}
