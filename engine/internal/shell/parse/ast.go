// Package parse turns bash source into the tree that the shell runs.
//
// The grammar of commands is mvdan's syntax package. It is stricter than bash
// about what lies inside words, arithmetic and here-documents, and knows no
// aliases, so a scanner reads those itself and masks each with a placeholder.
// The syntax package parses the masked text, and the placeholders are put back.
package parse

// A List is a sequence of statements.
type List []*Statement

// A Statement is pipelines joined by && and ||.
type Statement struct {
	Pipelines  []*Pipeline
	Background bool
}

// A Pipeline is commands joined by |.
type Pipeline struct {
	Commands  []*Command
	AfterOr   bool // joined to the one before by ||, not &&
	Negated   bool
	Timed     bool
	PosixTime bool
}

// A Command is a simple or compound command with its redirections.
type Command struct {
	Body      Node
	Redirects []*Redirect
	Line      int
}

// A Node is the body of a Command.
type Node interface{ node() }

type (
	// Simple is assignments followed by a command's words.
	Simple struct{ Assigns, Words []*Word }
	// Group is { list; }.
	Group struct{ Body List }
	// Subshell is ( list ).
	Subshell struct{ Body List }
	// If holds the if and elif branches, and the else.
	If struct {
		Branches []Branch
		Else     List
	}
	// While is a while or an until loop.
	While struct {
		Until      bool
		Cond, Body List
	}
	// For is a for or a select loop over words.
	For struct {
		Select bool
		Name   string
		Items  []*Word
		Body   List
	}
	// ArithFor is for ((init; cond; step)).
	ArithFor struct {
		Init, Cond, Step *Word
		Body             List
	}
	// Case is case word in ... esac.
	Case struct {
		Word  *Word
		Items []CaseItem
	}
	// Function is a function's definition.
	Function struct {
		Name *Word
		Body *Command
		Size int // of its source
	}
	// ArithCommand is (( expression )).
	ArithCommand struct{ Expr *Word }
	// Test is [[ ]] or a part of it. Op is &&, ||, ! or ( over Terms, or an
	// operator on the words X and, if binary, Y.
	Test struct {
		Op    string
		Terms []*Test
		X, Y  *Word
	}
	// Coproc is coproc [name] command.
	Coproc struct {
		Name string
		Body *Command
	}
)

// A Branch is a condition and what it guards.
type Branch struct{ Cond, Body List }

// A CaseItem is one clause of a case, ended by ;; or ;& or ;;&.
type CaseItem struct {
	Patterns []*Word
	Body     List
	End      string
}

func (*Simple) node()       {}
func (*Group) node()        {}
func (*Subshell) node()     {}
func (*If) node()           {}
func (*While) node()        {}
func (*For) node()          {}
func (*ArithFor) node()     {}
func (*Case) node()         {}
func (*Function) node()     {}
func (*ArithCommand) node() {}
func (*Test) node()         {}
func (*Coproc) node()       {}

// A Redirect is one redirection.
type Redirect struct {
	Op     string
	FD     int    // -1 when not written
	Var    string // the name of {name}>file
	Target *Word
	Body   *Word // of a here-document
}

// A Word is a run of text, quotes and expansions.
type Word struct {
	Text   string // as written
	Parts  []Part
	Plain  bool    // expands to Text and nothing else
	Braces []int   // offsets in Text of the unquoted { , and }, if it may brace-expand
	Assign *Assign // set if the word has the form of an assignment
}

// An Assign is name=value, name[index]+=value or name=(elements).
// In an element, [index]=value, Name is empty.
type Assign struct {
	Name     string
	Index    *Word
	Append   bool
	Value    *Word // nil for a list of elements
	Elements []*Word
}

// A Part is a piece of a Word.
type Part interface{ part() }

type (
	// Literal is text, with its quotes and backslashes removed.
	Literal struct {
		Text   string
		Quoted bool
	}
	// DoubleQuoted is "...".
	DoubleQuoted struct{ Parts []Part }
	// Param is $name or ${...}.
	Param struct {
		Text      string // as written
		Name      string
		Index     *Word
		Length    bool   // ${#name}
		Indirect  bool   // ${!name}
		Op        string // such as :- ## // ^^ : and @Q; "names@" or "names*" for ${!prefix@}
		Arg, Arg2 *Word
	}
	// CommandSub is $(...) or `...`. Bash reports a syntax error between
	// backquotes only when it expands them, so that is kept in Err.
	CommandSub struct {
		Body List
		Err  *Error
	}
	// ProcessSub is <(...) or >(...).
	ProcessSub struct {
		Body   List
		Output bool
	}
	// Arith is $((...)) or $[...].
	Arith struct{ Expr *Word }
	// Invalid is an expansion that fails with Message when it is expanded.
	Invalid struct{ Message string }
)

func (*Literal) part()      {}
func (*DoubleQuoted) part() {}
func (*Param) part()        {}
func (*CommandSub) part()   {}
func (*ProcessSub) part()   {}
func (*Arith) part()        {}
func (*Invalid) part()      {}
