package sed

import "github.com/leash/leash/internal/regex"

// piece is part of a script: one -e, or one -f if file is set.
type piece struct {
	text, file string
}

type addressKind uint8

const (
	noAddress    addressKind = iota
	atLine                   // N
	atStep                   // N~STEP
	atLast                   // $
	atMatch                  // /RE/
	afterLines               // +STEP, ending a range
	nextMultiple             // ~STEP, ending a range
)

type address struct {
	kind       addressKind
	line, step int
	pattern    *regex.Regexp // nil is the last one used
}

type rangeState uint8

const (
	rangeWaiting rangeState = iota
	rangeActive
	rangeClosed
)

// command is one step of a script.
type command struct {
	from, to address
	negated  bool
	state    rangeState

	name   byte
	text   string // of a, i, c and e; a label; or a file's name
	number int    // of q, Q and l, or -1
	target int    // the command that a branch, or a block that is skipped, leads to

	substitution    *substitution
	transliteration *transliteration
	output          *output // for w, W and the w flag; opened before the script runs
}

// substitution is the operands of s.
type substitution struct {
	pattern     *regex.Regexp // nil is the last one used
	source      string
	options     regex.Options
	replacement []segment
	lastGroup   int // the highest that the replacement uses
	changesCase bool
	plain       bool // it is one piece of text

	nth               int
	global, evaluate  bool
	print, printFirst bool // after or before evaluating
}

// segment is a part of a replacement: a change of case, then text, then a group.
type segment struct {
	change byte // one of ULulE, or 0
	text   string
	group  int // or -1
}

// transliteration is the operands of y.
type transliteration struct {
	single [256]byte
	wide   map[string]string // set instead if any character is longer than a byte
}
