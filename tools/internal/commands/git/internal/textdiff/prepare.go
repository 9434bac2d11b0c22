package textdiff

// sequence is the lines of a side that take part in the search, as numbers that are equal where they are.
type sequence struct {
	classes  []int32
	position []int32
	changed  []bool
}

func (s *sequence) mark(from, to int) {
	for _, i := range s.position[from:to] {
		s.changed[i] = true
	}
}

// classifier numbers the lines between the texts' common start and end, and counts them in the whole texts.
type classifier struct {
	numbers map[string]int32
	counts  [][2]int
	// sketches rules out most other lines without hashing them.
	sketches [1 << 12]bool
}

// sketch returns a line's place among the sketches, by a hash of only its length and two of its bytes.
func (c *classifier) sketch(key string) *bool {
	sum := len(key)
	if sum > 2 {
		sum += int(key[len(key)/2])<<5 + int(key[len(key)-3])*67
	}
	return &c.sketches[sum%len(c.sketches)]
}

func (c *classifier) classify(keys []string, side int) []int32 {
	classes := make([]int32, len(keys))
	for i, key := range keys {
		class, known := c.numbers[key]
		if !known {
			class = int32(len(c.counts))
			c.numbers[key], c.counts, *c.sketch(key) = class, append(c.counts, [2]int{}), true
		}
		c.counts[class][side]++
		classes[i] = class
	}
	return classes
}

func (c *classifier) countShared(keys []string) {
	for _, key := range keys {
		if !*c.sketch(key) {
			continue
		}
		if class, known := c.numbers[key]; known {
			c.counts[class][0]++
			c.counts[class][1]++
		}
	}
}

// prepare marks the lines that are plainly changes, and returns the rest.
func prepare(a, b side) (first, second *sequence) {
	start, aEnd, bEnd := 0, len(a.keys), len(b.keys)
	for start < aEnd && start < bEnd && a.keys[start] == b.keys[start] {
		start++
	}
	for start < aEnd && start < bEnd && a.keys[aEnd-1] == b.keys[bEnd-1] {
		aEnd, bEnd = aEnd-1, bEnd-1
	}
	if start == aEnd || start == bEnd {
		a.part(start, aEnd).markAll()
		b.part(start, bEnd).markAll()
		return &sequence{}, &sequence{}
	}
	c := &classifier{numbers: make(map[string]int32, aEnd-start)}
	aClasses, bClasses := c.classify(a.keys[start:aEnd], 0), c.classify(b.keys[start:bEnd], 1)
	c.countShared(a.keys[:start])
	c.countShared(a.keys[aEnd:])
	return c.sift(aClasses, a.changed[start:aEnd], len(a.keys), 1), c.sift(bClasses, b.changed[start:bEnd], len(b.keys), 0)
}

// roughRoot returns a power of two near the square root.
func roughRoot(n int) int {
	root := 1
	for ; n > 0; n >>= 2 {
		root <<= 1
	}
	return root
}

// How often a line occurs in the other text.
const (
	never = iota
	rarely
	often
)

func (c *classifier) sift(classes []int32, changed []bool, total, other int) *sequence {
	const alwaysOften = 1024
	many := min(roughRoot(total), alwaysOften)
	occurs := make([]uint8, len(classes))
	for i, class := range classes {
		if count := c.counts[class][other]; count >= many {
			occurs[i] = often
		} else if count > 0 {
			occurs[i] = rarely
		}
	}
	s := &sequence{changed: changed}
	for i, class := range classes {
		if occurs[i] == never || (occurs[i] == often && amidNewText(occurs, i)) {
			changed[i] = true
		} else {
			s.classes, s.position = append(s.classes, class), append(s.position, int32(i))
		}
	}
	return s
}

// amidNewText reports whether a common line, such as a lone brace, lies among lines that have no match.
func amidNewText(occurs []uint8, at int) bool {
	const reach, newPerCommon = 100, 3
	unmatched, common := 0, 0
	for _, step := range [...]int{-1, 1} {
		before := unmatched
		common++
		for i := at + step; i >= max(at-reach, 0) && i <= min(at+reach, len(occurs)-1) && occurs[i] != rarely; i += step {
			if occurs[i] == never {
				unmatched++
			} else {
				common++
			}
		}
		if unmatched == before {
			return false
		}
	}
	return common*newPerCommon < unmatched
}
