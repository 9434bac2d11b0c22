package engine_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/dev/randomfs"
	"github.com/leash/leash/vfs"
	"github.com/spf13/afero"
)

// Each line that the person writes is a token that stands nowhere else, so it can be followed wherever it goes.
var (
	token = regexp.MustCompile(`(person|secret)-\d+\.`)

	sharedTree = map[string]string{
		"a": "person-1.\n", "b": "person-2.\n", "d/a": "person-3.\n", "d/x.key": "secret-4.\n", ".env": "-> vault", "vault": "secret-5.\n",
		".git/hooks": "-> ../hooks", "hooks/a": "person-6.\n", ".vscode/a": "person-7.\n", "l": "-> d",
	}
	plainNames   = []string{"a", "b", "c", "d/a", "d/b", "e/a"}
	agentsNames  = append([]string{"d", "e", "l", "l/a", "x.key", "d/x.key", "e/x.key", ".env", "vault", "hooks", "hooks/a", ".vscode/a", ".vscode/b"}, slices.Repeat(plainNames, 3)...)
	guardedEntry = regexp.MustCompile(`(?m)^(\.env|vault|hooks|\.git|\.vscode|\S*\.key)[ /].*$`)
)

// sharedFolder is a project that an agent and a person both work on.
type sharedFolder struct {
	*testing.T
	*rand.Rand
	engine  *engine.Engine
	config  engine.SandboxConfig
	sandbox *engine.Sandbox
	host    string
	written int
	// read holds the tokens that the agent has seen, and dropped those that it has removed with open eyes.
	read, dropped map[string]bool
	story         []string
}

func (p *sharedFolder) tell(words ...string) {
	p.story = append(p.story, strings.Join(words, " "))
}

func (p *sharedFolder) fail(problem string) {
	p.Helper()
	p.Fatalf("%s after\n%s", problem, strings.Join(p.story, "\n"))
}

func (p *sharedFolder) pick(names []string) string { return names[p.IntN(len(names))] }

// view gives a line for each file at and below a path. It looks at a copy, so that the sandbox does not take it for a read.
func (p *sharedFolder) view(root string) string {
	f := p.sandbox.FS().Clone()
	var lines strings.Builder
	must(p, afero.Walk(f, root, func(name string, info os.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			data, _ := afero.ReadFile(f, name) // the person may have removed what a moved folder's file came from
			fmt.Fprintf(&lines, "%s %q\n", name, data)
		}
		return nil
	}))
	return lines.String()
}

func (p *sharedFolder) markRead(text string) {
	for _, seen := range token.FindAllString(text, -1) {
		p.read[seen] = true
	}
}

// merge brings the person's edits in, which counts as reading them.
func (p *sharedFolder) merge(paths []string) {
	merged, err := p.sandbox.Merge(p.Context(), paths...)
	p.tell(fmt.Sprint("merge ", paths, merged, err))
	for _, change := range merged.Changes {
		p.markRead(p.view(change.Path))
	}
	for _, problem := range merged.Unresolved {
		p.markRead(p.view(problem.Path))
	}
}

func (p *sharedFolder) personEdits() {
	name := p.pick(plainNames)
	full := filepath.Join(p.host, name)
	// Either fails if the agent has made a folder of a file, or the reverse.
	if p.IntN(6) == 0 {
		p.tell("the person removes", name)
		_ = os.Remove(full)
		return
	}
	p.written++
	line := fmt.Sprintf("person-%d.", 100+p.written)
	p.tell("the person adds", line, name)
	info, err := os.Lstat(full)
	if err == nil && !info.Mode().IsRegular() {
		return
	}
	old, _ := os.ReadFile(full)
	_ = os.WriteFile(full, append(old, line+"\n"...), 0o644)
}

func (p *sharedFolder) agentEdits() {
	f, name, other := p.sandbox.FS(), "/work/"+p.pick(agentsNames), "/work/"+p.pick(agentsNames)
	before := p.view("/work")
	look := func(f *vfs.FS) []byte {
		data, _ := afero.ReadFile(f, name)
		p.markRead(string(data))
		return data
	}
	kind := p.pick([]string{"cat", "overwrite", "sed", "rm", "mv", "mv", "mv", "mkdir", "ln"})
	var err error
	switch kind {
	case "cat":
		look(f)
	case "overwrite":
		err = afero.WriteFile(f, name, []byte("agent\n"), 0o644)
	case "sed":
		err = afero.WriteFile(f, name+".tmp", append([]byte("agent\n"), look(f)...), 0o644)
		err = errors.Join(err, f.Rename(name+".tmp", name))
	case "rm":
		err = f.RemoveAll(name)
	case "mv":
		err = f.Rename(name, other)
	case "mkdir":
		err = f.Mkdir(name, 0o755)
	case "ln":
		err = f.Symlink(strings.TrimPrefix(other, "/work/"), name)
	}
	p.tell("the agent:", kind, name, other, fmt.Sprint(err))
	after := p.view("/work")
	if strings.Contains(after, "secret") {
		p.fail("a hidden file shows")
	}
	for file := range strings.Lines(before) {
		tokens := token.FindAllString(file, -1)
		// What came into a file after the agent had read it is not the agent's to drop.
		stale := slices.ContainsFunc(tokens, func(t string) bool { return p.read[t] })
		for _, t := range tokens {
			if !strings.Contains(after, t) && (p.read[t] || !stale) {
				p.dropped[t] = true
			}
		}
		// A file moves as it is now, which is as good as reading it.
		if kind == "mv" && !strings.Contains(after, file) && len(tokens) > 0 && strings.Contains(after, tokens[0]) {
			for _, t := range tokens {
				delete(p.read, t)
			}
		}
	}
}

func (p *sharedFolder) apply() {
	options := engine.ApplyOptions{Merge: p.IntN(2) == 0}
	if p.IntN(3) == 0 {
		options.Paths = []string{p.pick(plainNames)}
	}
	if options.Merge {
		p.merge(options.Paths)
	}
	before := describeTree(p, randomfs.Host, p.host)
	applied, err := p.sandbox.ApplyWith(p.Context(), options)
	p.tell(fmt.Sprintf("apply %+v: %v, %v", options, applied, err))
	after := describeTree(p, randomfs.Host, p.host)
	if err != nil && (after != before || !errors.As(err, new(vfs.Problem))) {
		p.fail("apply failed, and not for a conflict or not before writing,")
	}
	for _, t := range token.FindAllString(before, -1) {
		if !strings.Contains(after, t) && !p.dropped[t] {
			p.fail(t + " is lost")
		}
	}
	if !slices.Equal(guardedEntry.FindAllString(before, -1), guardedEntry.FindAllString(after, -1)) || strings.Contains(after, "<<<<<<<") {
		p.fail("a hidden or protected file or a marker was written:\n" + after)
	}
}

func TestNothingThatAPersonWroteDisappearsUnasked(t *testing.T) {
	e := newEngine(t, open, engine.Config{})
	for seed := range uint64(150) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p := &sharedFolder{T: t, Rand: rand.New(rand.NewPCG(seed, 3)), engine: e, host: hostTree(t, sharedTree), read: map[string]bool{}, dropped: map[string]bool{}}
			p.config = engine.SandboxConfig{StateFile: filepath.Join(t.TempDir(), "state"), Mounts: []engine.Mount{{Source: p.host}}}
			p.sandbox = newSandbox(t, e, p.config)
			for range 30 {
				p.sandbox.FS().Refresh()
				switch p.IntN(12) {
				case 0, 1, 2:
					p.personEdits()
				case 3:
					p.apply()
				case 4:
					p.tell("restart")
					must(t, p.sandbox.Close())
					p.sandbox = newSandbox(t, e, p.config)
				case 5:
					p.merge(nil)
				default:
					p.agentEdits()
				}
			}
			p.apply()
		})
	}
}
