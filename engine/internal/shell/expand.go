package shell

import (
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/shell/brace"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/quote"
	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/internal/regex"
)

// A tildeRule says where in a word a ~ expands.
type tildeRule uint8

const (
	tildeAtStart   tildeRule = iota
	tildeInValue             // also after each colon
	tildeInAssign            // after the first = and each colon
	tildeForbidden           // nowhere
)

// fields expands words into a command's arguments.
func (sh *shell) fields(words []*parse.Word) []string {
	return sh.appendFields(make([]string, 0, len(words)), words, false)
}

// appendFields expands words. With declaring, those that are assignments are
// neither split nor globbed.
func (sh *shell) appendFields(fields []string, words []*parse.Word, declaring bool) []string {
	for _, w := range words {
		switch {
		case w.Plain:
			fields = append(fields, w.Text)
		case w.Braces != nil && sh.opts[option.BraceExpand]:
			sh.expandBraces(w, func(result *parse.Word) { fields = sh.appendWord(fields, result, declaring && result == w) })
		default:
			fields = sh.appendWord(fields, w, declaring)
		}
	}
	return fields
}

func (sh *shell) expandBraces(w *parse.Word, yield func(*parse.Word)) {
	ok := brace.Expand(w.Text, w.Braces, func(text string) {
		sh.memory.Hold(len(text) + fieldBytes)
		switch {
		case text == w.Text:
			yield(w)
		case text == "":
		case !strings.ContainsAny(text, "$`\\'\"*?[~("):
			yield(&parse.Word{Text: text, Plain: true})
		default:
			yield(sh.parseWord(text, (*parse.Parser).Field))
		}
	})
	if !ok {
		sh.exceeded("brace expansion: nesting depth limit exceeded")
	}
}

func (sh *shell) appendWord(fields []string, w *parse.Word, declaring bool) []string {
	if w.Plain {
		return append(fields, w.Text)
	}
	e := expander{sh: sh, splitting: true, fields: fields}
	if w.Assign != nil && w.Assign.Name != "" && (declaring || !sh.opts[option.Posix]) {
		e.tilde = tildeInAssign
	}
	if declaring && w.Assign != nil {
		if w.Assign.Value == nil {
			return append(fields, sh.deferElements(w))
		}
		e.splitting = false
		return append(fields, e.text(w))
	}
	e.parts(w.Parts, false)
	e.endField()
	return e.fields
}

// text expands w to one string, as for the subject of a case.
func (sh *shell) text(w *parse.Word) string {
	e := expander{sh: sh}
	return e.text(w)
}

// keyText expands the key or value of an associative array, where ~ is plain text.
func (sh *shell) keyText(w *parse.Word) string {
	e := expander{sh: sh, tilde: tildeForbidden}
	return e.text(w)
}

// assignedText expands the value of an assignment.
func (sh *shell) assignedText(w *parse.Word) string {
	e := expander{sh: sh, tilde: tildeInValue}
	return e.text(w)
}

// escapedText expands w, with a backslash before each quoted byte in special.
func (sh *shell) escapedText(w *parse.Word, special string) string {
	e := expander{sh: sh, special: special, mark: '\\'}
	return e.text(w)
}

func (sh *shell) regexText(w *parse.Word) string {
	e := expander{sh: sh, special: regex.BashSpecial, mark: regex.QuoteMark}
	return e.text(w)
}

// arithmeticText expands an expression. What is expanded inside a subscript is
// escaped, since the subscript will be expanded again.
func (sh *shell) arithmeticText(w *parse.Word) string {
	e := expander{sh: sh, tilde: tildeForbidden, arithmetic: true}
	return e.text(w)
}

func (sh *shell) patternText(w *parse.Word) string { return sh.escapedText(w, glob.Special) }

// An expander builds the result of one word.
type expander struct {
	sh         *shell
	splitting  bool // make fields, and glob them
	document   bool
	special    string // what to escape in quoted text
	mark       byte   // and with what
	tilde      tildeRule
	arithmetic bool
	reference  bool // the word is name[subscript], so quoted text is escaped too
	brackets   int  // open subscripts, in arithmetic
	inOperand  bool // in the word of ${name-word}, whose plain text is split too
	sawList    bool // a "$@" was expanded, which may make no field at all

	field
	fields []string
}

func (e *expander) text(w *parse.Word) string {
	if w == nil {
		return ""
	}
	if w.Plain {
		return w.Text
	}
	e.parts(w.Parts, false)
	return e.take()
}

func (e *expander) parts(parts []parse.Part, quoted bool) {
	for i, part := range parts {
		switch part := part.(type) {
		case *parse.Literal:
			e.literal(part, i == 0, i == len(parts)-1)
		case *parse.DoubleQuoted:
			e.doubleQuoted(part)
		case *parse.Param:
			e.param(part, quoted)
		case *parse.CommandSub:
			e.result(e.sh.commandSubstitution(part), quoted)
		case *parse.ProcessSub:
			e.addQuoted(e.sh.processSubstitution(part))
		case *parse.Arith:
			e.result(strconv.FormatInt(e.sh.arithmetic(part.Expr), 10), quoted)
		case *parse.Invalid:
			e.sh.abortf("%s", part.Message)
		}
	}
}

func (e *expander) doubleQuoted(part *parse.DoubleQuoted) {
	outer := e.sawList
	e.sawList = false
	e.sh.descend()
	e.parts(part.Parts, true)
	e.sh.ascend()
	e.exists = e.exists || !e.sawList
	e.sawList = outer
}

func (e *expander) literal(lit *parse.Literal, first, last bool) {
	text := lit.Text
	switch {
	case e.arithmetic && lit.Quoted && e.reference:
		e.result(text, true)
	case e.arithmetic:
		e.brackets += strings.Count(text, "[") - strings.Count(text, "]")
		e.add(text)
	case lit.Quoted:
		e.exists = true
		e.addQuoted(text)
	case e.tilde != tildeForbidden && strings.Contains(text, "~"):
		e.tildes(text, first, last)
	default:
		e.plain(text)
	}
}

func (e *expander) plain(text string) {
	if e.inOperand {
		e.result(text, false)
	} else {
		e.addUnquoted(text)
	}
}

// result adds what an expansion gave.
func (e *expander) result(text string, quoted bool) {
	switch {
	case e.arithmetic && e.brackets > 0:
		e.add(quote.Escape(text, "[]$`\\\"'~"))
	case quoted:
		e.addQuoted(text)
	case e.splitting:
		e.split(text)
	default:
		e.add(text)
	}
}

// list adds the values of $@, $* or a whole array.
func (e *expander) list(values []string, star, quoted bool) {
	separator := " "
	if star || e.splitting {
		separator = e.sh.separator()
	}
	apart := e.splitting && ((quoted && !star) || (!quoted && separator == ""))
	e.sawList = e.sawList || apart
	for i, value := range values {
		switch {
		case i == 0:
		case apart:
			e.endField()
		default:
			e.result(separator, quoted)
		}
		e.exists = e.exists || quoted
		e.result(value, quoted)
	}
}

// operand adds the word of ${name-word} or ${name+word}.
func (e *expander) operand(w *parse.Word, quoted bool) {
	outer, tilde, sawList := e.inOperand, e.tilde, e.sawList
	e.inOperand = true
	if tilde == tildeInAssign {
		e.tilde = tildeInValue
	}
	e.sh.descend()
	e.parts(w.Parts, quoted)
	e.sh.ascend()
	e.inOperand, e.tilde, e.sawList = outer, tilde, sawList
}

// tildes adds unquoted text, expanding the tildes that the rule allows.
func (e *expander) tildes(text string, first, last bool) {
	expandable := first
	if first && e.tilde == tildeInAssign {
		n := strings.IndexByte(text, '=') + 1
		e.plain(text[:n])
		text = text[n:]
	}
	for text != "" {
		if expandable && text[0] == '~' {
			end := strings.IndexAny(text, "/:")
			if end < 0 && last {
				end = len(text)
			}
			if dir, ok := e.sh.tildeDirectory(text[:max(end, 0)]); ok {
				e.exists = true
				e.addQuoted(dir)
				text = text[end:]
			}
		}
		n := strings.IndexByte(text, ':') + 1
		if n == 0 || e.tilde == tildeAtStart {
			n = len(text)
		}
		e.plain(text[:n])
		text, expandable = text[n:], true
	}
}

func (sh *shell) tildeDirectory(prefix string) (string, bool) {
	switch prefix {
	case "":
		return "", false
	case "~":
		if home, ok := sh.lookup("HOME").Scalar(); ok {
			return home, true
		}
		return homeDirectory, true
	case "~" + userName:
		return homeDirectory, true
	case "~+":
		return sh.lookup("PWD").Scalar()
	case "~-":
		return sh.lookup("OLDPWD").Scalar()
	}
	stack := sh.directories()
	if i, ok := stackIndex(prefix[1:], len(stack)); ok && 0 <= i && i < len(stack) {
		return stack[i], true
	}
	return "", false
}
