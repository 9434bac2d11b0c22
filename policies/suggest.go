package policies

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// unknownKey names the nearest key of a section, or where the key belongs if that is elsewhere.
func unknownKey(key string, section reflect.Type) error {
	for outer := range reflect.TypeFor[Policy]().Fields() {
		if outer.Type.Kind() != reflect.Struct || outer.Type == section {
			continue
		}
		for field := range outer.Type.Fields() {
			if slices.Contains(keysOf(field), key) {
				return fmt.Errorf("unknown key %q here; it belongs under %q", key, keysOf(outer)[0])
			}
		}
	}
	var known []string
	if section == reflect.TypeFor[Policy]() {
		known = append(known, "extends")
	}
	for field := range section.Fields() {
		known = append(known, keysOf(field)...)
	}
	nearest, typed := known[0], strings.ToLower(key[:min(len(key), 64)])
	for _, candidate := range known {
		if distance(typed, candidate) < distance(typed, nearest) {
			nearest = candidate
		}
	}
	return fmt.Errorf("unknown key %q; did you mean %q?", key, nearest)
}

// distance counts the insertions and deletions between two words, so that a key's start is near the whole key.
func distance(a, b string) int {
	common := make([]int, len(b)+1)
	for i := range len(a) {
		diagonal := 0
		for j := range len(b) {
			above := common[j+1]
			common[j+1] = max(above, common[j])
			if a[i] == b[j] {
				common[j+1] = diagonal + 1
			}
			diagonal = above
		}
	}
	return len(a) + len(b) - 2*common[len(b)]
}
