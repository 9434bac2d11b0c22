package kernel

// stride is how many bytes a turn of a loop takes. The meter counts the turns.
const stride = 4 * vectorSize

// A test marks bytes of the vector at an offset from some position.
type test func(offset int) vector

// marks holds what a test says of a stride.
type marks [stride / vectorSize]vector

func (f *function) mark(passes test) (m marks) {
	for i := len(m) - 1; i >= 0; i-- {
		m[i] = let(f, passes(i*vectorSize))
	}
	return m
}

func (m marks) any() integer { return m[0].or(m[1]).or(m[2].or(m[3])).any() }

func (m marks) bits() word {
	return bitsOfTwo(m[0], m[1]).widened().or(bitsOfTwo(m[2], m[3]).widened().shifted(wordOf(2 * vectorSize)))
}

func bitsOfTwo(low, high vector) integer { return high.bits().shifted(vectorSize).or(low.bits()) }

// search calls finish, which must return, with the first position that passes a test, or else with length or more.
func (f *function) search(length integer, testAt func(position integer) test, finish func(position integer)) {
	// Most searches are short, and end before the loop.
	passes := testAt(number(0))
	first := let(f, bitsOfTwo(passes(0), passes(vectorSize)))
	at := let(f, first.trailingZeros())
	f.when(first, func() { finish(at) })
	f.while(at.below(length), func() {
		m := f.mark(testAt(at))
		f.when(m.any(), func() { finish(let(f, at.plus(m.bits().trailingZeros()))) })
		set(f, at, at.plus(number(stride)))
	})
	finish(at)
}

// eachVector makes a search's test of one that looks at a vector of the text.
func (f *function) eachVector(text integer, passes func(bytes vector) vector) func(integer) test {
	return func(position integer) test {
		address := let(f, text.plus(position))
		return func(offset int) vector { return passes(address.vectorAt(offset)) }
	}
}

// indexByte is func(text []byte or string, b byte) int.
func indexByte(f *function, textWords int) {
	f.takes(textWords + 1)
	text, length, want := f.argument(0), f.argument(1), let(f, f.byteArgument(textWords).inEveryByte())
	f.search(length, f.eachVector(text, want.equals), func(at integer) {
		f.returns(at.below(length).choose(at, number(-1)))
	})
}

// plainPrefix is func(text []byte) int.
func plainPrefix(f *function) {
	f.takes(3)
	text, length, one := f.argument(0), f.argument(1), let(f, number(1).inEveryByte())
	isNotPlain := func(bytes vector) vector { return bytes.below(one) }
	f.search(length, f.eachVector(text, isNotPlain), func(at integer) { f.returns(smaller(at, length)) })
}

// span is func(text []byte, set *lines.Set) int.
func span(f *function) {
	f.takes(4)
	text, length, rows := f.argument(0), f.argument(1), let(f, f.argument(3).vectorAt(0))
	columns := let(f, vectorOf([vectorSize]byte{1, 2, 4, 8, 16, 32, 64, 128}))
	lowHalf := let(f, number(0x0f).inEveryByte())
	isOutside := func(bytes vector) vector {
		row, column := rows.lookUp(bytes.and(lowHalf)), columns.lookUp(bytes.shiftedDown(4).and(lowHalf))
		return row.and(column).equals(vectorOf([vectorSize]byte{}))
	}
	f.search(length, f.eachVector(text, isOutside), func(at integer) { f.returns(smaller(at, length)) })
}

// lastIndex is func(text []byte, b byte) int.
func lastIndex(f *function) {
	const step = 2 * vectorSize
	f.takes(4)
	text, end, want := f.argument(0), f.argument(1), let(f, f.byteArgument(3).inEveryByte())
	f.while(end.above(number(0)), func() {
		set(f, end, end.minus(number(step)))
		address := let(f, text.plus(end))
		found := let(f, bitsOfTwo(address.vectorAt(0).equals(want), address.vectorAt(vectorSize).equals(want)))
		f.when(found, func() {
			at := let(f, end.plus(number(step-1)).minus(found.leadingZeros()))
			f.returns(at.atLeast(number(0)).choose(at, number(-1)))
		})
	})
	f.returns(number(-1))
}

// count is func(text []byte, b byte) int.
func count(f *function) {
	f.takes(4)
	text, left, want := f.argument(0), f.argument(1), let(f, f.byteArgument(3).inEveryByte())
	total := let(f, number(0))
	isWanted := func(offset int) vector { return text.vectorAt(offset).equals(want) }
	f.while(left.atLeast(number(stride)), func() {
		set(f, total, total.plus(f.mark(isWanted).bits().onesCount()))
		set(f, text, text.plus(number(stride)))
		set(f, left, left.minus(number(stride)))
	})
	f.returns(total.plus(f.mark(isWanted).bits().and(lowBits(left)).onesCount()))
}

// marksOf is func(text []byte, b byte) uint64.
func marksOf(f *function) {
	f.takes(4)
	text, length, want := f.argument(0), f.argument(1), let(f, f.byteArgument(3).inEveryByte())
	found := let(f, f.mark(func(offset int) vector { return text.vectorAt(offset).equals(want) }).bits())
	f.when(length.below(number(stride)), func() { set(f, found, found.and(lowBits(length))) })
	f.returnsWord(found)
}
