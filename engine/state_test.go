package engine_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/leash/leash/engine"
	"github.com/spf13/afero"
)

// fixtureSource is the folder that the fixtures of state files were made on.
func fixtureSource(t *testing.T) afero.Fs {
	source, when := afero.NewMemMapFs(), time.Unix(1_000_000_000, 0)
	for _, name := range []string{"/edited", "/deleted", "/chmodded", "/read", "/moved", "/replaced", "/folder/inner"} {
		must(t, errors.Join(afero.WriteFile(source, name, []byte("host\n"), 0o644), source.Chtimes(name, when, when)))
	}
	return source
}

// fixtureCalls made testdata/state-v2.db, by a sandbox with the name "maker".
var fixtureCalls = []string{
	"cat read; echo edit >> edited; rm deleted; chmod 755 chmodded; mkdir empty; ln -s edited link; ln edited hard; echo note > ~/note",
	"mv folder renamed; mv moved replaced; mv replaced arrived; printf '%070000d' 1 > large; touch -d @1000000000 hard",
	"echo mistake > edited",
}

func copyOfFixture(t *testing.T, name string) (config engine.SandboxConfig, saved []byte) {
	saved, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	config = engine.SandboxConfig{StateFile: filepath.Join(t.TempDir(), "state"), Mounts: []engine.Mount{{FS: fixtureSource(t)}}}
	must(t, os.WriteFile(config.StateFile, saved, 0o600))
	return config, saved
}

// Every later release has to read the fixture. Never regenerate it.
func TestStateOfFormatVersion2(t *testing.T) {
	config, _ := copyOfFixture(t, "state-v2.db")
	s := newSandbox(t, newEngine(t, open, engine.Config{}), config)
	calls, err := s.Calls(t.Context())
	must(t, err)
	if len(calls) != len(fixtureCalls) || calls[1].Who != "maker" || calls[1].Text != fixtureCalls[1] {
		t.Errorf("the history is %v", calls)
	}
	expect(t, s, "changes list", 0, "A /work/arrived\nM /work/chmodded\nD /work/deleted\nM /work/edited\nA /work/empty/\nD /work/folder/inner\n"+
		"A /work/hard\nA /work/large\nA /work/link\nD /work/moved\nA /work/renamed/inner\nD /work/replaced\n")
	expect(t, s, "cat link; changes undo >&2; cat link renamed/inner ~/note; stat -c '%a %h' chmodded hard; date -r hard +%s; wc -c < large", 0,
		"mistake\nhost\nedit\nhost\nnote\n755 1\n644 2\n1000000000\n70000\n")
	// The file also knows what was read, and what an edit began from.
	source := config.Mounts[0].FS
	must(t, errors.Join(afero.WriteFile(source, "/read", []byte("theirs\n"), 0o644), afero.WriteFile(source, "/edited", []byte("top\nhost\n"), 0o644)))
	expect(t, s, "echo mine > read; changes merge edited; cat edited; changes list read", 0, "M /work/edited\ntop\nhost\nedit\nM /work/read\n", "/work/read: conflict")
}

func TestOnlyAWriteMigratesAStateOfFormatVersion1(t *testing.T) {
	config, saved := copyOfFixture(t, "state-v1.tar")
	e := newEngine(t, open, engine.Config{})
	const survey = "changes list; cat link chmodded ~/note; stat -c '%a %h %Y' hard"
	first := newSandbox(t, e, config)
	before, err := first.Run(t.Context(), survey)
	must(t, err)
	wantOnHost(t, filepath.Dir(config.StateFile), "state", string(saved))
	expect(t, first, "echo x > ~/more", 0, "")
	migrated, err := os.ReadFile(config.StateFile)
	if err != nil || !bytes.HasPrefix(migrated, []byte("SQLite format 3")) {
		t.Errorf("the file begins with %.20q: %v", migrated, err)
	}
	expect(t, newSandbox(t, e, config), survey+"; cat ~/more", 0, before.Stdout+"x\n")

	// A person may copy an export back over it.
	must(t, os.WriteFile(config.StateFile, saved, 0o600))
	expect(t, first, survey+"; ls ~", 0, before.Stdout+"note\n")
}

func TestADamagedStateIsRefusedAndLeftUntouched(t *testing.T) {
	config, saved := copyOfFixture(t, "state-v2.db")
	e := newEngine(t, open, engine.Config{})
	read := func() (patch string, err error) {
		s, err := e.NewSandbox(config)
		if err != nil {
			return "", err
		}
		var text strings.Builder
		_, historyErr := s.Calls(t.Context())
		err = errors.Join(s.Diff(t.Context(), &text), historyErr, s.Close())
		return text.String(), err
	}
	whole, err := read()
	must(t, err)
	r, refused := rand.New(rand.NewPCG(1, 1)), 0
	const tries = 120
	for i := range tries {
		damaged := bytes.Clone(saved)
		if i%4 == 0 {
			damaged = damaged[:1+r.IntN(len(damaged)-1)]
		} else {
			damaged[r.IntN(len(damaged))] ^= 1 << r.IntN(8)
		}
		must(t, os.WriteFile(config.StateFile, damaged, 0o600))
		patch, err := read()
		if err != nil {
			refused++
		}
		// A flipped bit may lie in unused room.
		if (err == nil && patch != whole) || (err != nil && !strings.Contains(err.Error(), "damaged")) {
			t.Errorf("try %d: %v\n%.500s", i, err, patch)
		}
		if now, _ := os.ReadFile(config.StateFile); !bytes.Equal(now, damaged) {
			t.Errorf("try %d changed the file", i)
		}
	}
	if refused < tries/2 {
		t.Errorf("only %d were refused", refused)
	}
}

func TestAStateWithAnotherSchemaOrVersionIsRefused(t *testing.T) {
	e := newEngine(t, open, engine.Config{})
	for statement, want := range map[string]string{
		"PRAGMA user_version = 3": "format version 3",
		"CREATE TRIGGER t AFTER INSERT ON head BEGIN DELETE FROM blocks; END": "not of this format",
		"DELETE FROM segments WHERE number = 2":                               "checksum",
	} {
		config, _ := copyOfFixture(t, "state-v2.db")
		db, err := sql.Open("sqlite", config.StateFile)
		must(t, err)
		_, err = db.Exec(statement)
		must(t, errors.Join(err, db.Close()))
		if _, err := e.NewSandbox(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", statement, err, want)
		}
	}
}

func TestAFailedSaveIsToldAndTriedAgain(t *testing.T) {
	state, mount := filepath.Join(t.TempDir(), "state"), engine.Mount{Source: t.TempDir()}
	s := withState(t, open, state, mount)
	obstacle := filepath.Join(state+".new", "in the way")
	must(t, os.MkdirAll(obstacle, 0o755))
	r, err := s.Run(t.Context(), "echo kept > f")
	if err == nil || !strings.Contains(r.Stderr, "could not be saved") || strings.Contains(r.Stderr, filepath.Dir(state)) {
		t.Errorf("got %q, %v", r.Stderr, err)
	}
	must(t, os.Remove(obstacle))
	expect(t, s, ":", 0, "")
	expect(t, withState(t, open, state, mount), "cat f", 0, "kept\n")
}

func stateSize(t *testing.T, state string) int64 {
	info, err := os.Stat(state)
	must(t, err)
	return info.Size()
}

func TestAStateHoldsOnlyWhatItNeeds(t *testing.T) {
	const megabyte = 1 << 20
	noise := make([]byte, 3*megabyte)
	source := rand.NewChaCha8([32]byte{})
	_, _ = source.Read(noise)
	dir, state := hostFolder(t, "moved/file", string(noise), "removed/file", string(noise[1:])), filepath.Join(t.TempDir(), "state")
	s := withState(t, open+"execution: {max_disk_bytes: 4MiB}", state, engine.Mount{Source: dir})
	expect(t, s, "mv moved there; rm -r removed; wc -c < there/file; changes revert 2>/dev/null", 0, fmt.Sprintln(len(noise)))
	if size := stateSize(t, state); size > megabyte/4 {
		t.Errorf("moving and deleting took %d bytes", size)
	}
	for range 20 {
		_, _ = source.Read(noise[:megabyte])
		must(t, afero.WriteFile(s.FS(), "/work/rewritten", noise[:megabyte], 0o644))
		expect(t, s, ":", 0, "")
	}
	if size := stateSize(t, state); size > 7*megabyte {
		t.Errorf("under a quota of 4 MiB the file has %d bytes", size)
	}
	// The history gives way to an edit, and a refusal names the key.
	expect(t, s, "head -c 2900000 /dev/zero > large; head -c 1M /dev/zero > more", 1, "", "max_disk_bytes")
	_, err := s.Apply(t.Context())
	must(t, err)
	if size := stateSize(t, state); size > megabyte/4 {
		t.Errorf("with nothing pending the file has %d bytes", size)
	}
}

func TestANameGivesAnAgentAStateOfItsOwn(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	e, mounts := newEngine(t, open, engine.Config{}), []engine.Mount{{Source: t.TempDir()}}
	named := func(name string) *engine.Sandbox {
		return newSandbox(t, e, engine.SandboxConfig{DefaultState: true, Name: name, Mounts: mounts})
	}
	expect(t, named("one"), "echo > first", 0, "")
	expect(t, named("two"), "echo > second; ls", 0, "second\n")
	expect(t, named("one"), "ls", 0, "first\n")
	expect(t, named(""), "ls", 0, "")
	if _, err := e.NewSandbox(engine.SandboxConfig{DefaultState: true, Name: "../x"}); err == nil {
		t.Error("a path was taken for a name")
	}
}
