package value

import "slices"

// DeletePaths is the delpaths function. All paths refer to v as it was before any deletion.
func DeletePaths(v, list Value) (Value, error) {
	given, ok := list.(*Array)
	if !ok {
		return nil, Errorf("Paths must be specified as an array")
	}
	var paths [][]Value
	for _, path := range slices.SortedFunc(slices.Values(given.Items), Compare) {
		if path.Kind() != ArrayKind {
			return nil, Errorf("Path must be specified as array, not %s", path.Kind())
		}
		keys, err := Keys(path)
		if err != nil {
			return nil, err
		}
		paths = append(paths, keys)
	}
	if len(paths) > 0 && len(paths[0]) == 0 {
		return Null{}, nil
	}
	return deleteSorted(v, paths, 0)
}

// deleteSorted deletes paths that agree on the keys before depth, which lead to v.
func deleteSorted(v Value, paths [][]Value, depth int) (Value, error) {
	editor := NewEditor()
	var doomed []Value
	for len(paths) > 0 {
		key, n := paths[0][depth], 1
		for n < len(paths) && Equal(paths[n][depth], key) {
			n++
		}
		group := paths[:n]
		paths = paths[n:]
		if len(group[0]) == depth+1 {
			doomed = append(doomed, key)
			continue
		}
		changed, err := editor.Update(v, []Value{key}, func(child Value) (Value, error) {
			if IsNull(child) {
				return nil, nil
			}
			return deleteSorted(child, group, depth+1)
		})
		if err != nil {
			return nil, err
		} else if changed != nil {
			v = changed
		}
	}
	return deleteKeys(v, doomed)
}

func deleteKeys(v Value, keys []Value) (Value, error) {
	if len(keys) == 0 || IsNull(v) {
		return v, nil
	}
	switch v := v.(type) {
	case *Array:
		return deleteItems(slices.Clone(v.Items), keys)
	case *Object:
		members := slices.Clone(v.Members)
		for _, key := range keys {
			name, ok := key.(String)
			if !ok {
				return nil, Errorf("Cannot delete %s field of object", key.Kind())
			}
			if i := v.find(string(name)); i >= 0 {
				members[i].Value = nil
			}
		}
		return NewObject(slices.DeleteFunc(members, func(m Member) bool { return m.Value == nil })...), nil
	}
	return nil, Errorf("Cannot delete fields from %s", v.Kind())
}

func deleteItems(items, keys []Value) (Value, error) {
	for _, key := range keys {
		if f, ok := Float(key); ok {
			if i := position(f, len(items)); f == f && i >= 0 && i < len(items) {
				items[i] = nil
			}
			continue
		}
		slice, ok := key.(*Object)
		if !ok {
			return nil, Errorf("Cannot delete %s element of array", key.Kind())
		}
		start, end, err := sliceBounds(slice, len(items))
		if err != nil {
			return nil, err
		}
		clear(items[start:end])
	}
	return NewArray(slices.DeleteFunc(items, func(item Value) bool { return item == nil })...), nil
}
