package policies

import (
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/leash/leash/internal/hostpath"
	"go.yaml.in/yaml/v3"
)

// checkValue rejects a value that would load but not do what its writer meant.
func checkValue(key, text string) error {
	switch key {
	case "execution.max_processes", "execution.max_subshell_depth":
		if strings.Trim(text, "0 ") == "" {
			return errors.New("it must be at least 1")
		}
	case "blocked_patterns", "confirm_patterns":
		if strings.Trim(text, "> \t\n") == "" {
			return errors.New("a pattern needs at least one word; one that starts with > needs quotes")
		}
		return checkQuotes(text)
	case "hidden_paths", "protected_paths":
		if glob := strings.TrimPrefix(text, "!"); glob == "" || !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a valid glob", text)
		}
		if i := strings.IndexByte(text, '\\'); i >= 0 && !strings.ContainsAny(text[i+1:min(i+2, len(text))], `?[]{}!\`) {
			return fmt.Errorf("%q has a backslash; separate folders with /", text)
		}
		return checkQuotes(text)
	case "allowed_binaries", "environment.passthrough":
		if strings.ContainsAny(text, ", ;=") || text == "" {
			return fmt.Errorf("%q is not one name; give each its own item", text)
		}
		return checkQuotes(text)
	case "sandbox.workdir", "sandbox.tmpfs", "sandbox.symlinks.target", "mounts.target", "sandbox.readwrite_binds.target":
		if !path.IsAbs(text) {
			return fmt.Errorf("%q is not an absolute path in the sandbox", text)
		}
	}
	return nil
}

// checkQuotes finds a word processor's quotation marks, which YAML takes as part of the value.
func checkQuotes(text string) error {
	if strings.TrimLeft(text, "“”‘’„") != text {
		return fmt.Errorf(`%s has curly quotes; use " instead`, text)
	}
	return nil
}

func (m *Mount) complete(string) error {
	if m.Target == "" {
		m.Target = "/work"
	}
	if m.Mode == "" {
		m.Mode = Overlay
	}
	m.Source, m.Target = hostpath.ExpandHome(m.Source), path.Clean(m.Target)
	return nil
}

func (m *Module) complete(dir string) error {
	m.Path, m.SHA256 = relativeTo(dir, m.Path), strings.TrimPrefix(strings.ToLower(m.SHA256), "sha256:")
	if sum, err := hex.DecodeString(m.SHA256); err != nil || len(sum) != 32 {
		return errors.New("sha256 is not 64 hexadecimal digits")
	}
	return nil
}

func (s *Script) complete(dir string) error {
	s.Path = relativeTo(dir, s.Path)
	return nil
}

func (s *MCPServer) complete(dir string) error {
	if s.Transport == "" {
		s.Transport = HTTP
		if s.URL == "" {
			s.Transport = Stdio
		}
	}
	if s.Transport != Stdio {
		address, err := url.Parse(s.URL)
		if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") || len(s.Command)+len(s.Env) > 0 {
			return fmt.Errorf("a server over %s needs an http or https url, and takes no command or env", s.Transport)
		}
		return nil
	}
	if len(s.Command) == 0 || s.URL != "" || len(s.Headers) > 0 {
		return errors.New("a server over stdio needs a command, and takes no url or headers")
	}
	if strings.ContainsAny(s.Command[0], `/\`) {
		s.Command[0] = relativeTo(dir, s.Command[0])
	}
	return nil
}

// finish checks what depends on several keys.
func (d *decoder) finish(root *yaml.Node, baseAllowed []string) error {
	p := d.policy
	lineOf := func(key string) *yaml.Node {
		if i := slices.IndexFunc(root.Content, func(n *yaml.Node) bool { return n.Value == key }); i >= 0 {
			return root.Content[i]
		}
		return root
	}
	d.addBinds(lineOf("apply") != root)
	for i, m := range p.Mounts {
		if slices.ContainsFunc(p.Mounts[:i], func(other Mount) bool { return other.Target == m.Target }) {
			return d.fail(lineOf("mounts"), "mounts", fmt.Errorf("two mounts have the target %s", m.Target))
		}
		if m.Mode == ReadWrite && p.Apply == ApplyNever {
			return d.fail(lineOf("mounts"), "mounts", fmt.Errorf("%s has mode rw, which `apply: never` forbids", m.Target))
		}
	}
	d.settleAllowed(lineOf("allowed_binaries"), baseAllowed)
	return d.settleDurations(lineOf("execution"))
}
