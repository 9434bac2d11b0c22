package kernel

// differences makes a search's test for where two texts differ.
func (f *function) differences(a, b integer) func(integer) test {
	return func(position integer) test {
		inA, inB := let(f, a.plus(position)), let(f, b.plus(position))
		return func(offset int) vector { return inA.vectorAt(offset).differs(inB.vectorAt(offset)) }
	}
}

// equal is func(a, b unsafe.Pointer, length uintptr) bool.
func equal(f *function) {
	f.takes(3)
	a, b, length := f.argument(0), f.argument(1), f.argument(2)
	f.when(a.equals(b), func() { f.returns(number(1)) })
	f.search(length, f.differences(a, b), func(at integer) { f.returns(at.atLeast(length)) })
}

// commonPrefix is func(a, b []byte) int, where b is at least as long.
func commonPrefix(f *function) {
	f.takes(6)
	a, length, b := f.argument(0), f.argument(1), f.argument(3)
	f.search(length, f.differences(a, b), func(at integer) { f.returns(smaller(at, length)) })
}

// compare is func(a, b []byte or string) int.
func compare(f *function, textWords int) {
	f.takes(2 * textWords)
	a, lengthA, b, lengthB := f.argument(0), f.argument(1), f.argument(textWords), f.argument(textWords+1)
	length := let(f, smaller(lengthA, lengthB))
	order := func(x, y integer) integer { return x.above(y).minus(x.below(y)) }
	f.search(length, f.differences(a, b), func(at integer) {
		f.when(at.below(length), func() { f.returns(order(let(f, a.plus(at).byteAt(0)), let(f, b.plus(at).byteAt(0)))) })
		f.returns(order(lengthA, lengthB))
	})
}

// writeEnds writes a range as some pieces at its start and as many at its end, which may overlap those.
// It reads every piece before it writes any.
func writeEnds[T value](f *function, to, from, length integer, size, pieces int, read func(integer, int) T) {
	last := let(f, length.minus(number(size*pieces)))
	toEnd, fromEnd := let(f, to.plus(last)), let(f, from.plus(last))
	head, tail := make([]T, pieces), make([]T, pieces)
	for i := pieces - 1; i >= 0; i-- {
		head[i], tail[i] = let(f, read(from, i*size)), let(f, read(fromEnd, i*size))
	}
	for i := pieces - 1; i >= 0; i-- {
		store(f, to, i*size, head[i])
		store(f, toEnd, i*size, tail[i])
	}
	f.leave()
}

// source is what a short write reads its pieces with.
type source struct {
	byteAt, integerAt func(address integer, offset int) integer
	wordAt            func(address integer, offset int) word
	vectorAt          func(address integer, offset int) vector
}

// writeShort ends the function if the length is at most two strides.
func (f *function) writeShort(to, from, length integer, s source) {
	const integerSize = 4
	f.when(length.atMost(number(vectorSize)), func() {
		f.when(length.atLeast(number(wordSize)), func() { writeEnds(f, to, from, length, wordSize, 1, s.wordAt) })
		f.when(length.atLeast(number(integerSize)), func() { writeEnds(f, to, from, length, integerSize, 1, s.integerAt) })
		f.when(length, func() {
			offsets := [...]integer{number(0), length.half(), length.minus(number(1))}
			var bytes [len(offsets)]integer
			for i, offset := range offsets {
				bytes[i] = let(f, s.byteAt(from.plus(offset), 0))
			}
			for i, offset := range offsets {
				f.storeByte(to.plus(offset), bytes[i])
			}
		})
		f.leave()
	})
	for _, pieces := range [...]int{1, 2, 4} {
		f.when(length.atMost(number(2*pieces*vectorSize)), func() { writeEnds(f, to, from, length, vectorSize, pieces, s.vectorAt) })
	}
}

// move is func(to, from unsafe.Pointer, length uintptr). wazero's memory.copy is quick only for long ranges.
func move(f *function) {
	f.takes(3)
	f.writeShort(f.argument(0), f.argument(1), f.argument(2), source{integer.byteAt, integer.integerAt, integer.wordAt, integer.vectorAt})
	f.leaveToOriginal()
}

// zero is func(to unsafe.Pointer, length uintptr). wazero's memory.fill makes a call for each doubling of the length.
func zero(f *function) {
	f.takes(2)
	to, length, zeros := f.argument(0), f.argument(1), vectorOf([vectorSize]byte{})
	zeroInteger := func(integer, int) integer { return number(0) }
	s := source{zeroInteger, zeroInteger, func(integer, int) word { return wordOf(0) }, func(integer, int) vector { return zeros }}
	f.writeShort(to, to, length, s)
	f.while(length.above(number(2*stride)), func() {
		for offset := stride - vectorSize; offset >= 0; offset -= vectorSize {
			store(f, to, offset, zeros)
		}
		set(f, to, to.plus(number(stride)))
		set(f, length, length.minus(number(stride)))
	})
	writeEnds(f, to, to, length, vectorSize, stride/vectorSize, s.vectorAt)
}

// replaceNULs is func(text []byte, b byte).
func replaceNULs(f *function) {
	f.takes(4)
	text, left, b := f.argument(0), f.argument(1), let(f, f.byteArgument(3))
	replacement, zeros := let(f, b.inEveryByte()), let(f, vectorOf([vectorSize]byte{}))
	advance := func(by int) {
		set(f, text, text.plus(number(by)))
		set(f, left, left.minus(number(by)))
	}
	f.while(left.atLeast(number(stride)), func() {
		for offset := stride - vectorSize; offset >= 0; offset -= vectorSize {
			bytes := let(f, text.vectorAt(offset))
			store(f, text, offset, bytes.equals(zeros).and(replacement).or(bytes))
		}
		advance(stride)
	})
	f.while(left, func() {
		f.when(text.byteAt(0).equals(number(0)), func() { f.storeByte(text, b) })
		advance(1)
	})
	f.leave()
}
