package diff

import (
	"slices"

	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// fullScore is the similarity of equal files.
const fullScore = 60000

// fingerprint says how many of a file's bytes lie in pieces of each hash. A piece is a line, or 64 bytes of a longer one.
type fingerprint struct {
	size   int
	pieces []uint64 // the hash above the length, in order
}

const lengthBits = 32

func newFingerprint(r *repo.Repo, f *File) *fingerprint {
	const longestPiece, buckets, rotation, mixer = 64, 107927, 7, 0x61
	data := f.Content(r)
	isText := !IsBinary(r, f.Path, data)
	print := &fingerprint{size: len(data)}
	var low, high uint32
	length := 0
	for i, c := range data {
		if c == '\r' && isText && i+1 < len(data) && data[i+1] == '\n' {
			continue
		}
		low, high = (low<<rotation^high>>(32-rotation))+uint32(c), high<<rotation^low>>(32-rotation)
		length++
		if length == longestPiece || c == '\n' {
			print.pieces = append(print.pieces, uint64((low+high*mixer)%buckets)<<lengthBits|uint64(length))
			low, high, length = 0, 0, 0
		}
	}
	slices.Sort(print.pieces)
	merged := print.pieces[:0]
	for _, piece := range print.pieces {
		if last := len(merged) - 1; last >= 0 && merged[last]>>lengthBits == piece>>lengthBits {
			merged[last] += uint64(uint32(piece))
		} else {
			merged = append(merged, piece)
		}
	}
	print.pieces = merged
	return print
}

// sharedBytes returns how many bytes two files have in common.
func (f *fingerprint) sharedBytes(other *fingerprint) (shared int) {
	for a, b := f.pieces, other.pieces; len(a) > 0 && len(b) > 0; {
		switch {
		case a[0]>>lengthBits == b[0]>>lengthBits:
			shared += int(uint32(min(a[0], b[0])))
			a, b = a[1:], b[1:]
		case a[0] < b[0]:
			a = a[1:]
		default:
			b = b[1:]
		}
	}
	return shared
}
