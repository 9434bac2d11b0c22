// Package zone reads a value of TZ as the C library does.
package zone

import (
	"strings"
	"time"
	"unicode"
)

// maxName is longer than any zone's name or rule.
const maxName = 128

// IsUTC reports whether a value of TZ can be read without a database.
func IsUTC(value string) bool {
	switch strings.TrimPrefix(value, ":") {
	case "", "UTC", "UTC0", "Etc/UTC":
		return true
	}
	return false
}

// Named returns the zone of a value of TZ: a name that load knows, or a rule such as JST-9.
// Of anything else, the first word becomes a name for UTC.
func Named(value string, load func(name string) (*time.Location, error)) *time.Location {
	if IsUTC(value) {
		return time.UTC
	}
	name := strings.TrimPrefix(value, ":")
	name = name[:min(len(name), maxName)]
	location, err := load(strings.TrimPrefix(name, "/usr/share/zoneinfo/"))
	if err == nil && name != "Local" {
		return location
	}
	location, err = time.LoadLocationFromTZData(name, fileWithRule(name))
	if err != nil {
		return time.UTC
	}
	return location
}

// fileWithRule makes a zone file that has no transitions, since package time reads a rule only at the end of one.
func fileWithRule(rule string) []byte {
	const reserved, unusedCounts, typeSize = 15, 4 * 4, 6
	word := strings.TrimSuffix(rule, strings.TrimLeftFunc(rule, unicode.IsLetter)) + "\x00"
	count := func(n int) string { return string([]byte{0, 0, 0, byte(n)}) }
	zeros := func(n int) string { return strings.Repeat("\x00", n) }
	// It has one type of local time, which is UTC under that word.
	block := "TZif2" + zeros(reserved+unusedCounts) + count(1) + count(len(word)) + zeros(typeSize) + word
	// The format has everything twice, for old readers and for new.
	return []byte(block + block + "\n" + rule + "\n")
}
