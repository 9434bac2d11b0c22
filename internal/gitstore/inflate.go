package gitstore

import (
	"encoding/binary"
	"errors"
	"hash/adler32"

	"github.com/leash/leash/internal/lines"
)

var (
	errDamaged = errors.New("it is corrupt")
	errTooLong = errors.New("it is longer than it says")
)

// The numbers of the DEFLATE format, which RFC 1951 describes.
const (
	storedBlock, fixedBlock, dynamicBlock = 0, 1, 2

	endOfBlock    = 256
	firstLength   = 257
	textSymbols   = 286
	distanceCodes = 30
	lengthCodes   = 19
	// mostBitsPerMatch is what a length and a distance take, with their extra bits.
	mostBitsPerMatch = 48
)

const (
	// readyBits is how many bits a word is sure to hold once it is topped up with whole bytes.
	readyBits = 56
	// shiftMask changes no shift here, but spares the compiler a check for one of 64 or more.
	shiftMask = 63
)

// inflater unpacks a zlib stream that is in memory, into room that is given. Most objects are a few hundred
// bytes, and for those a streaming decompressor spends most of its time in wasm on calls and on large tables.
type inflater struct {
	bitReader
	out    []byte
	filled int

	text, distances           prefixCode
	fixedText, fixedDistances *prefixCode
}

// bitReader gives the bits of its input from the lowest, and zeros past the end.
type bitReader struct {
	in    []byte
	at    int
	bits  uint64
	count uint
}

// refill makes at least readyBits ready.
func (r *bitReader) refill() {
	if r.at+8 <= len(r.in) {
		r.bits |= lines.Word(r.in, r.at) << (r.count & shiftMask)
		r.at, r.count = r.at+int(63-r.count)>>3, r.count|readyBits
		return
	}
	for ; r.count < readyBits; r.at, r.count = r.at+1, r.count+8 {
		if r.at < len(r.in) {
			r.bits |= uint64(r.in[r.at]) << r.count
		}
	}
}

func (r *bitReader) take(n uint) int {
	value := r.bits & (1<<(n&shiftMask) - 1)
	r.bits, r.count = r.bits>>(n&shiftMask), r.count-n
	return int(value)
}

// wholeBytes drops the rest of the current byte, and returns the next n, or nil.
func (r *bitReader) wholeBytes(n int) []byte {
	start := r.at - int(r.count>>3)
	r.at, r.bits, r.count = start+n, 0, 0
	if r.at > len(r.in) {
		return nil
	}
	return r.in[start:r.at]
}

// unpack fills out, and returns how much of it. With errTooLong it has filled all.
func (f *inflater) unpack(out, in []byte) (n int, err error) {
	const deflate, presetDictionary, headerCheck = 8, 0x20, 31
	if len(in) < 2 || in[0]&0x0f != deflate || in[1]&presetDictionary != 0 || binary.BigEndian.Uint16(in)%headerCheck != 0 {
		return 0, errDamaged
	}
	f.bitReader, f.out, f.filled = bitReader{in: in, at: 2}, out, 0
	for isLast := false; !isLast && err == nil; {
		f.refill()
		isLast = f.take(1) == 1
		err = f.block()
	}
	if err != nil {
		return f.filled, err
	}
	if sum := f.wholeBytes(adler32.Size); sum == nil || binary.BigEndian.Uint32(sum) != adler32.Checksum(out[:f.filled]) {
		return 0, errDamaged
	}
	return f.filled, nil
}

func (f *inflater) block() error {
	kind := f.take(2)
	switch kind {
	case storedBlock:
		return f.copyStored()
	case fixedBlock:
		if f.fixedText == nil {
			f.fixedText, f.fixedDistances = fixedCodes()
		}
		return f.decode(f.fixedText, f.fixedDistances)
	case dynamicBlock:
		valid := f.readCodes()
		if valid {
			return f.decode(&f.text, &f.distances)
		}
	}
	return errDamaged
}

func (f *inflater) copyStored() error {
	head := f.wholeBytes(4)
	if head == nil || head[0] != ^head[2] || head[1] != ^head[3] {
		return errDamaged
	}
	data := f.wholeBytes(int(binary.LittleEndian.Uint16(head)))
	if data == nil {
		return errDamaged
	}
	copied := copy(f.out[f.filled:], data)
	f.filled += copied
	if copied < len(data) {
		return errTooLong
	}
	return nil
}

var lengthCodeOrder = [lengthCodes]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// readCodes reads the two codes of a block, which are themselves written in a third.
// The widths of the fields, and the least that each stands for, are those of section 3.2.7 of the RFC.
func (f *inflater) readCodes() bool {
	const repeatPrevious, fewZeros, manyZeros = 16, 17, 18
	texts, distances, given := firstLength+f.take(5), 1+f.take(5), 4+f.take(4)
	var ofLengths [lengthCodes]uint8
	for _, symbol := range lengthCodeOrder[:given] {
		if f.count < 3 {
			f.refill()
		}
		ofLengths[symbol] = uint8(f.take(3))
	}
	if texts > textSymbols || distances > distanceCodes || !f.text.build(ofLengths[:]) {
		return false
	}
	var lengths [textSymbols + distanceCodes]uint8
	at := 0
	for at < texts+distances {
		if f.count < longestCode {
			f.refill()
		}
		entry := f.text.table[f.bits&f.text.mask]
		f.take(entry.length())
		switch symbol := entry.symbol(); {
		case entry == 0 || (symbol == repeatPrevious && at == 0):
			return false
		case symbol == repeatPrevious:
			for end := at + 3 + f.take(2); at < end; at++ {
				lengths[min(at, len(lengths)-1)] = lengths[min(at, len(lengths))-1]
			}
		case symbol == fewZeros:
			at += 3 + f.take(3)
		case symbol == manyZeros:
			at += 11 + f.take(7)
		default:
			lengths[at], at = uint8(symbol), at+1
		}
	}
	return at == texts+distances && f.text.build(lengths[:texts]) && f.distances.build(lengths[texts:at])
}

// literals copies a run of plain bytes. It is the hottest loop, so it calls nothing and keeps its state in variables.
func (f *inflater) literals(text *prefixCode) {
	in, at, bits, count := f.in, f.at, f.bits, f.count
	out, filled, mask := f.out, f.filled, text.mask
	for uint(filled) < uint(len(out)) {
		if count < longestCode {
			if at+8 > len(in) {
				break
			}
			bits |= lines.Word(in, at) << (count & shiftMask)
			at, count = at+int(63-count)>>3, count|readyBits
		}
		entry := text.table[bits&mask&(tableSize-1)]
		if entry == 0 || entry.symbol() >= endOfBlock {
			break
		}
		out[filled] = byte(entry.symbol())
		filled, bits, count = filled+1, bits>>entry.length(), count-entry.length()
	}
	f.at, f.bits, f.count, f.filled = at, bits, count, filled
}

func (f *inflater) next(code *prefixCode) int {
	entry := code.table[f.bits&code.mask&(tableSize-1)]
	if entry == 0 {
		entry = code.search(f.bits)
	}
	f.take(entry.length())
	return entry.symbol()
}

func (f *inflater) decode(text, distances *prefixCode) error {
	for {
		f.literals(text)
		if f.count < mostBitsPerMatch {
			f.refill()
		}
		switch symbol := f.next(text); {
		case symbol == endOfBlock:
			return nil
		case symbol >= textSymbols:
			return errDamaged
		case f.filled == len(f.out):
			return errTooLong
		case symbol < endOfBlock:
			f.out[f.filled], f.filled = byte(symbol), f.filled+1
		default:
			length := lengthSpans[symbol-firstLength].base + f.take(lengthSpans[symbol-firstLength].extraBits)
			symbol = f.next(distances)
			if symbol >= distanceCodes {
				return errDamaged
			}
			if err := f.repeat(distanceSpans[symbol].base+f.take(distanceSpans[symbol].extraBits), length); err != nil {
				return err
			}
		}
	}
}

// repeat copies earlier output, which may reach into the copy itself.
func (f *inflater) repeat(distance, length int) error {
	from, end := f.filled-distance, f.filled+length
	if from < 0 {
		return errDamaged
	}
	for stop := min(end, len(f.out)); f.filled < stop; {
		f.filled += copy(f.out[f.filled:stop], f.out[from:f.filled])
	}
	if f.filled < end {
		return errTooLong
	}
	return nil
}
