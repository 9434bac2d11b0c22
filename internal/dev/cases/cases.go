// Package cases reads and writes recorded cases: scripts with the answers of
// real bash and the GNU tools. docs/contributing.md describes the format.
package cases

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

const (
	caseMark   = "#### "
	answerMark = "---- status "
	warnsMark  = ", warns"
)

// Answer is what a script did.
type Answer struct {
	Stdout string
	Status int
	Warns  bool // whether it wrote to stderr
}

// Case is a script and, once recorded, its answer.
type Case struct {
	Name, Script string
	Want         *Answer
}

// Load reads a file of cases.
func Load(file string) ([]Case, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var cases []Case
	for i, line := range strings.Split(string(data), "\n") {
		if name, ok := strings.CutPrefix(line, caseMark); ok {
			cases = append(cases, Case{Name: name})
		} else if len(cases) > 0 {
			err = cases[len(cases)-1].addLine(line)
		} else if line != "" {
			err = fmt.Errorf("text before the first %q", caseMark)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
	}
	for i := range cases {
		cases[i].Script = strings.TrimRight(cases[i].Script, "\n")
	}
	return cases, nil
}

func (c *Case) addLine(line string) (err error) {
	switch status, isAnswer := strings.CutPrefix(line, answerMark); {
	case isAnswer:
		c.Want = &Answer{}
		status, c.Want.Warns = strings.CutSuffix(status, warnsMark)
		c.Want.Status, err = strconv.Atoi(status)
	case c.Want == nil:
		c.Script += line + "\n"
	case strings.HasPrefix(line, "|"):
		c.Want.Stdout += strings.TrimPrefix(line[1:], " ") + "\n"
	case line != "":
		line, err = strconv.Unquote(line)
		c.Want.Stdout += line
	}
	return err
}

// Save writes recorded cases to a file.
func Save(file string, cases []Case) error {
	var texts []string
	for _, c := range cases {
		texts = append(texts, caseMark+c.Name+"\n"+c.Script+"\n"+c.Want.String())
	}
	return os.WriteFile(file, []byte(strings.Join(texts, "\n")), 0o644)
}

// String gives the answer as it stands in a file. A line that an editor might damage is quoted.
func (a Answer) String() string {
	var b strings.Builder
	b.WriteString(answerMark + strconv.Itoa(a.Status))
	if a.Warns {
		b.WriteString(warnsMark)
	}
	b.WriteByte('\n')
	for line := range strings.Lines(a.Stdout) {
		text, ended := strings.CutSuffix(line, "\n")
		hidden := strings.ContainsFunc(text, func(r rune) bool { return r == '\uFFFD' || (r != '\t' && !strconv.IsPrint(r)) })
		if ended && !hidden && text == strings.TrimRight(text, " \t") {
			b.WriteString(strings.TrimSuffix("| "+text, " ") + "\n")
		} else {
			b.WriteString(strconv.Quote(line) + "\n")
		}
	}
	return b.String()
}
