package mcpserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/leash/leash/engine"
)

// Agents pass what other shell tools take. Names are compared in lower case.
var (
	ownArguments = []string{"script", "command", "cwd", "workdir", "timeout_seconds"}
	// remarks are for a reader, or for the agent's host.
	remarks = []string{
		"description", "explanation", "justification", "reason", "reasoning", "rationale", "purpose", "intent", "goal", "thought",
		"comment", "note", "title", "label", "summary", "task_progress", "toolcallid", "tool_call_id", "wait_for_previous", "_meta",
	}
	// switches ask for something that leash does not do, unless they are false.
	switches = []string{
		"background", "is_background", "isbackground", "run_in_background", "dry_run", "restart", "tty", "login", "requires_approval",
	}
)

type arguments map[string]json.RawMessage

// scriptOf reads a call's arguments.
func scriptOf(request mcp.CallToolRequest) (script engine.Script, err error) {
	args, err := argumentsOf(request)
	if err != nil {
		return script, err
	}
	text, err := args.either("script", "command")
	if err != nil {
		return script, err
	}
	if text == nil {
		return script, errors.New("`script` is missing: pass the bash script to run")
	}
	dir, err := args.either("cwd", "workdir")
	if err != nil {
		return script, err
	}
	if dir != nil {
		script.Dir = *dir
	}
	script.Text = *text
	script.Timeout, err = args.timeout()
	return script, err
}

// argumentsOf returns the tool's own arguments. It refuses any other that could change what the call means.
func argumentsOf(request mcp.CallToolRequest) (arguments, error) {
	var given arguments
	if request.BindArguments(&given) != nil {
		return nil, errors.New("the arguments must be an object, with the bash script in `script`")
	}
	own := arguments{}
	var unknown []string
	for _, spelt := range slices.Sorted(maps.Keys(given)) {
		name, value := strings.ToLower(spelt), string(given[spelt])
		switch {
		case value == "null", slices.Contains(remarks, name):
		case value == "false" && slices.Contains(switches, name):
		case slices.Contains(ownArguments, name) && own[name] == nil:
			own[name] = given[spelt]
		default:
			unknown = append(unknown, fmt.Sprintf("%#.60q", spelt))
		}
	}
	if len(unknown) > 0 {
		const mostNamed = 10
		return nil, fmt.Errorf("nothing ran, because this tool does not take %s; it takes `script`, `cwd` and `timeout_seconds`, "+
			"and variables and input go in the script", strings.Join(unknown[:min(len(unknown), mostNamed)], ", "))
	}
	return own, nil
}

// either returns the string that has one of two names, or nil.
func (a arguments) either(name, synonym string) (text *string, err error) {
	for _, key := range []string{name, synonym} {
		var value string
		switch {
		case a[key] == nil:
		case json.Unmarshal(a[key], &value) != nil:
			return nil, fmt.Errorf("`%s` must be a string", key)
		case text != nil && *text != value:
			return nil, fmt.Errorf("`%s` is another name for `%s`: pass only one", synonym, name)
		default:
			text = &value
		}
	}
	return text, nil
}

// timeout returns 0, which leaves the limit alone, if none is given.
func (a arguments) timeout() (time.Duration, error) {
	const longest = 1e9 // seconds, well within a Duration
	if a["timeout_seconds"] == nil {
		return 0, nil
	}
	var number json.Number // models sometimes quote it
	if json.Unmarshal(a["timeout_seconds"], &number) != nil {
		return 0, errors.New("`timeout_seconds` must be a number")
	}
	seconds, _ := number.Float64() // one out of range is infinite
	if seconds < 0 {
		return 0, fmt.Errorf("`timeout_seconds` must be positive, not %v", seconds)
	}
	return time.Duration(min(seconds, longest) * float64(time.Second)), nil
}
