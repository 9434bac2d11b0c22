package policies

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/leash/leash/internal/hostpath"
	"go.yaml.in/yaml/v3"
)

//go:embed *.yaml
var shipped embed.FS

const maxFileSize = 1 << 20

// Names lists the shipped policies.
func Names() []string { return []string{"default", "restrictive", "sandboxed", "audit"} }

// Load returns a shipped policy by its name, or reads a file. A shipped policy
// also answers to policies/NAME.yaml where there is no such file.
func Load(nameOrFile string) (*Policy, error) {
	p := newPolicy(nameOrFile)
	if err := p.overlayNamed(nameOrFile, "", nil); err != nil {
		return nil, err
	}
	return p, nil
}

// Parse reads a policy from text. The files that it names are relative to the working directory.
func Parse(text []byte) (*Policy, error) {
	p := newPolicy("custom")
	if err := p.overlay(text, "policy", "", nil); err != nil {
		return nil, err
	}
	return p, nil
}

// newPolicy returns what holds where a policy is silent: the default limits, and nothing allowed.
func newPolicy(name string) *Policy {
	return &Policy{Name: name, Apply: ApplyAsk, Execution: Execution{
		MaxDuration: Duration(30 * time.Second), MaxRequestedDuration: Duration(30 * time.Second), MaxOutputBytes: 30000, MaxScriptBytes: 4 << 20,
		MaxCommandsPerScript: 100_000, MaxSubshellDepth: 32, MaxBackgroundJobs: 32, MaxProcesses: 256,
		MaxMemoryBytes: 512 << 20, MaxDiskBytes: 512 << 20,
	}}
}

// overlayNamed lays a shipped policy or a file over p. chain holds the files that extend it.
func (p *Policy) overlayNamed(name, dir string, chain []string) error {
	if !slices.Contains(Names(), name) {
		file := relativeTo(dir, name)
		text, err := readLimited(file)
		if err == nil {
			return p.overlayFile(text, file, chain)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		asShipped := func(n string) bool { return filepath.Clean(name) == filepath.Join("policies", n+".yaml") }
		i := slices.IndexFunc(Names(), asShipped)
		if i < 0 {
			return fmt.Errorf("policy %q is neither a file nor one of %s", name, strings.Join(Names(), ", "))
		}
		name = Names()[i]
	}
	text, err := shipped.ReadFile(name + ".yaml")
	if err != nil {
		return err
	}
	return p.overlay(text, name, "", chain)
}

func (p *Policy) overlayFile(text []byte, file string, chain []string) error {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	const maxChain = 16
	if slices.Contains(chain, absolute) || len(chain) == maxChain {
		return fmt.Errorf("%s extends itself", file)
	}
	p.Files = append(p.Files, absolute)
	return p.overlay(text, file, filepath.Dir(absolute), append(chain, absolute))
}

func relativeTo(dir, name string) string {
	name = hostpath.ExpandHome(name)
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

func readLimited(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	return text, errors.Join(err, file.Close())
}

func (p *Policy) overlay(text []byte, label, dir string, chain []string) error {
	root, err := parseYAML(text, label)
	if err != nil {
		return err
	}
	d := &decoder{policy: p, label: label, dir: dir, chain: chain, given: map[string]bool{}}
	return d.document(root)
}

func parseYAML(text []byte, label string) (*yaml.Node, error) {
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s: a policy may be at most %v", label, Size(maxFileSize))
	}
	var root *yaml.Node
	for parser := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := parser.Decode(&document); {
		case err == io.EOF && root == nil:
			return nil, fmt.Errorf("%s: the policy is empty; start from `extends: default`", label)
		case err == io.EOF:
			return root, nil
		case err != nil:
			return nil, syntaxError(label, text, err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("%s:%d: a second YAML document starts here, and a policy is one", label, document.Line)
		default:
			root = document.Content[0]
		}
	}
}

// syntaxError gives the parser's complaint a line, and a hint for the usual slips.
func syntaxError(label string, text []byte, err error) error {
	cause, number := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if _, err := fmt.Sscanf(cause, "line %d:", &number); err == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	for i, line := range strings.Split(string(text), "\n") {
		switch {
		case strings.Contains(cause, "UTF-8") && strings.ToValidUTF8(line, "") != line:
			return fmt.Errorf("%s:%d: the file is not UTF-8; save it as UTF-8", label, i+1)
		case i+2 < number || i > number:
		case strings.HasPrefix(line, "```"):
			return fmt.Errorf("%s:%d: this is a Markdown code fence; delete the lines with ```", label, i+1)
		case strings.Contains(line, "\u00a0"):
			return fmt.Errorf("%s:%d: the line has a no-break space; type an ordinary one", label, i+1)
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			return fmt.Errorf("%s:%d: YAML is indented with spaces, not tabs", label, i+1)
		case strings.Contains(line, "[*") || strings.Contains(line, " *"):
			return fmt.Errorf(`%s:%d: %s (a value that starts with * needs quotes)`, label, i+1, cause)
		}
	}
	return fmt.Errorf("%s:%d: %s", label, number, cause)
}
