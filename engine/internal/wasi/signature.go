package wasi

// word is a 32-bit argument: an address, a length, a descriptor or flags.
// It is held in 64 bits, so that an address plus a length cannot wrap.
type word = uint64

// argument is a call's parameter. An int64 is one of 64 bits.
type argument interface{ word | int64 }

// call is a system call that returns an error number.
type call struct {
	name string
	// parameters has an "i" for each 32-bit parameter and an "I" for each of 64 bits.
	parameters string
	run        func(g *guest, stack []uint64) error
}

// constant is a call that does nothing, and always gives the same answer.
func constant(name, parameters string, answer error) call {
	return call{name, parameters, func(*guest, []uint64) error { return answer }}
}

func letter[T argument]() string {
	var zero T
	if isSigned := zero-1 < 0; isSigned {
		return "I"
	}
	return "i"
}

// call1 to call9 make a call of a function with that many arguments, whose types give the call its signature.

func call1[A argument](name string, run func(*guest, A) error) call {
	parameters := letter[A]()
	return call{name, parameters, func(g *guest, s []uint64) error {
		return run(g, A(s[0]))
	}}
}

func call2[A, B argument](name string, run func(*guest, A, B) error) call {
	parameters := letter[A]() + letter[B]()
	return call{name, parameters, func(g *guest, s []uint64) error {
		return run(g, A(s[0]), B(s[1]))
	}}
}

func call3[A, B, C argument](name string, run func(*guest, A, B, C) error) call {
	parameters := letter[A]() + letter[B]() + letter[C]()
	return call{name, parameters, func(g *guest, s []uint64) error {
		return run(g, A(s[0]), B(s[1]), C(s[2]))
	}}
}

func call4[A, B, C, D argument](name string, run func(*guest, A, B, C, D) error) call {
	parameters := letter[A]() + letter[B]() + letter[C]() + letter[D]()
	return call{name, parameters, func(g *guest, s []uint64) error {
		return run(g, A(s[0]), B(s[1]), C(s[2]), D(s[3]))
	}}
}

func call5[A, B, C, D, E argument](name string, run func(*guest, A, B, C, D, E) error) call {
	parameters := letter[A]() + letter[B]() + letter[C]() + letter[D]() + letter[E]()
	return call{name, parameters, func(g *guest, s []uint64) error {
		return run(g, A(s[0]), B(s[1]), C(s[2]), D(s[3]), E(s[4]))
	}}
}

func call6[A, B, C, D, E, F argument](name string, run func(*guest, A, B, C, D, E, F) error) call {
	parameters := letter[A]() + letter[B]() + letter[C]() + letter[D]() + letter[E]() + letter[F]()
	return call{name, parameters, func(g *guest, s []uint64) error {
		return run(g, A(s[0]), B(s[1]), C(s[2]), D(s[3]), E(s[4]), F(s[5]))
	}}
}

func call7[A, B, C, D, E, F, G argument](name string, run func(*guest, A, B, C, D, E, F, G) error) call {
	parameters := letter[A]() + letter[B]() + letter[C]() + letter[D]() + letter[E]() + letter[F]() + letter[G]()
	return call{name, parameters, func(g *guest, s []uint64) error {
		return run(g, A(s[0]), B(s[1]), C(s[2]), D(s[3]), E(s[4]), F(s[5]), G(s[6]))
	}}
}

func call8[A, B, C, D, E, F, G, H argument](name string, run func(*guest, A, B, C, D, E, F, G, H) error) call {
	parameters := letter[A]() + letter[B]() + letter[C]() + letter[D]() + letter[E]() + letter[F]() + letter[G]() + letter[H]()
	return call{name, parameters, func(g *guest, s []uint64) error {
		return run(g, A(s[0]), B(s[1]), C(s[2]), D(s[3]), E(s[4]), F(s[5]), G(s[6]), H(s[7]))
	}}
}

func call9[A, B, C, D, E, F, G, H, I argument](name string, run func(*guest, A, B, C, D, E, F, G, H, I) error) call {
	parameters := letter[A]() + letter[B]() + letter[C]() + letter[D]() + letter[E]() + letter[F]() + letter[G]() + letter[H]() + letter[I]()
	return call{name, parameters, func(g *guest, s []uint64) error {
		return run(g, A(s[0]), B(s[1]), C(s[2]), D(s[3]), E(s[4]), F(s[5]), G(s[6]), H(s[7]), I(s[8]))
	}}
}
