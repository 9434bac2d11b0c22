package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// agentRuns has a server with a default state run one script.
func (p *project) agentRuns(script string, flags ...string) {
	p.Helper()
	s := p.connect("", nil, flags...)
	s.call(arguments{Script: script})
	must(p, s.Close())
}

// in returns the same project, with leash started in another folder.
func (p *project) in(dir string) *project { return &project{p.T, dir, p.state, p.env} }

func (p *project) wantInOutput(want string, args ...string) {
	p.Helper()
	got := p.run("", args...)
	if !strings.Contains(got.stdout, want) || got.status != 0 {
		p.Errorf("leash %q lacks %q: %+v", args, want, got)
	}
}

func TestChangesFindsTheStateThatHoldsTheFolder(t *testing.T) {
	p := newProject(t, "sub/a", "old\n")
	p.agentRuns("echo new > sub/a", "--mount", p.dir, "--mount", t.TempDir()+":/other")
	sub := p.in(filepath.Join(p.dir, "sub"))
	sub.expect(outcome{stdout: "M /work/sub/a\n"}, "", "changes", "list", "a")
	p.in(t.TempDir()).wantInOutput("1 pending", "status")

	p.agentRuns("echo > b", "--name", "second")
	sub.expect(outcome{"", "several agents have edits here", 1}, "", "changes", "list")
	sub.expect(outcome{stdout: "A /work/b\n"}, "", "--name", "second", "changes", "revert")
	sub.expect(outcome{stdout: "M /work/sub/a\n"}, "", "changes", "apply")
	p.wantFile("sub/a", "new\n")
	p.expect(outcome{stderr: "no edits are pending"}, "", "status")
}

func TestEditsAreCarriedOverToARenamedFolder(t *testing.T) {
	base := newProject(t, "old/a", "before\n")
	old, renamed := base.in(filepath.Join(base.dir, "old")), base.in(filepath.Join(base.dir, "new"))
	old.agentRuns("sed -i s/before/after/ a")
	must(t, os.Rename(old.dir, renamed.dir))
	renamed.expect(outcome{stderr: "changes adopt"}, "", "changes", "list")
	renamed.wantInOutput("-before\n+after\n", "--mount", old.dir, "changes", "diff")
	renamed.expect(outcome{stderr: "now pending"}, "", "changes", "adopt", old.dir)
	renamed.expect(outcome{stdout: "M /work/a\n"}, "", "changes", "apply")
	renamed.wantFile("a", "after\n")
}

func TestApplyExpectsTheDiffThatWasShown(t *testing.T) {
	p := newProject(t)
	p.agentRuns("echo shown > a")
	id := strings.TrimSpace(p.run("", "changes", "diff", "--id").stdout)
	p.agentRuns("echo later > a")
	p.expect(outcome{"", "have changed", 1}, "", "changes", "apply", "--expect", id)
	p.wantFile("a", "")
	p.wantInOutput("-shown\n+later\n", "changes", "diff", "--call", "2")
	p.wantInOutput("undid 2", "changes", "undo")
	p.expect(outcome{stdout: "A /work/a\n"}, "", "changes", "apply", "--expect", id)
	p.wantFile("a", "shown\n")
}

func TestLogShowsWhatTheAgentRan(t *testing.T) {
	p := newProject(t)
	p.agentRuns("echo '\x1b[2J' > a; gcc a")
	for _, want := range []string{"exit 127", "  | echo '\\x1b[2J' > a; gcc a", "refused: gcc a", "changed: A /work/a"} {
		p.wantInOutput(want, "log")
	}
}

func TestAKilledSaveLeavesAllOfACallOrNone(t *testing.T) {
	const files, tries = 12, 25
	p, state := newProject(t), "--state="+filepath.Join(t.TempDir(), "state")
	script := func(n int) string {
		return fmt.Sprintf(`for f in {1..%d}; do printf "$f %%100000s\n" %d > $f; done; echo saving`, files, n)
	}
	// save runs a call, and returns once only its save is left.
	save := func(n int) (kill, wait func() error) {
		cmd := p.command(state, "exec", "-e", script(n))
		out, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		_, err = bufio.NewReader(out).ReadString('\n')
		must(t, err)
		return cmd.Process.Kill, cmd.Wait
	}
	_, wait := save(0)
	started := time.Now()
	must(t, wait())
	took, held := time.Since(started), 0
	for n := 1; n <= tries; n++ {
		kill, wait := save(n)
		time.Sleep(rand.N(took * 3 / 2))
		_, _ = kill(), wait() // it may be done
		got := p.run("", state, "exec", "-e", `for f in *; do read -r _ n < $f; echo $n; done`)
		if got.stdout == strings.Repeat(fmt.Sprintln(n), files) {
			held = n
		}
		if got != (outcome{stdout: strings.Repeat(fmt.Sprintln(held), files)}) {
			t.Fatalf("after call %d was killed, with %d saved: %+v", n, held, got)
		}
	}
}
