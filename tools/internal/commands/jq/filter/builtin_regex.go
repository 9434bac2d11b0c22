package filter

import "github.com/leash/leash/tools/internal/commands/jq/value"

func regexBuiltins() map[string]builtin {
	return map[string]builtin{
		"test/2":        regexTest,
		"match/2":       ofMatches(false, (*search).matchObject),
		"capture/2":     ofMatches(false, (*search).namedGroups),
		"scan/2":        ofMatches(true, (*search).scanned),
		"splits/2":      yielding(splits),
		"_substitute/3": substitution,
	}
}

func regexTest(m *machine, args []*code) *code {
	return combine([]*code{args[1], args[0]}, func(in value.Value, picked []value.Value) (value.Value, error) {
		s, err := m.search(in, picked[1], picked[0])
		if err != nil {
			return nil, err
		}
		return value.Bool(s.any()), s.err
	})
}

// ofMatches is a builtin that has one output for each match.
func ofMatches(global bool, describe func(*search) value.Value) builtin {
	return yielding(func(m *machine, in value.Value, args []value.Value, out func(value.Value) error) error {
		s, err := m.search(in, args[0], args[1])
		if err != nil {
			return err
		}
		for s.global = s.global || global; s.next(); {
			if err := out(describe(s)); err != nil {
				return err
			}
		}
		return s.err
	})
}

func (s *search) matchObject() value.Value {
	whole := s.span(0)
	captures := make([]value.Value, len(s.names)-1)
	for i := range captures {
		members := s.span(i + 1)
		if members[1].Value == value.Number(0) { // jq orders the keys of an empty group differently
			members[1], members[2] = members[2], members[1]
		}
		captures[i] = value.NewObject(append(members, value.Member{Key: "name", Value: value.OrNull(s.names[i+1])})...)
	}
	return value.NewObject(append(whole, value.Member{Key: "captures", Value: value.NewArray(captures...)})...)
}

func (s *search) span(group int) []value.Member {
	text := s.group(group)
	size, _ := length(text)
	var offset value.Value = value.Number(-1)
	if start := s.bounds[2*group]; start >= 0 {
		offset = s.at(start)
	}
	return []value.Member{{Key: "offset", Value: offset}, {Key: "length", Value: size}, {Key: "string", Value: text}}
}

func (s *search) namedGroups() value.Value {
	o := value.NewObject()
	for i, name := range s.names {
		if name != nil {
			o.Put(value.ToString(name), s.group(i))
		}
	}
	return o
}

func (s *search) scanned() value.Value {
	if len(s.names) == 1 {
		return s.group(0)
	}
	groups := make([]value.Value, len(s.names)-1)
	for i := range groups {
		groups[i] = s.group(i + 1)
	}
	return value.NewArray(groups...)
}

func splits(m *machine, in value.Value, args []value.Value, out func(value.Value) error) error {
	s, err := m.search(in, args[0], args[1])
	if err != nil {
		return err
	}
	start := 0
	for s.global = true; s.next(); start = s.bounds[1] {
		if err := out(value.String(s.text[start:s.bounds[0]])); err != nil {
			return err
		}
	}
	if s.err != nil {
		return s.err
	}
	return out(value.String(s.text[start:]))
}

func substitution(m *machine, args []*code) *code {
	results := func(e *frame, in value.Value) (texts []value.Value, err error) {
		err = combinations(args[:2], e, in, func(picked []value.Value) error {
			s, err := m.search(in, picked[0], picked[1])
			if err == nil {
				texts, err = s.replace(func(groups value.Value) ([]value.Value, error) { return args[2].collect(e, groups) })
			}
			return err
		})
		return texts, err
	}
	all := &code{one: func(e *frame, in value.Value) (value.Value, error) {
		texts, err := results(e, in)
		return value.NewArray(texts...), err
	}}
	if allSingle(args...) {
		return index(all, constant(value.Number(0)), false)
	}
	return pipe(all, iterate(false))
}

// replace makes one text for each replacement: the n'th takes the n'th at every match.
func (s *search) replace(replacements func(groups value.Value) ([]value.Value, error)) ([]value.Value, error) {
	var built [][]byte
	start := 0
	for ; s.next(); start = s.bounds[1] {
		inserts, err := replacements(s.namedGroups())
		if err != nil {
			return nil, err
		}
		for i, insert := range inserts {
			piece, err := value.Add(value.String(s.text[start:s.bounds[0]]), insert)
			if err != nil {
				return nil, err
			}
			if i == len(built) {
				built = append(built, nil)
			}
			built[i] = append(built[i], value.ToString(piece)...)
		}
	}
	if built == nil {
		return []value.Value{value.String(s.text)}, s.err
	}
	texts := make([]value.Value, len(built))
	for i, text := range built {
		texts[i] = value.String(string(text) + s.text[start:])
	}
	return texts, s.err
}
