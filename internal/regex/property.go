package regex

import (
	"strings"
	"unicode"
)

// commonProperties stands in for unicode.Categories and unicode.Scripts, which
// would add a tenth of a megabyte to every module.
var commonProperties = [...]struct {
	name  string
	table *unicode.RangeTable
}{
	{"L", unicode.L}, {"Lu", unicode.Lu}, {"Ll", unicode.Ll}, {"Lt", unicode.Lt}, {"Lm", unicode.Lm},
	{"Lo", unicode.Lo}, {"M", unicode.M}, {"Mn", unicode.Mn}, {"Mc", unicode.Mc}, {"Me", unicode.Me},
	{"N", unicode.N}, {"Nd", unicode.Nd}, {"Nl", unicode.Nl}, {"No", unicode.No}, {"P", unicode.P},
	{"Pc", unicode.Pc}, {"Pd", unicode.Pd}, {"Ps", unicode.Ps}, {"Pe", unicode.Pe}, {"Pi", unicode.Pi},
	{"Pf", unicode.Pf}, {"Po", unicode.Po}, {"S", unicode.S}, {"Sm", unicode.Sm}, {"Sc", unicode.Sc},
	{"Sk", unicode.Sk}, {"So", unicode.So}, {"Z", unicode.Z}, {"Zs", unicode.Zs}, {"Zl", unicode.Zl},
	{"Zp", unicode.Zp}, {"Cc", unicode.Cc}, {"Cf", unicode.Cf}, {"Co", unicode.Co}, {"Cs", unicode.Cs},
	{"Arabic", unicode.Arabic}, {"Armenian", unicode.Armenian}, {"Bengali", unicode.Bengali}, {"Bopomofo", unicode.Bopomofo}, {"Cyrillic", unicode.Cyrillic},
	{"Devanagari", unicode.Devanagari}, {"Georgian", unicode.Georgian}, {"Greek", unicode.Greek}, {"Han", unicode.Han}, {"Hangul", unicode.Hangul},
	{"Hebrew", unicode.Hebrew}, {"Hiragana", unicode.Hiragana}, {"Katakana", unicode.Katakana}, {"Latin", unicode.Latin}, {"Tamil", unicode.Tamil},
	{"Thai", unicode.Thai}, {"White_Space", unicode.White_Space},
}

// unicodeProperty returns the members of \p{name}, or nil.
func unicodeProperty(name string, more map[string]*unicode.RangeTable) predicate {
	name = name[strings.LastIndexAny(name, ":=")+1:]
	switch strings.ToLower(name) {
	case "any":
		return between(0, unicode.MaxRune)
	case "ascii":
		return between(0, unicode.MaxASCII)
	case "alphabetic", "alpha":
		return func(r rune) bool { return isAlpha(r) && !unicode.IsDigit(r) }
	case "c":
		return not(func(r rune) bool { return unicode.IsGraphic(r) || unicode.Is(unicode.Z, r) })
	case "l&", "lc":
		return union([]predicate{unicode.IsUpper, unicode.IsLower, unicode.IsTitle})
	case "letter":
		name = "L"
	case "uppercase", "uppercase_letter", "upper":
		name = "Lu"
	case "lowercase", "lowercase_letter", "lower":
		name = "Ll"
	}
	table := more[name]
	for _, property := range &commonProperties {
		if strings.EqualFold(property.name, name) {
			table = property.table
		}
	}
	if table == nil {
		return nil
	}
	return func(r rune) bool { return unicode.Is(table, r) }
}
