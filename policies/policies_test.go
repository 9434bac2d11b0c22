package policies

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"
)

var update = flag.Bool("update", false, "rewrite policy.schema.json")

func parse(t *testing.T, text string) *Policy {
	t.Helper()
	p, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return p
}

func TestShippedPolicies(t *testing.T) {
	for _, name := range Names() {
		byName, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		shown, _ := byName.YAML()
		for _, spelling := range []string{name + ".yaml", "policies/" + name + ".yaml"} {
			p, err := Load(spelling)
			if err != nil {
				t.Fatal(err)
			}
			if again, _ := p.YAML(); !bytes.Equal(again, shown) {
				t.Errorf("%s differs from %s", spelling, name)
			}
		}
		if again, _ := parse(t, string(shown)).YAML(); !bytes.Equal(again, shown) {
			t.Errorf("%s does not read back as it is shown", name)
		}
	}
	bare, standard := parse(t, "apply: ask"), parse(t, "extends: default")
	bare.Execution.MaxRequestedDuration, bare.Execution.loaded = standard.Execution.MaxRequestedDuration, standard.Execution.loaded
	if bare.Execution != standard.Execution || len(bare.AllowedBinaries)+len(bare.Mounts) > 0 {
		t.Errorf("a silent policy is %+v", bare)
	}
}

func TestSpellingsLoadAlike(t *testing.T) {
	const clean = "execution:\n  max_duration: 90s\n  max_memory_bytes: 1MiB\nrate_limits:\n  global: 5/minute\nallowed_binaries: [cat, \"true\"]\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	texts := []string{"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), string(wide), "---\n" + clean + "---\n", strings.TrimSpace(clean)}
	for old, spellings := range map[string][]string{
		"90s": {"90", "1m30s", `"90"`, "1.5 minutes", "90000ms"}, "1MiB": {"1048576", "1 mib", "1M", "1024KiB", "1_048_576"},
		"5/minute": {"5/min", "5 per minute", "5/60s", "5 / m"}, `"true"`: {"true"},
	} {
		for _, spelling := range spellings {
			texts = append(texts, strings.Replace(clean, old, spelling, 1))
		}
	}
	want := parse(t, clean)
	if want.Execution.MaxDuration != Duration(90*time.Second) || want.Execution.MaxMemoryBytes != 1<<20 || want.RateLimits.Global != (Rate{5, time.Minute}) {
		t.Fatalf("got %+v", want)
	}
	for _, text := range texts {
		if got := parse(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestErrorsNameLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"apply: ask\nallowed_binary: [ls]":              `:2: unknown key "allowed_binary"; did you mean "allowed_binaries"?`,
		"execution:\n  max_duraton: 1s":                 `:2: execution: unknown key "max_duraton"; did you mean "max_duration"?`,
		"max_duration: 1s":                              `:1: unknown key "max_duration" here; it belongs under "execution"`,
		"execution:\n  max_duration: soon":              `:2: execution.max_duration: "soon" is not a positive duration`,
		"execution:\n  max_disk_bytes: 30.000":          `:2: execution.max_disk_bytes: "30.000" is not a positive size`,
		"execution:\n  max_processes: -1":               `:2: execution.max_processes: "-1" is not a whole number`,
		"execution:\n  max_processes:":                  ":2: execution.max_processes: the value is missing",
		"execution:\n\tmax_processes: 1":                ":2: YAML is indented with spaces",
		"apply: ask\napply: never":                      `:2: key "apply" is already on line 1`,
		"apply: yes":                                    `:1: apply: "yes" is not one of never, ask, always`,
		"allowed_binaries: ls, cat":                     ":1: allowed_binaries: expected a list",
		"allowed_binaries: [*]":                         "needs quotes",
		"hidden_paths:\n  - !.env":                      ":2: hidden_paths: a value that starts with ! needs quotes",
		"hidden_paths: ['secrets\\db']":                 "has a backslash",
		"blocked_patterns: [“rm -rf”]":                  "curly quotes",
		"mounts:\n  - target: /x":                       ":2: mounts: source is missing",
		"mounts:\n  - {source: ., target: x}":           `:2: mounts.target: "x" is not an absolute path`,
		"apply: never\nmounts: [{source: ., mode: rw}]": ":2: mounts: /work has mode rw",
		"modules: [{name: a, path: b, sha256: c}]":      "64 hexadecimal digits",
		"mcp_servers: [{name: a}]":                      "needs a command",
		"extends: nothing":                              `:1: extends: policy "nothing" is neither a file nor one of`,
		"environment: {static: {A: '${UNSET_HERE}'}}":   "the variable UNSET_HERE is not set",
		"apply: ask\n---\napply: never":                 ":2: a second YAML document",
		"# caf\xe9\napply: ask":                         ":1: the file is not UTF-8",
		"```yaml\napply: ask\n```":                      ":1: this is a Markdown code fence",
		"apply:\u00a0ask\nmounts: []":                   ":1: the line has a no-break space",
		"# nothing":                                     "the policy is empty",
		"execution: &a {<<: *a}":                        "aliases",
		strings.Repeat("#", maxFileSize+1):              "at most 1MiB",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestExtendsReplacesValuesAndLists(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"base.yaml":  "extends: default\nexecution: {max_processes: 7}\nblocked_patterns: [a, b]",
		"child.yaml": "blocked_patterns: [c]\nexecution: {max_subshells: 2}\nextends: base.yaml",
		"loop.yaml":  "extends: loop.yaml",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	p, err := Load(filepath.Join(dir, "child.yaml"))
	if err != nil || p.Execution.MaxProcesses != 7 || p.Execution.MaxSubshells != 2 || !slices.Equal(p.BlockedPatterns, []string{"c"}) || len(p.Files) != 2 {
		t.Errorf("got %+v, %v", p, err)
	}
	if _, err := Load(filepath.Join(dir, "loop.yaml")); err == nil || !strings.Contains(err.Error(), "extends itself") {
		t.Errorf("got %v", err)
	}
}

func TestHostValuesAreExpandedAndRedacted(t *testing.T) {
	t.Setenv("POLICY_TOKEN", "hunter2")
	p := parse(t, "environment:\n  static:\n    A: Bearer ${POLICY_TOKEN}\n    B: ${UNSET_HERE:-x} $${kept}")
	if want := map[string]string{"A": "Bearer hunter2", "B": "x ${kept}"}; !reflect.DeepEqual(p.Environment.Static, want) {
		t.Errorf("got %v", p.Environment.Static)
	}
	if shown, _ := p.YAML(); !bytes.Contains(shown, []byte("A: Bearer [REDACTED]")) {
		t.Errorf("it shows as\n%s", shown)
	}
}

func leashPolicy(dir string) string {
	return `
rate_limits: {per_skill: {deploy: 1/hour}}
allowed_binaries: [true, false, curl]
environment: {inherit: false}
skills: {disabled: [wipe], require_confirmation: [deploy]}
sandbox:
  enabled: true
  backend: bwrap
  unshare: {network: true}
  workdir: /data
  readonly_binds: [/usr, /no/such/folder]
  readwrite_binds: [{source: '` + dir + `', target: /data}]
  symlinks: [{source: usr/lib, target: /lib}]
  tmpfs: [/scratch]
`
}

func TestLeaSHKeys(t *testing.T) {
	dir := t.TempDir()
	p := parse(t, leashPolicy(dir))
	if !slices.Equal(p.Mounts, []Mount{{dir, "/data", ReadWrite}}) || p.Apply != ApplyAlways || len(p.Notices) != 6 ||
		p.RateLimits.PerCommand["deploy"].Period != time.Hour || p.Custom.Disabled[0] != "wipe" || p.AllowedBinaries[1] != "false" {
		t.Errorf("got %+v", p)
	}
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	if *update {
		if err := os.WriteFile("policy.schema.json", Schema(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile("policy.schema.json"); err != nil || !bytes.Equal(stored, Schema()) {
		t.Errorf("policy.schema.json is stale (%v): run go test ./policies -update", err)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(Schema(), &schema); err != nil {
		t.Fatal(err)
	}
	validator, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{
		leashPolicy(t.TempDir()), "mcp_servers: [{name: a, command: b, auto_approve: '*'}]",
		"aply: ask", "apply: maybe", "mounts: [{target: /x}]", "execution: {max_processes: [1]}", "sandbox: {nope: 1}",
	}
	for _, name := range Names() {
		text, _ := shipped.ReadFile(name + ".yaml")
		texts = append(texts, string(text))
	}
	for _, text := range texts {
		var document map[string]any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		_, loading := Parse([]byte(text))
		if validating := validator.Validate(document); (loading == nil) != (validating == nil) {
			t.Errorf("%s\nthe loader says %v, and the schema %v", text, loading, validating)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(leashPolicy("."))
	f.Add("extends: audit\nexecution: &a {max_duration: 1}\nrate_limits: {<<: {global: 1/s}}")
	f.Add("mcp_servers: [{name: a, url: 'http://x', headers: {A: '${X:-y}'}}]")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse([]byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "policy:") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		if _, err := p.YAML(); err != nil || p.Execution.MaxDuration <= 0 || p.Execution.MaxProcesses <= 0 {
			t.Errorf("got %+v, %v", p, err)
		}
	})
}
