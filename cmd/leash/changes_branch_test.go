package main

import "testing"

func TestBranchDeliversWhatAnAgentCommitted(t *testing.T) {
	const commit = "8943817db14e1e7a92027c77f17104701aefdad4" // as the real git names it
	p := newProject(t, "lib/.git/HEAD", "ref: refs/heads/main\n", "lib/.git/objects/info/packs", "", "lib/.git/refs/keep", "", "lib/AGENTS.md", "x\n")
	p.agentRuns("export GIT_{AUTHOR,COMMITTER}_DATE='1767268800 +0000'; cd lib; git add .; git update-index --chmod=-x AGENTS.md; git commit -m first")
	p.expect(outcome{}, "", "changes", "list")
	p.expect(outcome{"", "has a git repository at or above /work", 1}, "", "changes", "branch", "agent")
	made := "made the branch agent at " + commit + ", with 1 of the sandbox's commits\n"
	p.expect(outcome{made, `protected path "/work/lib/AGENTS.md"`, 0}, "", "changes", "branch", "agent", "--repository", "lib")
	p.wantFile("lib/.git/refs/heads/agent", commit+"\n")
	p.expect(outcome{"", "already", 1}, "", "changes", "branch", "agent", "main", "--repository", "lib")
}
