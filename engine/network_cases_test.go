package engine_test

import (
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/dev/cases"
)

var recordNetwork = flag.Bool("record-network", false, "record the answers of the real curl and wget in testdata/network")

// realVersions are those of Debian 12, whose answers are recorded.
var realVersions = map[string]string{"curl": "curl 7.88.1 ", "wget": "GNU Wget 1.21.3 "}

// twoSites starts the servers that a case knows as $A and $B, and returns a policy that allows both.
func twoSites(t *testing.T) (variables []string, policy string) {
	a, b := newSite(t, httptest.NewServer), newSite(t, httptest.NewServer)
	const methods = "methods: [GET, HEAD, POST, PUT, PATCH, DELETE]"
	return []string{"A=" + a.URL, "B=" + b.URL}, fmt.Sprintf("network: {allow: [{url: %q, %s}, {url: %q, %[2]s}]}\n", a.URL, methods, b.URL)
}

func TestCurlAndWgetGiveTheRecordedAnswers(t *testing.T) {
	variables, policy := twoSites(t)
	e := newEngine(t, open+patient+policy, engine.Config{})
	for command := range realVersions {
		recorded, err := cases.Load("testdata/network/" + command + ".txt")
		must(t, err)
		for _, c := range recorded {
			r, err := newSandbox(t, e, engine.SandboxConfig{Env: variables}).Run(t.Context(), c.Script)
			must(t, err)
			if got := (cases.Answer{Stdout: r.Stdout, Status: r.ExitCode, Warns: r.Stderr != ""}); c.Want == nil || got != *c.Want {
				t.Errorf("%s: %s\n%s\n%v%s\nwant\n%v", command, c.Name, c.Script, got, r.Stderr, c.Want)
			}
		}
	}
}

func TestTheRealCurlAndWgetGiveThemToo(t *testing.T) {
	needUnix(t)
	for command, version := range realVersions {
		t.Run(command, func(t *testing.T) {
			if found, _ := exec.Command(command, "--version").Output(); !strings.HasPrefix(string(found), version) {
				t.Skip("needs " + version)
			}
			variables, _ := twoSites(t)
			file := "testdata/network/" + command + ".txt"
			recorded, err := cases.Load(file)
			must(t, err)
			for i, c := range recorded {
				got := underRealBash(t, c.Script, variables)
				recorded[i].Want = &got
				if !*recordNetwork && (c.Want == nil || got != *c.Want) {
					t.Errorf("%s\n%s\n%vwant\n%v", c.Name, c.Script, got, c.Want)
				}
			}
			if *recordNetwork {
				must(t, cases.Save(file, recorded))
			}
		})
	}
}

func underRealBash(t *testing.T, script string, variables []string) cases.Answer {
	var stdout, stderr strings.Builder
	bash := exec.Command("bash", "-c", script)
	bash.Dir, bash.Stdout, bash.Stderr = t.TempDir(), &stdout, &stderr
	bash.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "LANG=C.UTF-8", "TZ=UTC", "no_proxy=*"}, variables...)
	if err := bash.Run(); bash.ProcessState == nil {
		t.Fatal(err)
	}
	return cases.Answer{Stdout: stdout.String(), Status: bash.ProcessState.ExitCode(), Warns: stderr.Len() > 0}
}
