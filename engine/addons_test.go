package engine_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/addon"
	"github.com/leash/leash/internal/dev/testbuild"
)

func TestAnAddOnCostsNothingUntilItRuns(t *testing.T) {
	file := testbuild.SmallAddOn(t, nil)
	var compiled []string
	config := engine.Config{AddOns: []string{filepath.Dir(file)}, CacheDir: t.TempDir(), OnCompile: func(name string) { compiled = append(compiled, name) }}
	s := newSandbox(t, newEngine(t, open, config), engine.SandboxConfig{})
	expect(t, s, "type -p seven; read line < /usr/share/small/a/note; echo $line /usr/share/small/*; : > /usr/share/small/b", 1,
		"/usr/bin/seven\nhello /usr/share/small/a\n", "Read-only")
	if len(compiled) > 0 || !strings.Contains(s.Instructions(), "- seven: exits with 7\n") {
		t.Errorf("%q were compiled, and the instructions are %s", compiled, s.Instructions())
	}
	expect(t, s, "seven", 7, "")
	expect(t, newSandbox(t, newEngine(t, open, config), engine.SandboxConfig{}), "seven", 7, "")
	if fmt.Sprint(compiled) != "[small]" {
		t.Errorf("%q were compiled", compiled)
	}
}

func TestThePolicyGovernsAnAddOn(t *testing.T) {
	config := engine.Config{AddOns: []string{testbuild.SmallAddOn(t, nil)}}
	s := newSandbox(t, newEngine(t, "allowed_binaries: [cat]", config), engine.SandboxConfig{})
	expect(t, s, "test -e /usr/share/small || seven", 127, "", "allowed_binaries")
	expect(t, s, "python3 -V", 127, "", "leash addon install python.zip")
}

func TestAnAddOnIsNoPartOfTheState(t *testing.T) {
	config := engine.SandboxConfig{StateFile: filepath.Join(t.TempDir(), "state")}
	with := newEngine(t, open, engine.Config{AddOns: []string{testbuild.SmallAddOn(t, nil)}})
	for i, e := range []*engine.Engine{with, newEngine(t, open, engine.Config{}), with} {
		s := newSandbox(t, e, config)
		expect(t, s, "echo -n x >> ~/f; echo $(< ~/f); test -f /usr/share/small/a/note", i%2, strings.Repeat("x", i+1)+"\n")
		must(t, s.Close())
	}
}

func TestBadAddOnsAreRefusedBeforeAnythingRuns(t *testing.T) {
	wrong := strings.Repeat("0", 64)
	for want, spoil := range map[string]func(m *addon.Manifest){
		"sha256 of seven.wasm":  func(m *addon.Manifest) { m.Modules[0].SHA256 = wrong },
		"sha256 of library.zip": func(m *addon.Manifest) { m.Library.SHA256 = wrong },
		`holds no "other.wasm"`: func(m *addon.Manifest) { m.Modules[0].File = "other.wasm" },
		"format 2":              func(m *addon.Manifest) { m.Format = 2 },
		"is not a name":         func(m *addon.Manifest) { m.Name = "../up" },
		`"cat" is already`:      func(m *addon.Manifest) { m.Modules[0].Commands[0].Name = "cat" },
		`capability "delegate"`: func(m *addon.Manifest) { m.Modules[0].Capabilities = []string{"delegate"} },
		`mounts "/work"`:        func(m *addon.Manifest) { m.Library.Mounts = []string{"/work"} },
		`mounts "/usr/lib/../`:  func(m *addon.Manifest) { m.Library.Mounts = []string{"/usr/lib/../bin"} },
		"no folder /usr/lib/x":  func(m *addon.Manifest) { m.Library.Mounts = []string{"/usr/lib/x"} },
	} {
		file := testbuild.SmallAddOn(t, spoil)
		if _, err := engine.New(engine.Config{AddOns: []string{file}}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), file) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
