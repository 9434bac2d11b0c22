package condition

import "strings"

// File is what the operators ask of a file.
type File struct {
	Mode               uint32 // as on Linux
	Size               int64
	Inode              uint64
	Accessed, Modified int64
}

// The letters of the unary operators. Only the shell has the second lot.
const (
	commonOperators = "bcdefghknprstuwxzGLNOS"
	shellOperators  = "aovR"
)

// IsUnary reports whether a word is an operator such as -f.
func IsUnary(word string) bool {
	return looksUnary(word) && strings.IndexByte(commonOperators+shellOperators, word[1]) >= 0
}

// IsBinary reports whether a word is an operator such as = or -eq.
func IsBinary(word string) bool {
	switch word {
	case "=", "==", "!=", "<", ">", "-nt", "-ot", "-ef":
		return true
	}
	return IsComparison(word)
}

// IsComparison reports whether a word is an operator that compares integers.
func IsComparison(word string) bool {
	return word == "-eq" || word == "-ne" || word == "-lt" || word == "-le" || word == "-gt" || word == "-ge"
}

// InOrder reports whether a comparison holds of two integers, given what cmp.Compare says of them.
func InOrder(operator string, order int) bool {
	switch operator {
	case "-eq":
		return order == 0
	case "-ne":
		return order != 0
	case "-lt":
		return order < 0
	case "-le":
		return order <= 0
	case "-gt":
		return order > 0
	}
	return order >= 0
}

const typeMask = 0o170000

var (
	fileTypes = [...]uint32{'p': 0o010000, 'c': 0o020000, 'd': 0o040000, 'b': 0o060000, 'f': 0o100000, 'h': 0o120000, 'L': 0o120000, 'S': 0o140000}
	modeBits  = [...]uint32{'u': 0o4000, 'g': 0o2000, 'k': 0o1000, 'r': 0o400, 'w': 0o200, 'x': 0o100}
)

// Unary applies the operator of that letter.
func (t Tester) Unary(letter byte, operand string) bool {
	switch letter {
	case 'n':
		return operand != ""
	case 'z':
		return operand == ""
	case 'o', 'v', 'R':
		return t.Shell.Holds(letter, operand)
	case 't':
		return false // the sandbox has no terminal
	}
	file, exists := t.Files.Stat(operand, letter != 'h' && letter != 'L')
	if !exists {
		return false
	}
	switch letter {
	case 'b', 'c', 'd', 'f', 'h', 'L', 'p', 'S':
		return file.Mode&typeMask == fileTypes[letter]
	case 'g', 'k', 'r', 'u', 'w', 'x':
		return file.Mode&modeBits[letter] != 0
	case 's':
		return file.Size > 0
	case 'N':
		return file.Modified > file.Accessed
	}
	return true // it exists, and every file is the user's
}

// Binary compares strings or files.
func (t Tester) Binary(left, operator, right string) bool {
	switch operator {
	case "=", "==":
		return left == right
	case "!=":
		return left != right
	case "<":
		return left < right
	case ">":
		return left > right
	case "-ot":
		left, right = right, left
	}
	a, hasA := t.Files.Stat(left, true)
	b, hasB := t.Files.Stat(right, true)
	if operator == "-ef" {
		return hasA && hasB && a.Inode == b.Inode
	}
	return hasA && (!hasB || a.Modified > b.Modified)
}
