package sort

import (
	"math/bits"
	"unsafe"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
)

const (
	largestBlock  = 1 << 20
	chunkBytes    = 7 // the eighth byte of a chunk says how many of these the record has
	smallRange    = 24
	fetchedAtOnce = 64
)

// item locates a record: its encoded keys, then its line and delimiter. It has
// no pointers, so the collector never looks at it.
type item struct {
	chunk                   uint64 // the bytes being compared now
	block, start, line, end uint32
}

// batch holds as many records as fit in memory.
type batch struct {
	*sorter
	blocks [][]byte
	items  []item
	record []byte
	size   int64
	// fetched keeps the compiler from dropping the loads of fetch.
	fetched byte
}

func (b *batch) add(line []byte) {
	const slack = 8 // a chunk is loaded as a whole word
	if len(b.keys) > 0 {
		b.record = b.appendKeys(b.record[:0], line)
	}
	last, need := len(b.blocks)-1, len(b.record)+len(line)+1
	if last < 0 || cap(b.blocks[last])-len(b.blocks[last]) < need+slack {
		b.blocks = append(b.blocks, make([]byte, 0, max(need+slack, int(min(b.size+cli.BlockSize/4, largestBlock)))))
		last++
	}
	if len(b.items) == cap(b.items) {
		b.items = append(make([]item, 0, 3*len(b.items)+64), b.items...)
	}
	block := b.blocks[last]
	start := uint32(len(block))
	b.blocks[last] = append(append(append(block, b.record...), line...), b.end)
	b.items = append(b.items, item{0, uint32(last), start, start + uint32(len(b.record)), start + uint32(need) - 1})
	b.size += int64(need) + 3*int64(unsafe.Sizeof(item{}))
}

// drain writes the records in order and forgets them.
func (b *batch) drain(out *cli.Writer) {
	b.sort()
	b.write(out)
	b.blocks, b.items, b.size = nil, b.items[:0], 0
}

func (b *batch) write(out *cli.Writer) {
	var previous []byte
	for i, it := range b.items {
		if i%fetchedAtOnce == 0 {
			b.fetch(b.items[i:min(i+fetchedAtOnce, len(b.items))])
		}
		block := b.blocks[it.block]
		if b.unique {
			compared := block[it.start:b.comparedEnd(&it)]
			if i > 0 && string(compared) == string(previous) {
				continue
			}
			previous = compared
		}
		out.Buf = append(out.Buf, block[it.line:it.end+1]...)
		out.FlushIfFull()
	}
}

// fetch brings lines into the processor's cache. In so short a loop, it waits for many of them at once.
func (b *batch) fetch(items []item) {
	blocks, sum := b.blocks, byte(0)
	for i := range items {
		it := &items[i]
		block := blocks[it.block]
		sum += block[it.line] + block[it.end]
	}
	b.fetched = sum
}

func (b *batch) comparedEnd(it *item) uint32 {
	if b.stable {
		return it.line
	}
	return it.end
}

// span is a range of items that agree on their first depth bytes.
type span struct {
	from, to int
	depth    uint32
	loaded   bool // the chunks are those at depth
}

// sort is a stable radix sort from the most significant byte, which skips the bytes that a range shares.
func (b *batch) sort() {
	spare := make([]item, len(b.items))
	for work := []span{{to: len(b.items)}}; len(work) > 0 && len(b.items) > 1; {
		s := work[len(work)-1]
		work = work[:len(work)-1]
		items := b.items[s.from:s.to]
		switch differing := b.load(items, &s); {
		case differing == 0:
		case len(items) <= smallRange:
			insertionSort(items)
			work = appendTies(work, items, s)
		default:
			work = distribute(work, items, spare, s, uint(63-bits.LeadingZeros64(differing))&^7)
		}
	}
}

// load deepens the span to the first chunks that differ, and returns the bits in which they do: none if the records are equal.
func (b *batch) load(items []item, s *span) (differing uint64) {
	blocks, flip := b.blocks, uint64(0)
	if b.backwards {
		flip = ^flip
	}
	for ; ; s.depth, s.loaded = s.depth+chunkBytes, false {
		if !s.loaded {
			// The first loop is short, so that the processor waits for many records at once.
			for i := range items {
				it := &items[i]
				it.chunk = lines.Word(blocks[it.block], int(it.start+s.depth))
			}
			for i := range items {
				it := &items[i]
				left := uint64(min(b.comparedEnd(it)-it.start-s.depth, chunkBytes+1))
				it.chunk = (bits.ReverseBytes64(it.chunk)&^(^uint64(0)>>(8*min(left, chunkBytes)&63)) | left) ^ flip
			}
		}
		some, all := uint64(0), ^uint64(0)
		for i := range items {
			some, all = some|items[i].chunk, all&items[i].chunk
		}
		if some != all || !continues(all) {
			return some ^ all
		}
	}
}

// continues reports whether a record goes on after a chunk, inverted or not.
func continues(chunk uint64) bool { return byte(chunk) == chunkBytes+1 || ^byte(chunk) == chunkBytes+1 }

func insertionSort(items []item) {
	for i := 1; i < len(items); i++ {
		it, j := items[i], i
		for ; j > 0 && items[j-1].chunk > it.chunk; j-- {
			items[j] = items[j-1]
		}
		items[j] = it
	}
}

func appendTies(work []span, items []item, s span) []span {
	for i, j := 0, 1; i < len(items); i, j = j, j+1 {
		for j < len(items) && items[j].chunk == items[i].chunk {
			j++
		}
		if j-i > 1 && continues(items[i].chunk) {
			work = append(work, span{s.from + i, s.from + j, s.depth + chunkBytes, false})
		}
	}
	return work
}

// distribute orders the items by one byte of their chunks, and adds the ranges that it leaves to the work.
func distribute(work []span, items, spare []item, s span, shift uint) []span {
	var next [256]int32
	low, high := byte(0xff), byte(0)
	for i := range items {
		digit := byte(items[i].chunk >> (shift & 63))
		next[digit]++
		low, high = low&digit, high|digit
	}
	at := 0
	for digit := int(low); digit <= int(high); digit++ {
		count := int(next[digit])
		next[digit] = int32(at)
		if count > 1 {
			work = append(work, span{s.from + at, s.from + at + count, s.depth, true})
		}
		at += count
	}
	for i := range items {
		digit := byte(items[i].chunk >> (shift & 63))
		spare[next[digit]] = items[i]
		next[digit]++
	}
	copy(items, spare)
	return work
}
