package datetime

import (
	"strings"
	"testing"
	"time"

	"github.com/leash/leash/internal/strftime"
)

// Recorded cases cannot fix the clock, so dates that depend on it are tested here.
func TestParseFromNow(t *testing.T) {
	wednesday := time.Date(2026, 3, 4, 10, 20, 30, 0, time.UTC)
	for text, want := range map[string]string{
		"":               "2026-03-04 00:00:00",
		"now":            "2026-03-04 10:20:30",
		"yesterday":      "2026-03-03 10:20:30",
		"tomorrow 9am":   "2026-03-05 09:00:00",
		"90 minutes ago": "2026-03-04 08:50:30",
		"last month":     "2026-02-04 10:20:30",
		"wednesday":      "2026-03-04 00:00:00",
		"next wednesday": "2026-03-11 00:00:00",
		"last wednesday": "2026-02-25 00:00:00",
		"next friday":    "2026-03-06 00:00:00",
		"monday -1 week": "2026-03-02 00:00:00",
		"dec 25":         "2026-12-25 00:00:00",
		"25 dec 10:00":   "2026-12-25 10:00:00",
		"1530":           "2026-03-04 15:30:00",
	} {
		if got, ok := Parse(nil, text, wednesday); !ok || strftime.Format("%F %T", got) != want {
			t.Errorf("%q: got %v, %v; want %s", text, got, ok, want)
		}
	}
}

func FuzzParseAndFormat(f *testing.F) {
	f.Add("2026-03-01T10:20:30.5+02:00 3 days ago", "%_10:z %-3N %^c")
	f.Fuzz(func(t *testing.T, text, format string) {
		if strings.Contains(text, "TZ=") {
			t.Skip("a zone's name needs a sandbox")
		}
		parsed, ok := Parse(nil, text, time.Unix(1772323200, 0).UTC())
		strftime.Format(format, parsed)
		if !ok || parsed.Year() < 100 || parsed.Year() > 9999 {
			return
		}
		if again, ok := Parse(nil, strftime.Format("%F %T.%N %z", parsed), parsed); !ok || !again.Equal(parsed) {
			t.Errorf("%q is %v, which reads back as %v", text, parsed, again)
		}
	})
}
