package linediff

// counts says how often each element occurs.
type counts []int32

func tally(ids []int32) counts {
	var c counts
	for _, id := range ids {
		for int(id) >= len(c) {
			c = append(c, 0)
		}
		c[id]++
	}
	return c
}

// unmatched marks the elements that the other side lacks, which can only be changes.
func unmatched(own []int32, other counts) []bool {
	marks := make([]bool, len(own))
	for i, id := range own {
		marks[i] = int(id) >= len(other) || other[id] == 0
	}
	return marks
}

// distracting marks the unmatched elements, and the common ones that lie thinly among them.
func distracting(own, other []int32) []bool {
	occurs := tally(other)
	marks, often := unmatched(own, occurs), int32(5*roughRoot(len(own)/64))
	for i := 0; i < len(own); i++ {
		if !marks[i] {
			continue
		}
		last := i
		for j := i; j < len(own) && (marks[j] || occurs[own[j]] > often); j++ {
			if marks[j] {
				last = j
			}
		}
		fillGaps(marks[i : last+1])
		i = last
	}
	return marks
}

// fillGaps marks the short gaps well inside a stretch, if gaps are at most a quarter of it.
func fillGaps(marks []bool) {
	gaps := 0
	for _, marked := range marks {
		if !marked {
			gaps++
		}
	}
	if gaps == 0 || gaps*4 > len(marks) {
		return
	}
	last, longest := len(marks)-1, roughRoot(len(marks)/4)
	from := margin(len(marks), func(i int) bool { return marks[i] })
	to := last - margin(len(marks), func(i int) bool { return marks[last-i] })
	for i := from; i < to; i++ {
		end := i
		for !marks[end] {
			end++
		}
		for j := i; j < end && end-i <= longest; j++ {
			marks[j] = true
		}
		i = end
	}
}

// margin returns where a stretch turns solid: at the third mark in a row, or at any after eight places.
func margin(size int, marked func(int) bool) int {
	streak := 0
	for i := range size {
		if !marked(i) {
			streak = 0
			continue
		}
		streak++
		if streak == 3 || i >= 8 {
			return i
		}
	}
	return size
}

// roughRoot returns the square root, rounded down to a power of two.
func roughRoot(n int) int {
	root := 1
	for ; n >= 4; n /= 4 {
		root *= 2
	}
	return root
}
