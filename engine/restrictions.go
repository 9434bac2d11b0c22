package engine

import (
	"maps"
	"slices"

	"github.com/leash/leash/policies"
	"github.com/leash/leash/vfs"
)

// restrictions are the parts of a policy that a state file remembers, so that
// opening it under a looser policy does not free what was made under a stricter one.
type restrictions struct {
	Apply     policies.Apply           `json:"apply"`
	Hidden    []vfs.Globs              `json:"hidden_paths"`
	Protected []vfs.Globs              `json:"protected_paths"`
	Modes     map[string]policies.Mode `json:"modes"` // by target
}

func (s *Sandbox) ownRestrictions() restrictions {
	policy := s.engine.policy
	r := restrictions{
		Apply: policy.Apply, Hidden: []vfs.Globs{policy.Hidden()}, Protected: []vfs.Globs{policy.Protected()},
		Modes: map[string]policies.Mode{},
	}
	trusted := s.trustedFiles()
	for _, m := range s.mounts {
		r.Modes[m.Target] = m.Mode
		if globs := m.globsFor(trusted); len(globs) > 0 {
			r.Protected = append(r.Protected, globs)
		}
	}
	return r
}

// stricter returns whichever of two values comes first in an order. An unknown value comes before all.
func stricter[T comparable](a, b T, order ...T) T {
	return order[max(0, min(slices.Index(order, a), slices.Index(order, b)))]
}

func (r restrictions) tightenedBy(other restrictions) restrictions {
	r.Apply = stricter(r.Apply, other.Apply, policies.ApplyNever, policies.ApplyAsk, policies.ApplyAlways)
	r.Hidden, r.Protected, r.Modes = union(r.Hidden, other.Hidden), union(r.Protected, other.Protected), maps.Clone(r.Modes)
	for target, mode := range other.Modes {
		if own, mounted := r.Modes[target]; mounted {
			r.Modes[target] = stricter(own, mode, policies.ReadOnly, policies.Overlay, policies.ReadWrite)
		}
	}
	return r
}

func (r restrictions) equal(other restrictions) bool {
	return r.Apply == other.Apply && maps.Equal(r.Modes, other.Modes) &&
		slices.EqualFunc(r.Hidden, other.Hidden, slices.Equal) && slices.EqualFunc(r.Protected, other.Protected, slices.Equal)
}

func union(lists, more []vfs.Globs) []vfs.Globs {
	for _, list := range more {
		if !slices.ContainsFunc(lists, func(known vfs.Globs) bool { return slices.Equal(known, list) }) {
			lists = append(slices.Clip(lists), list)
		}
	}
	return lists
}

func (r restrictions) mode(m *mounted) policies.Mode {
	mode := r.Modes[m.Target]
	if r.Apply == policies.ApplyNever {
		return stricter(mode, policies.Overlay, policies.ReadOnly, policies.Overlay, policies.ReadWrite)
	}
	return mode
}
