package regex

// FindLine returns the first line of text, at or after the line that starts at
// from, that holds a match: its start, and the offset of its terminator or the
// end of the text. It returns -1, -1 if there is none. The Regexp must have
// been compiled with Lines.
func (re *Regexp) FindLine(text []byte, from int) (start, end int, err error) {
	eol := re.opt.lineEnd()
	if len(text) == 0 {
		return -1, -1, nil
	}
	if text[len(text)-1] == eol {
		text = text[:len(text)-1] // or an empty line would seem to follow
	}
	for from <= len(text) {
		f := re.filter
		filtered := f != nil && (f.exact || f.pays())
		var at int
		if filtered {
			at, _ = f.find(text, from)
		} else {
			at = re.detect(text, from)
		}
		if at < 0 {
			break
		}
		start, end = lineAround(text, from, at, eol)
		found := true
		if filtered && !f.exact {
			f.credit += start - from - candidateCost
			found = re.detect(text[start:end], 0) >= 0
		}
		if found && re.irregular {
			if found, err = re.backtracker.search(text[start:end], 0, false); err != nil {
				return -1, -1, err
			}
		}
		if found {
			return start, end, nil
		}
		from = end + 1
	}
	return -1, -1, nil
}

// lineAround returns the bounds of the line that holds offset at, looking no
// further back than from.
func lineAround(text []byte, from, at int, eol byte) (start, end int) {
	pattern := lowBits * uint64(eol)
	start, end = at, at
	for start-8 >= from && !hasZeroByte(load8(text, start-8)^pattern) {
		start -= 8
	}
	for start > from && text[start-1] != eol {
		start--
	}
	for end+8 <= len(text) && !hasZeroByte(load8(text, end)^pattern) {
		end += 8
	}
	for end < len(text) && text[end] != eol {
		end++
	}
	return start, end
}
