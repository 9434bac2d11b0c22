package kernel

import (
	"reflect"

	"github.com/leash/leash/internal/lines"
)

// literal is the address of a [lines.Literal], whose layout is the same on every machine.
type literal struct{ address integer }

var literalType = reflect.TypeFor[lines.Literal]()

func offsetOf(field string) int {
	described, ok := literalType.FieldByName(field)
	if !ok {
		panic("kernel: lines.Literal has no field " + field)
	}
	return int(described.Offset)
}

func (l literal) integer(field string) integer { return l.address.integerAt(offsetOf(field)) }

func (l literal) vector(field string, offset int) vector {
	return l.address.vectorAt(offsetOf(field) + offset)
}

// probe holds two rare bytes of a literal, and where they are in it.
type probe struct {
	fold, want1, want2 vector
	offset1, offset2   integer
}

func (f *function) probeOf(l literal) probe {
	return probe{
		let(f, l.vector("probeFold", 0)), let(f, l.vector("probe1", 0)), let(f, l.vector("probe2", 0)),
		let(f, l.integer("offset1")), let(f, l.integer("offset2")),
	}
}

// begins is whether the bytes at an address are the literal's.
func (l literal) begins(address integer) integer {
	same := func(offset int) vector {
		return address.vectorAt(offset).or(l.vector("ignored", offset)).equals(l.vector("text", offset))
	}
	const everyByte = 1<<vectorSize - 1
	return same(vectorSize).and(same(0)).bits().equals(number(everyByte))
}

// indexLiterals is func(text []byte, literals []lines.Literal) int.
func indexLiterals(f *function) {
	f.takes(6)
	text, length, first, count := f.argument(0), f.argument(1), f.argument(3), f.argument(4)
	at := let(f, number(0))
	// tryStride calls found with each position in the stride at which the literal starts, in order.
	tryStride := func(l literal, p probe, found func(position integer)) {
		from1, from2 := let(f, text.plus(at).plus(p.offset1)), let(f, text.plus(at).plus(p.offset2))
		m := f.mark(func(offset int) vector {
			return from1.vectorAt(offset).or(p.fold).equals(p.want1).and(from2.vectorAt(offset).or(p.fold).equals(p.want2))
		})
		f.when(m.any(), func() {
			candidates := let(f, m.bits())
			f.while(candidates.hasBits(), func() {
				start := let(f, at.plus(candidates.trailingZeros()))
				f.when(l.begins(let(f, text.plus(start))), func() {
					f.when(start.plus(l.integer("size")).atMost(length), func() { found(start) })
				})
				set(f, candidates, candidates.withoutLowest())
			})
		})
	}
	f.when(count.equals(number(1)), func() { // its probe stays in registers
		p := f.probeOf(literal{first})
		f.while(at.below(length), func() {
			tryStride(literal{first}, p, f.returns)
			set(f, at, at.plus(number(stride)))
		})
		f.returns(number(-1))
	})
	end := let(f, first.plus(count.times(int(literalType.Size()))))
	f.while(at.below(length), func() {
		best, l := let(f, length), literal{let(f, first)}
		f.while(l.address.below(end), func() {
			tryStride(l, f.probeOf(l), func(start integer) { set(f, best, smaller(best, start)) })
			set(f, l.address, l.address.plus(number(int(literalType.Size()))))
		})
		f.when(best.below(length), func() { f.returns(best) })
		set(f, at, at.plus(number(stride)))
	})
	f.returns(number(-1))
}
