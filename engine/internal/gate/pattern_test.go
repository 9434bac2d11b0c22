package gate

import (
	"path"
	"strings"
	"testing"
)

func lexical(name string) [2]string {
	if !path.IsAbs(name) {
		name = "/work/" + name
	}
	return [2]string{path.Clean(name), path.Clean(name)}
}

func matches(text string, args []string) bool {
	p := compilePatterns([]string{text}, "/home/agent")[0]
	if args[0] == ">" && len(args) == 2 {
		return p.matchesRedirect(args[1], lexical)
	}
	return p.matches(args, lexical)
}

func TestPatterns(t *testing.T) {
	for text, commands := range map[string]struct{ blocked, allowed string }{
		"rm -rf /": {
			"rm -rf /|/bin/rm -fr /|rm -r -f //|rm --recursive --force /|rm / -Rvf|rm --rec --fo ..|xargs rm -rf /",
			"rm -rf /tmp/x|rm -r /|rm -rf|rmdir -rf /",
		},
		"rm -rf ~":      {"rm -rf /home/agent/|rm -rf ../home/agent", "rm -rf /home/agent/x"},
		"mkfs":          {"mkfs|mkfs.ext4 x|/sbin/mkfs.xfs|env mkfs", "mkfsx|grep mkfs.ext4 f"},
		"nc":            {"nc host", "grep func f|ncat"},
		"dd if=":        {"dd bs=1 if=x", "echo add if=1|dd of=x"},
		"sed -i":        {"sed -ni p f|sed --in-place=.bak p f|sed -i.bak p f", "sed -n p f"},
		"cp --force":    {"cp -vf a b|cp --forc a b", "cp a b"},
		"find -delete":  {"find . -delete", "find . -depth -type l -ls"},
		"cat notes.txt": {"cat ./notes.txt|cat /work/notes.txt", "cat sub/notes.txt"},
		"> /dev/":       {"> /dev/sda|> ../dev/sda", "> /dev/null|> /dev/stderr|> /dev/fd/3|> /devices|echo /dev/sda"},
		"> ~/.bashrc":   {"> /home/agent/.bashrc", "> .bashrc"},
	} {
		for want, list := range map[bool]string{true: commands.blocked, false: commands.allowed} {
			for command := range strings.SplitSeq(list, "|") {
				if got := matches(text, strings.Fields(command)); got != want {
					t.Errorf("%q on %q: got %v", text, command, got)
				}
			}
		}
	}
	if matches("rm -rf /", []string{"grep", "rm -rf /", "f"}) {
		t.Error("a pattern matched inside one argument")
	}
}

// FuzzPatterns checks that a pattern blocks its own words, whatever else is among them.
func FuzzPatterns(f *testing.F) {
	f.Add("rm -rf /", "--")
	f.Add("dd if= --a=b -", "")
	f.Fuzz(func(t *testing.T, text, noise string) {
		words := strings.Fields(text)
		if len(words) == 0 || strings.ContainsAny(text, "~>") {
			return
		}
		if args := append([]string{words[0], noise}, words[1:]...); !matches(text, args) {
			t.Errorf("%q lets %q through", text, args)
		}
	})
}
