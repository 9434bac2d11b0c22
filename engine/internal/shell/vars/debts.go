package vars

import "slices"

// A debt is memory that the store has replaced, but that the forks made under
// its owners of these ages keep alive.
type debt struct{ from, to, bytes int }

func (s *Store) isRead(d debt) bool {
	return slices.ContainsFunc(s.retired, func(o *owner) bool { return d.from <= o.age && o.age < d.to })
}

// owe charges for something of o's that the store is letting go, if a fork still reads it.
func (s *Store) owe(o *owner, bytes int) {
	d := debt{o.age, s.own.age, bytes}
	s.settle()
	if !s.isRead(d) {
		return
	}
	s.record(bytes)
	if n := len(s.debts); n > 0 && s.debts[n-1].from == d.from && s.debts[n-1].to == d.to {
		s.debts[n-1].bytes += bytes
	} else {
		s.debts = append(s.debts, d)
	}
}

// settle refunds what no fork reads any more.
func (s *Store) settle() {
	before := len(s.retired)
	s.retired = slices.DeleteFunc(s.retired, func(o *owner) bool { return o.readers.Load() == 0 })
	if len(s.retired) == before {
		return
	}
	s.debts = slices.DeleteFunc(s.debts, func(d debt) bool {
		read := s.isRead(d)
		if !read {
			s.charge(-d.bytes)
		}
		return !read
	})
}
