// Package syntax parses awk programs, with gawk's extensions.
package syntax

import (
	"fmt"
	"strings"
)

// Source is a program's text, or part of it.
type Source struct {
	Name string // "cmd. line" or a file's name
	Text string
}

// Pos is a place in a source. The zero value is nowhere.
type Pos struct {
	Source *Source
	Offset int
}

// String returns a prefix for messages, such as "prog.awk:3: ".
func (p Pos) String() string {
	if p.Source == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", p.Source.Name, 1+strings.Count(p.Source.Text[:p.Offset], "\n"))
}

// Excerpt returns the line that holds the place, and how much of it comes before.
func (p Pos) Excerpt() (line string, column int) {
	start := strings.LastIndexByte(p.Source.Text[:p.Offset], '\n') + 1
	line, _, _ = strings.Cut(p.Source.Text[start:], "\n")
	return line, p.Offset - start
}

// Error is a fault in a program.
type Error struct {
	Pos     Pos
	Message string
	Pointed bool // it is best shown under its line
}

func (e *Error) Error() string { return e.Pos.String() + e.Message }

// Program is a parsed program.
type Program struct {
	Begin, End, BeginFile, EndFile []*Stmt
	Rules                          []Rule
	Functions                      []*Function
	ReadsInput                     bool // it has more than BEGIN rules
}

// Rule is a pattern and an action. From is nil for every record; To is set for a range.
type Rule struct {
	From, To *Expr
	Action   *Stmt
}

// Function is a user's function.
type Function struct {
	Name   string
	Params []string
	Body   *Stmt
}

// ExprKind says what an Expr is, and so what its fields mean.
type ExprKind uint8

// The kinds of expression.
const (
	Number       ExprKind = iota // Value
	String                       // Text
	Regexp                       // /Text/
	TypedRegexp                  // @/Text/
	Variable                     // Text
	Field                        // $Args[0]
	Index                        // Args[0][Args[1:]]
	In                           // (Args[1:]) in Args[0]
	Group                        // (Args)
	Unary                        // Text Args[0]
	Arithmetic                   // Args[0] Text Args[1]
	Compare                      // likewise
	Match                        // likewise
	Logical                      // likewise
	Concat                       // Args, side by side
	Conditional                  // Args[0] ? Args[1] : Args[2]
	Assign                       // Args[0] Text= Args[1]
	PreStep                      // ++ or --, which adds Value to Args[0]
	PostStep                     // likewise
	Builtin                      // Text(Args)
	Call                         // Text(Args)
	IndirectCall                 // @Args[0](Args[1:])
	Getline                      // into Args[0] from Args[1], either of which may be nil; Text is <, | or |&
)

// Expr is an expression.
type Expr struct {
	Kind  ExprKind
	Pos   Pos
	Text  string
	Value float64
	Args  []*Expr
}

// Assignable reports whether the expression names a place to store a value.
func (e *Expr) Assignable() bool { return e.Kind == Variable || e.Kind == Field || e.Kind == Index }

// StmtKind says what a Stmt is, and so what its fields mean.
type StmtKind uint8

// The kinds of statement.
const (
	Block    StmtKind = iota // Body
	Evaluate                 // Expr
	Print                    // Args, redirected by Redirect to Expr
	Printf                   // likewise
	If                       // if (Expr) Body[0] else Body[1], which may be absent
	Loop                     // for (; Expr; Body[1]) Body[0]; Expr and Body[1] may be absent
	DoWhile                  // do Body[0] while (Expr)
	ForIn                    // for (Args[0] in Expr) Body[0]
	Switch                   // on Expr; Args[i], or nil for default, leads to Body[i]
	Delete                   // Expr
	Break
	Continue
	Next
	NextFile
	Exit   // Expr, which may be nil
	Return // likewise
)

// Stmt is a statement.
type Stmt struct {
	Kind     StmtKind
	Pos      Pos
	Expr     *Expr
	Args     []*Expr
	Body     []*Stmt
	Redirect string
}
