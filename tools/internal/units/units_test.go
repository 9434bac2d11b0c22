package units

import "testing"

func TestScaleRoundsUp(t *testing.T) {
	for size, want := range map[int64]string{
		1023: "1023", 1024: "1.0K", 1025: "1.1K", 10137: "9.9K", 10138: "10K", 10241: "11K", 1047552: "1023K", 1047553: "1.0M", 5 << 30: "5.0G",
	} {
		if got := Human.Format(size); got != want {
			t.Errorf("%d: got %s, want %s", size, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]int64{"0": 0, "+7": 7, "2b": 1024, "K": 1024, "3kB": 3000, "1MiB": 1 << 20, "7E": 7 << 60} {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
	for text, want := range map[string]error{"": ErrInvalid, "-1": ErrInvalid, "1.5K": ErrInvalid, "1Kx": ErrInvalid, "8E": ErrTooLarge} {
		if _, err := Parse(text); err != want {
			t.Errorf("%q: got %v, want %v", text, err, want)
		}
	}
}
