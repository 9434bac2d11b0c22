package awk

import (
	"cmp"
	"slices"
	"strings"
)

// naturalOrder returns the elements in the order that gawk's for-in gives, on
// which scripts come to rely. If the first subscript was a whole number, those
// come last and ascend; the rest follow the layout of gawk's hash table.
func (a *array) naturalOrder() []*element {
	all := a.elements()
	if len(all) == 0 || !all[0].key.isInt() {
		return hashOrder(all)
	}
	var counted, others []*element
	for _, e := range all {
		if e.key.isInt() && (e.key.int() >= 0 || all[0].key.int() < 0) {
			counted = append(counted, e)
		} else {
			others = append(others, e)
		}
	}
	slices.SortFunc(counted, func(a, b *element) int { return a.key.int() - b.key.int() })
	return append(hashOrder(others), counted...)
}

// hashOrder replays the insertions into a table of sdbm hashes, in which the
// newest entry heads its chain, and which grows at three entries a bucket.
func hashOrder(all []*element) []*element {
	sizes := []int{13, 127, 1021, 8191, 16381, 32749, 65497, 131101, 262147, 524309, 1048583, 2097169, 4194319, 8388617}
	hashes, next := make([]uint32, len(all)+1), make([]int32, len(all)+1) // entries count from 1
	heads := make([]int32, sizes[0])
	link := func(entry int32) {
		head := &heads[hashes[entry]%uint32(len(heads))]
		next[entry], *head = *head, entry
	}
	for i, e := range all {
		if (i+1)/len(heads) > 2 && len(sizes) > 1 {
			old := heads
			sizes = sizes[1:]
			heads = make([]int32, sizes[0])
			for _, entry := range old {
				for entry != 0 {
					moved := entry
					entry = next[entry]
					link(moved)
				}
			}
		}
		for _, b := range bytesOf(e.key.String()) {
			hashes[i+1] = hashes[i+1]*65599 + uint32(int8(b))
		}
		link(int32(i + 1))
	}
	ordered := make([]*element, 0, len(all))
	for _, entry := range heads {
		for ; entry != 0; entry = next[entry] {
			ordered = append(ordered, all[entry-1])
		}
	}
	return ordered
}

// sortItem is an element with what it sorts by, worked out once.
type sortItem struct {
	*element
	rank        int // numbers, then strings, then arrays
	n           float64
	text, index string
}

func compareItems(a, b *sortItem) int {
	switch {
	case a.rank != b.rank:
		return a.rank - b.rank
	case a.n != b.n:
		return cmp.Compare(a.n, b.n)
	case a.text != b.text:
		return strings.Compare(a.text, b.text)
	}
	return strings.Compare(a.index, b.index)
}

// sorted returns the elements in an order such as "@val_num_desc", or in that of a user's function.
func (in *interp) sorted(a *array, how string) []*element {
	elements := a.naturalOrder()
	if f := in.functions[how]; f != nil {
		slices.SortStableFunc(elements, func(a, b *element) int {
			result := in.callWith(f, cell{value: text(a.key.String())}, a.cell, cell{value: text(b.key.String())}, b.cell)
			return cmp.Compare(result.number(), 0)
		})
		return elements
	}
	if how == "@unsorted" || how == "" {
		return elements
	}
	by, descending := strings.CutSuffix(how, "_desc")
	by, ascending := strings.CutSuffix(by, "_asc")
	if ascending == descending || !slices.Contains([]string{"@ind_str", "@ind_num", "@val_type", "@val_str", "@val_num"}, by) {
		in.fatalf("sort comparison function `%s' is not defined", how)
	}
	storage, items := make([]sortItem, len(elements)), make([]*sortItem, len(elements))
	for i, e := range elements {
		storage[i], items[i] = in.sortItem(e, by), &storage[i]
	}
	slices.SortFunc(items, compareItems)
	if descending {
		slices.Reverse(items)
	}
	for i, item := range items {
		elements[i] = item.element
	}
	return elements
}

func (in *interp) sortItem(e *element, by string) sortItem {
	item := sortItem{element: e, index: e.key.String()}
	n, isNumber := e.numeric()
	switch {
	case by == "@ind_str":
		item.text = item.index
	case by == "@ind_num":
		item.n, _ = parseNumber(item.index)
	case e.kind == kindArray:
		item.rank = 2
	case by == "@val_num":
		item.n, item.text = e.number(), in.text(&e.value)
	case by == "@val_type" && isNumber:
		item.n = n
	default:
		item.rank, item.text = 1, in.text(&e.value)
	}
	if in.ignoreCase {
		item.text = in.lower(item.text)
	}
	return item
}

// loopKeys returns the subscripts that a for-in loop visits.
func (in *interp) loopKeys(a *array) []value {
	how := ""
	if e := in.procinfo.find(textKey("sorted_in")); e != nil {
		how = e.s
	}
	elements := in.sorted(a, how)
	counted := len(elements) > 0 && a.added[0].key.isInt() && a.added[0].key.int() >= 0
	keys := make([]value, len(elements))
	for i, e := range elements {
		keys[i] = text(e.key.String())
		if counted && e.key.isInt() && e.key.int() >= 0 {
			keys[i].kind = kindIndex
		}
	}
	return keys
}

// sortInto fills target, from 1, with the sorted values or subscripts of source.
func (in *interp) sortInto(target, source *array, how string, subscripts bool) float64 {
	if how == "" && subscripts {
		how = "@ind_str_asc"
	}
	var result array
	for i, e := range in.sorted(source, cmp.Or(how, "@val_type_asc")) {
		if c := result.add(intKey(i + 1)); subscripts {
			c.value = text(e.key.String())
		} else {
			in.copyCell(c, &e.cell, 0)
		}
	}
	*target = result
	return float64(result.count)
}
