package engine

import (
	"errors"
	"regexp"
	"strings"

	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/engine/internal/gate"
	"github.com/leash/leash/engine/internal/shell"
	"github.com/leash/leash/policies"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// addScript offers one of the policy's shell scripts as a command.
func (e *Engine) addScript(programs catalogue, spec policies.Script) error {
	data, err := readAtMost(spec.Path, e.policy.Execution.MaxScriptBytes)
	if err != nil {
		return err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return err
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	firstLine, _, _ := strings.Cut(text, "\n")
	interpreter := regexp.MustCompile(`[/ ](?:ba|da)?sh\b(.*)`).FindStringSubmatch(firstLine)
	hasInterpreter := strings.HasPrefix(firstLine, "#!")
	if (hasInterpreter && interpreter == nil) || strings.Contains(text, "\x00") {
		return errors.New("it is not a script for bash or sh")
	}
	if hasInterpreter && strings.TrimSpace(interpreter[1]) != "" {
		// Options such as -e take the place of the first line, so that the others keep their numbers.
		text = "set" + interpreter[1] + text[len(firstLine):]
	}
	program := &gate.Program{Name: spec.Name, Kind: gate.Script, Can: capability.Commands, Description: spec.Description, Run: shell.Program(text)}
	// One that knows no --help would do its work instead.
	if !strings.Contains(text, "--help") {
		program.Help = spec.Name + ": " + spec.Description
	}
	return programs.addOwn(program)
}
