package condition

import (
	"cmp"
	"strconv"
	"strings"
)

// integer is a number of any length.
type integer struct {
	sign   int
	digits string // without leading zeros
}

func (e *evaluation) integer(word string) integer {
	text := strings.Trim(word, " \t")
	if e.Shell != nil {
		text = strings.TrimLeft(text, " \t\n\v\f\r")
	}
	n, digits := integer{sign: 1}, strings.TrimPrefix(text, "+")
	if strings.HasPrefix(text, "-") {
		n.sign, digits = -1, text[1:]
	}
	n.digits = strings.TrimLeft(digits, "0")
	if n.digits == "" {
		n.sign = 0
	}
	isNumber := digits != "" && strings.Trim(digits, "0123456789") == ""
	if !isNumber || (e.Shell != nil && !fits64Bits(text)) {
		e.fail(NotInteger, word)
	}
	return n
}

func fits64Bits(text string) bool {
	_, err := strconv.ParseInt(text, 10, 64)
	return err == nil
}

func (a integer) compare(b integer) int {
	magnitude := cmp.Or(cmp.Compare(len(a.digits), len(b.digits)), strings.Compare(a.digits, b.digits))
	return cmp.Or(cmp.Compare(a.sign, b.sign), a.sign*magnitude)
}
