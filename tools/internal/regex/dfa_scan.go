package regex

// scan returns the end of the preferred match in text[from:], or -1.
func (d *dfa) scan(text []byte, from int) int {
	a := d.alphabet
	row := d.starts[columnEnd]
	if from > 0 {
		row = d.starts[a.column[text[from-1]]]
	}
	if row == unknown {
		class, _ := a.classBefore(text, from)
		row = d.start(class)
	}
	column, end := &a.column, -1
	for at := from; ; {
		// The common case, unrolled: known transitions that complete no match.
		table := d.table
		for at+4 <= len(text) {
			chunk := (*[4]byte)(text[at:])
			t := table[row+int32(column[chunk[0]])]
			if t <= dead {
				break
			}
			row = t
			if t = table[row+int32(column[chunk[1]])]; t <= dead {
				at++
				break
			}
			row = t
			if t = table[row+int32(column[chunk[2]])]; t <= dead {
				at += 2
				break
			}
			row = t
			if t = table[row+int32(column[chunk[3]])]; t <= dead {
				at += 3
				break
			}
			row = t
			at += 4
		}
		t, size := table[row+columnEnd], 1
		if at < len(text) {
			t = table[row+int32(column[text[at]])]
		}
		if t == unknown {
			var class int32
			class, size = a.classAt(text, at)
			t = d.transition(row, class)
		}
		if t < 0 {
			if end, t = at, -t; d.prefer == preferAny {
				return end
			}
		}
		if t == dead {
			return end
		}
		row = t
		at += size
	}
}

// scanBack runs a reversed program from the end of a match, and returns the
// earliest start that is not before from.
func (d *dfa) scanBack(text []byte, from, end int) int {
	a := d.alphabet
	row, start := d.starts[columnEnd], -1
	if end < len(text) {
		row = d.starts[a.column[text[end]]]
	}
	if row == unknown {
		class, _ := a.classAt(text, end)
		row = d.start(class)
	}
	for at := end; at >= from; {
		t, size := d.table[row+columnEnd], 1
		if at > 0 {
			t = d.table[row+int32(a.column[text[at-1]])]
		}
		if t == unknown {
			var class int32
			class, size = a.classBefore(text, at)
			if at-size < from && at > from {
				// The search began inside this character, so it saw stray bytes.
				class, size = a.wideClass(strayByte+rune(text[at-1])), 1
			}
			t = d.transition(row, class)
		}
		if t < 0 {
			start, t = at, -t
		}
		if t == dead {
			break
		}
		row = t
		at -= size
	}
	return start
}
