package policies

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// splitQuantity splits a text such as "1.5 MiB" into its number and its unit in lower case.
func splitQuantity(text string) (number float64, unit string, ok bool) {
	text = strings.TrimSpace(text)
	unit = strings.TrimLeft(text, "0123456789._")
	number, err := strconv.ParseFloat(strings.ReplaceAll(text[:len(text)-len(unit)], "_", ""), 64)
	return number, strings.ToLower(strings.TrimSpace(unit)), err == nil
}

// Size is a number of bytes, written as 1048576, 1MiB, or 1MB for a million.
type Size int64

var sizeUnits = map[string]float64{
	"": 1, "b": 1, "bytes": 1,
	"k": 1 << 10, "ki": 1 << 10, "kib": 1 << 10, "kb": 1e3,
	"m": 1 << 20, "mi": 1 << 20, "mib": 1 << 20, "mb": 1e6,
	"g": 1 << 30, "gi": 1 << 30, "gib": 1 << 30, "gb": 1e9,
}

// UnmarshalText reads a positive size.
func (s *Size) UnmarshalText(text []byte) error {
	number, unit, ok := splitQuantity(string(text))
	bytes := number * sizeUnits[unit]
	// A fraction without a unit is a thousands separator, as in 30.000.
	if !ok || bytes < 1 || bytes > 1<<50 || (sizeUnits[unit] == 1 && strings.Contains(string(text), ".")) {
		return fmt.Errorf("%q is not a positive size such as 1048576 or 1MiB", text)
	}
	*s = Size(bytes)
	return nil
}

// MarshalText is String.
func (s Size) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

func (s Size) String() string {
	value, unit := int64(s), ""
	for _, larger := range [...]string{"KiB", "MiB", "GiB"} {
		if value != 0 && value%1024 == 0 {
			value, unit = value/1024, larger
		}
	}
	return strconv.FormatInt(value, 10) + unit
}

// Duration is a length of time, written as 30s, 1m30s, or 30 for seconds.
type Duration time.Duration

func timeUnit(name string) time.Duration {
	if name == "ms" {
		return time.Millisecond
	}
	for unit, names := range map[time.Duration][]string{
		time.Second: {"s", "sec", "second"}, time.Minute: {"m", "min", "minute"},
		time.Hour: {"h", "hr", "hour"}, 24 * time.Hour: {"d", "day"},
	} {
		if slices.Contains(names, name) || slices.Contains(names, strings.TrimSuffix(name, "s")) {
			return unit
		}
	}
	return 0
}

// UnmarshalText reads a positive duration.
func (d *Duration) UnmarshalText(text []byte) error {
	length, err := time.ParseDuration(strings.TrimSpace(string(text)))
	if number, unit, ok := splitQuantity(string(text)); err != nil && ok {
		if unit == "" {
			unit = "s"
		}
		length = time.Duration(math.Min(number*float64(timeUnit(unit)), 1<<62))
	}
	if length <= 0 {
		return fmt.Errorf("%q is not a positive duration such as 30s, 2m or 30", text)
	}
	*d = Duration(length)
	return nil
}

// MarshalText is String.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d Duration) String() string { return time.Duration(d).String() }

// Rate is a count for each period, written as 600/minute. The zero Rate, written as none, is no limit.
type Rate struct {
	Count  int
	Period time.Duration
}

// UnmarshalText reads a rate.
func (r *Rate) UnmarshalText(text []byte) error {
	lower := strings.ToLower(strings.TrimSpace(string(text)))
	if lower == "none" || lower == "unlimited" {
		*r = Rate{}
		return nil
	}
	number, period, _ := strings.Cut(strings.Replace(lower, " per ", "/", 1), "/")
	count, err := strconv.Atoi(strings.TrimSpace(number))
	length := Duration(timeUnit(strings.TrimSpace(period)))
	if err != nil || count < 1 || (length == 0 && length.UnmarshalText([]byte(period)) != nil) {
		return fmt.Errorf("%q is not a rate such as 600/minute, or none", text)
	}
	*r = Rate{count, time.Duration(length)}
	return nil
}

// MarshalText is String.
func (r Rate) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

func (r Rate) String() string {
	if r.Count == 0 {
		return "none"
	}
	period := map[time.Duration]string{time.Second: "second", time.Minute: "minute", time.Hour: "hour"}[r.Period]
	if period == "" {
		period = r.Period.String()
	}
	return strconv.Itoa(r.Count) + "/" + period
}

func (Mode) choices() []string      { return []string{"ro", "overlay", "rw"} }
func (Apply) choices() []string     { return []string{"never", "ask", "always"} }
func (Transport) choices() []string { return []string{"stdio", "http", "sse"} }

type choice interface {
	~string
	choices() []string
}

func choose[T choice](target *T, text []byte) error {
	value, valid := strings.ToLower(strings.TrimSpace(string(text))), (*target).choices()
	if !slices.Contains(valid, value) {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(valid, ", "))
	}
	*target = T(value)
	return nil
}

// UnmarshalText reads ro, overlay or rw.
func (m *Mode) UnmarshalText(text []byte) error { return choose(m, text) }

// UnmarshalText reads never, ask or always.
func (a *Apply) UnmarshalText(text []byte) error { return choose(a, text) }

// UnmarshalText reads stdio, http (also as streamable-http) or sse.
func (t *Transport) UnmarshalText(text []byte) error {
	return choose(t, []byte(strings.TrimLeft(strings.TrimPrefix(string(text), "streamable"), "-_ ")))
}
