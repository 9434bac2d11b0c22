package filter

import (
	"cmp"
	"slices"

	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// sortedOrder returns the positions of keys in ascending order. Equal keys keep theirs.
func sortedOrder(keys []value.Value) (order []int, err error) {
	order = make([]int, len(keys))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		if err != nil {
			return 0
		}
		var sign int
		sign, err = value.Order(keys[i], keys[j])
		return cmp.Or(sign, i-j)
	})
	return order, err
}

func bothArrays(in, by value.Value) (items, keys []value.Value, ok bool) {
	return asList(in), asList(by), in.Kind() == value.ArrayKind && by.Kind() == value.ArrayKind && len(asList(in)) == len(asList(by))
}

const notBothArrays = "cannot be sorted, as they are not both arrays"

func sortBy(in, by value.Value) (value.Value, error) {
	items, keys, ok := bothArrays(in, by)
	if !ok {
		return nil, value.PairError(in, by, notBothArrays)
	}
	sorted := make([]value.Value, len(items))
	order, err := sortedOrder(keys)
	for to, from := range order {
		sorted[to] = items[from]
	}
	return value.NewArray(sorted...), err
}

func groupBy(in, by value.Value) (value.Value, error) {
	items, keys, ok := bothArrays(in, by)
	if !ok {
		return nil, value.PairError(in, by, notBothArrays)
	}
	order, err := sortedOrder(keys)
	if err != nil {
		return nil, err
	}
	groups := value.NewArray()
	var group *value.Array
	var key value.Value
	for _, i := range order {
		if group == nil || !value.Equal(key, keys[i]) {
			group, key = value.NewArray(), keys[i]
			groups.Items = append(groups.Items, group)
		}
		group.Items = append(group.Items, items[i])
	}
	return groups, nil
}

func sortItems(in value.Value) (value.Value, error) {
	if in.Kind() != value.ArrayKind {
		return nil, value.TypeError(in, "cannot be sorted, as it is not an array")
	}
	return sortBy(in, in)
}

func unique(in value.Value) (value.Value, error) {
	sorted, err := sortItems(in)
	if err != nil {
		return nil, err
	}
	return value.NewArray(slices.CompactFunc(asList(sorted), value.Equal)...), nil
}

// extreme finds the item whose key beats the best one before it.
func extreme(beats func(order int) bool) binaryFunc {
	return func(in, by value.Value) (value.Value, error) {
		items, keys, ok := bothArrays(in, by)
		if !ok {
			return nil, value.PairError(in, by, "cannot be iterated over")
		} else if len(items) == 0 {
			return value.Null{}, nil
		}
		best := 0
		for i := 1; i < len(keys); i++ {
			if beats(value.Compare(keys[i], keys[best])) {
				best = i
			}
		}
		return items[best], nil
	}
}

func binarySearch(in, wanted value.Value) (value.Value, error) {
	a, ok := in.(*value.Array)
	if !ok {
		return nil, value.TypeError(in, "cannot be searched from")
	}
	low, high := 0, len(a.Items)
	for low < high {
		switch middle := (low + high) / 2; cmp.Compare(value.Compare(wanted, a.Items[middle]), 0) {
		case 0:
			return value.Number(middle), nil
		case -1:
			high = middle
		default:
			low = middle + 1
		}
	}
	return value.Number(-1 - low), nil
}
