package tr

import "testing"

func everyByteTwice() (data []byte) {
	for i := range 515 {
		data = append(data, byte(i/2), byte(i*7))
	}
	return data
}

func TestTranslatorAgreesWithItsTable(t *testing.T) {
	for _, shifted := range [][3]int{{'a', 'z', -32}, {'A', 'Z', 32}, {0, 0, 10}, {0, 0x7f, 0x80}, {0x70, 0x90, 1}, {1, 0, 0}} {
		var table [256]byte
		for b := range table {
			table[b] = byte(b)
			if b >= shifted[0] && b <= shifted[1] {
				table[b] = byte(b + shifted[2])
			}
		}
		got := translator(&table)(everyByteTwice())
		for i, b := range everyByteTwice() {
			if got[i] != table[b] {
				t.Fatalf("shifting %v: %#x became %#x", shifted, b, got[i])
			}
		}
	}
}

func TestSqueezeSpansBlocks(t *testing.T) {
	const text, want = "\x00abcdefgh  ijklmnopq     rssttuvwxyz01234 ", "\x00abcdefgh ijklmnopq rsttuvwxyz01234 "
	for cut := range len(text) {
		s := squeezer{&[256]byte{0: 1, ' ': 1, 's': 1}, noByte}
		if got := string(s.squeeze([]byte(text[:cut]))) + string(s.squeeze([]byte(text[cut:]))); got != want {
			t.Errorf("cut at %d: got %q", cut, got)
		}
	}
}
