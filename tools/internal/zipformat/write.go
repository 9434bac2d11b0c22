package zipformat

import (
	"math"
)

const (
	bzip2Method = 12
	// A member is compressed once to learn its size. Only one that comes to more than this is compressed twice.
	KeptInMemory = 16 << 20
	TimeExtraID  = 0x5455
	UnixCreator  = 3
	Utf8Flag     = 0x800
)

// Percent returns how much compression saves.
func Percent(plain, packed uint64) int { return int(math.Round(Saving(plain, packed))) }

func Saving(plain, packed uint64) float64 {
	if plain == 0 {
		return 0
	}
	return 100 * (float64(plain) - float64(packed)) / float64(plain)
}
