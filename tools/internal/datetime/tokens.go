package datetime

import (
	"strconv"
	"strings"
	"time"
)

// A token's kind is one of these letters, or the punctuation itself, so that a rule is a string.
const (
	unsigned  = 'n'
	signed    = 's'
	decimal   = 'f' // signed or not
	monthName = 'M'
	dayName   = 'D'
	unitName  = 'u'
	ordinal   = 'o'
	dayShift  = 'y' // yesterday and the like
	meridian  = 'p'
	zoneName  = 'Z'
	letterT   = 'T'
	summer    = 'S'
	direction = 'a' // ago and hence
	unknown   = '?'
)

type token struct {
	kind     byte
	value    int
	nanos    int // with the sign of the number
	digits   int
	negative bool
	unit     int // which part of a shift a unit counts
}

// The parts of a relative date.
const (
	months = iota
	days
	seconds
	nanos
)

func isDigit(b byte) bool  { return b-'0' < 10 }
func isLetter(b byte) bool { return b|0x20-'a' < 26 }

const spaces = " \t\n\v\f\r"

func tokenize(text string) []token {
	var tokens []token
	for text = strings.TrimLeft(text, spaces); text != ""; text = strings.TrimLeft(text, spaces) {
		t, n := token{kind: text[0]}, 1
		switch b := text[0]; {
		case b == '+' || b == '-':
			text = strings.TrimLeft(text[1:], spaces)
			if text == "" || !isDigit(text[0]) {
				continue
			}
			t, n = scanNumber(text)
			if t.kind == unsigned {
				t.kind = signed
			}
			t.negative = b == '-'
			if t.negative {
				t.value, t.nanos = -t.value, -t.nanos
			}
		case isDigit(b):
			t, n = scanNumber(text)
		case isLetter(b):
			for n < len(text) && (isLetter(text[n]) || text[n] == '.') {
				n++
			}
			t = lookUp(strings.ToLower(text[:n]))
		case b == '(':
			text = skipComment(text)
			continue
		}
		tokens, text = append(tokens, t), text[n:]
	}
	return tokens
}

func skipComment(text string) string {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return text[i+1:]
			}
		}
	}
	return ""
}

func scanNumber(text string) (t token, n int) {
	n = len(text) - len(strings.TrimLeft(text, "0123456789"))
	value, err := strconv.ParseInt(text[:n], 10, 57)
	if err != nil {
		return token{kind: unknown}, n
	}
	t = token{kind: unsigned, value: int(value), digits: n}
	if n+1 < len(text) && (text[n] == '.' || text[n] == ',') && isDigit(text[n+1]) {
		t.kind = decimal
		n++
		for scale := int(1e8); n < len(text) && isDigit(text[n]); scale /= 10 {
			t.nanos += int(text[n]-'0') * scale
			n++
		}
	}
	return t, n
}

// The words of each kind, with their values. Zones are in minutes east of Greenwich.
const (
	ordinalWords = " last=-1 this=0 next=1 first=1 third=3 fourth=4 fifth=5 sixth=6 seventh=7 eighth=8 ninth=9 tenth=10 eleventh=11 twelfth=12 "
	zoneWords    = " gmt=0 ut=0 utc=0 wet=0 west=60 bst=60 art=-180 brt=-180 brst=-120 nst=-210 ndt=-150 ast=-240 adt=-180" +
		" clt=-240 clst=-180 est=-300 edt=-240 cst=-360 cdt=-300 mst=-420 mdt=-360 pst=-480 pdt=-420 akst=-540 akdt=-480" +
		" hst=-600 hast=-600 hadt=-540 sst=-720 wat=60 cet=60 cest=120 met=60 mez=60 mest=120 mesz=120 eet=120 eest=180" +
		" cat=120 sast=120 eat=180 msk=180 msd=240 ist=330 sgt=480 kst=540 jst=540 gst=600 nzst=720 nzdt=780 "
)

func valueIn(table, word string) (int, bool) {
	_, rest, found := strings.Cut(table, " "+word+"=")
	rest, _, _ = strings.Cut(rest, " ")
	n, _ := strconv.Atoi(rest)
	return n, found
}

func lookUp(word string) token {
	bare := strings.ReplaceAll(word, ".", "")
	for i := range 12 {
		if name := strings.ToLower(time.Month(i + 1).String()); bare == name || bare == name[:3] {
			return token{kind: monthName, value: i + 1}
		}
		if name := strings.ToLower(time.Weekday(i % 7).String()); bare == name || bare == name[:3] {
			return token{kind: dayName, value: i}
		}
	}
	for unit, table := range [...]string{
		months: " year=12 month=1 ", days: " fortnight=14 week=7 day=1 ", seconds: " hour=3600 minute=60 min=60 second=1 sec=1 ",
	} {
		if n, ok := valueIn(table, strings.TrimSuffix(word, "s")); ok {
			return token{kind: unitName, value: n, unit: unit}
		}
	}
	for i, table := range [...]string{
		ordinalWords, zoneWords, " am=0 pm=12 ", " tomorrow=1 yesterday=-1 today=0 now=0 ", " ago=-1 hence=1 ",
		" sept=9 ", " tues=2 wednes=3 thur=4 thurs=4 ", " dst=60 ", " t=-420 ",
	} {
		if n, ok := valueIn(table, bare); ok {
			return token{kind: [...]byte{ordinal, zoneName, meridian, dayShift, direction, monthName, dayName, summer, letterT}[i], value: n}
		}
	}
	if i := strings.Index("yxwvutsrqponzabcdefghiklm", word); len(word) == 1 && i >= 0 { // military zones
		return token{kind: zoneName, value: (i - 12) * 60}
	}
	return token{kind: unknown}
}
