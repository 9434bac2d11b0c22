package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/dev/testbuild"
)

// patient leaves a loaded machine time for a whole test run.
const patient = "execution: {max_duration: 10m}\n"

func withAddOns(t *testing.T, policy string, config engine.SandboxConfig, names ...string) *engine.Sandbox {
	var files []string
	for _, name := range names {
		files = append(files, testbuild.AddOn(t, name))
	}
	return newSandbox(t, newEngine(t, policy, engine.Config{AddOns: files}), config)
}

func pythonOn(t *testing.T, dir string) *engine.Sandbox {
	return withAddOns(t, open+patient, engine.SandboxConfig{Mounts: []engine.Mount{{Source: dir}}}, "python")
}

func TestAddOnPythonIsLikeLinux(t *testing.T) {
	r, err := pythonOn(t, "../wasmbin/addons/python/tests").Run(t.Context(), "pytest -q && changes")
	must(t, err)
	if r.ExitCode != 0 || !strings.Contains(r.Stdout, " passed in ") || strings.Contains(r.Stdout, "skipped") || strings.Contains(r.Stdout, "/work/") {
		t.Errorf("status %d\n%s%s", r.ExitCode, r.Stdout, r.Stderr)
	}
}

func TestAddOnPythonAsACommand(t *testing.T) {
	s := pythonOn(t, hostFolder(t, "sub/tool.py", "#!/usr/bin/env python3\nimport os, sys; print(os.getcwd(), sys.argv)\n"))
	expect(t, s, "cd sub; chmod +x tool.py; ./tool.py a; python -m tool; cd ..", 0, "/work/sub ['./tool.py', 'a']\n/work/sub ['/work/sub/tool.py']\n")
	expect(t, s, "echo 'print(6 * 7); exit(3)' | python3", 3, "42\n")
	expect(t, s, "python3 -c 'print(open(3).read(), end=\"\")' 3<<<x", 0, "x\n")
	expect(t, s, "python3 -c 'while True: print(1)' | head -n 1", 0, "1\n", "BrokenPipeError")
	expect(t, s, "echo 'a: [1]' | python3 -c 'import yaml, sys; print(yaml.safe_load(sys.stdin))'", 0, "{'a': [1]}\n")
	expect(t, s, "python3 -c 'import getpass, os, pwd; print(getpass.getuser(), pwd.getpwuid(os.getuid()).pw_uid)'", 0, "agent 1000\n")
	expect(t, s, "touch /usr/lib/python3.13/os.py", 1, "", "Read-only")
	expect(t, s, "python3 -m venv /tmp/v && /tmp/v/bin/python -c 'import sys; print(sys.prefix)' && /tmp/v/bin/pip -V | cut -c1-3", 0, "/tmp/v\npip\n")
}

func TestAddOnPythonSaysWhatCannotWork(t *testing.T) {
	s := pythonOn(t, hostFolder(t, "fast.cpython-312-x86_64-linux-gnu.so", "\x7fELF"))
	expect(t, s, "python3 -c 'import asyncio, concurrent.futures, ctypes, http.client, multiprocessing, ssl; ssl.create_default_context()'", 0, "")
	for _, program := range []string{
		"import threading; threading.Thread().start()",
		"import multiprocessing; multiprocessing.Pool(1)",
		"import socket; socket.socket()",
		"import ssl; ssl.MemoryBIO()",
		"import os; os.fork()",
		"import subprocess; subprocess.call('true', preexec_fn=print)",
		"import ctypes; ctypes.CDLL('libc.so.6')",
		"import ctypes; ctypes.memset(ctypes.create_string_buffer(1), 1, 1)",
		"import fast",
	} {
		expect(t, s, `python3 -c "`+program+`"`, 1, "", "leash sandbox")
	}
}

func TestAddOnPythonIsContained(t *testing.T) {
	policy := "allowed_binaries: [python3, cat]\nblocked_patterns: [cat secret]\nexecution: {max_duration: 10m, max_memory_bytes: 128MiB}\n"
	s := withAddOns(t, policy, engine.SandboxConfig{Mounts: []engine.Mount{{Source: hostFolder(t, "secret", "x", ".env", "x")}}}, "python")
	expect(t, s, "pytest", 127, "", "allowed_binaries")
	expect(t, s, `python3 -c 'open(".env")'`, 1, "", "FileNotFoundError")
	expect(t, s, `python3 -c 'import subprocess; print(subprocess.call(["cat", "secret"]))'`, 0, "127\n", "blocked_patterns")
	expect(t, s, `python3 -c 'import os; print(os.system("rm secret") >> 8)'`, 0, "127\n", "allowed_binaries")
	r := expect(t, s, `python3 -c 'import subprocess; subprocess.call(["rm", "secret"])'`, 1, "", "FileNotFoundError")
	if len(r.Blocked) != 1 {
		t.Errorf("the refusals are %v", r.Blocked)
	}
	expect(t, s, `python3 -c 'import os; os.close(2); x = [bytes(range(256)) * 4096 for _ in range(1000)]'`, 137, "", "max_memory_bytes")
	expect(t, s, `python3 -c 'f = lambda: f(); f()'`, 1, "", "RecursionError")
	timeOutAfter(t, s, engine.Script{Text: "python3 -uc 'print(1)\nwhile True: pass'"}, "1")
	timeOutAfter(t, s, engine.Script{Text: "python3 -uc 'import signal; print(1); signal.pause()'"}, "1")
}

func TestAddOnPythonCachesBytecodeOutOfSight(t *testing.T) {
	dir := hostFolder(t, "m.py", "N = 1\n", "test_m.py", "import m\ndef test(): assert m.N == 1\n")
	config := engine.SandboxConfig{Mounts: []engine.Mount{{Source: dir}}, StateFile: filepath.Join(t.TempDir(), "state")}
	s := withAddOns(t, open+patient, config, "python")
	expect(t, s, "rm -rf /var 2>/dev/null; python3 -c 'import m'; ls -A", 0, "m.py\ntest_m.py\n")
	if r := expect(t, s, "pytest -q >/dev/null; ls -A", 0, "m.py\ntest_m.py\n"); len(r.Changes) > 0 {
		t.Errorf("the changes are %v", r.Changes)
	}
	must(t, s.Close())
	s = withAddOns(t, open+patient, config, "python")
	expect(t, s, "python3 -v -c 'import m' 2>&1 | grep -c '^# /var/cache/.* matches /work/m.py'", 0, "1\n")
	const edit = `edit() { cp -p "$1" /tmp/before; sed -i s/1/2/ "$1"; touch -r /tmp/before "$1"; pytest -q >/dev/null; echo $?; }; `
	expect(t, s, edit+"edit m.py; edit test_m.py", 0, "1\n0\n")
}

func TestAddOnPythonUsesTheProjectsEnvironment(t *testing.T) {
	const packages = ".venv/lib/python3.11/site-packages/"
	const finder = "import importlib.util, sys\nMAPPING = {'flat': '/home/someone/flat/flat'}\n" +
		"class Finder:\n def find_spec(name, *_):\n  if name in MAPPING:\n" +
		"   return importlib.util.spec_from_file_location(name, MAPPING[name] + '/__init__.py')\nsys.meta_path.append(Finder)\n"
	dir := hostFolder(t, packages+"yaml.py", "", "src/app/__init__.py", "", "flat/__init__.py", "",
		packages+"app.pth", "C:\\Users\\someone\\project\\src\r\n",
		packages+"flat.pth", "import __editable___flat_finder\n", packages+"__editable___flat_finder.py", finder)
	s := pythonOn(t, dir)
	expect(t, s, `mkdir .venv/bin; cd .venv/bin; ln -s /opt/host/bin/python3.11 python; printf '#!/home/someone/.venv/bin/python3\nimport app' > tool
		chmod +x tool; ./tool && ./python -c 'import app, subprocess, sys; subprocess.call([sys.executable, "-c", "print(1)"])'`, 0, "1\n")
	expect(t, s, "cd /tmp; python3 -c 'import yaml, app, flat; print(yaml.__file__, app.__file__, flat.__file__)'", 0,
		"/work/"+packages+"yaml.py /work/src/app/__init__.py /work/flat/__init__.py\n")
}

func TestAddOnSQLite(t *testing.T) {
	dir := hostFolder(t, "in.csv", "name,n\na,1\nb,2\n")
	s := withAddOns(t, open+patient, engine.SandboxConfig{Mounts: []engine.Mount{{Source: dir}}}, "sqlite3")
	expect(t, s, "sqlite3 db '.import --csv in.csv t'; sqlite3 -json db 'select sum(n) s from t'; echo .tables | sqlite3 db", 0, `[{"s":3}]`+"\nt\n")
	expect(t, s, "sqlite3 db 'select * from missing'", 1, "", "no such table")
	expect(t, s, "sqlite3 :memory: 'select count(*) from (select value % 200000 from generate_series(1, 400000) group by 1)'", 0, "200000\n")
	// The copy is of a database whose last row is only in its log.
	expect(t, s, "sqlite3 db 'pragma journal_mode = wal' \"insert into t values ('c', 4)\" '.shell cp db copy; cp db-wal copy-wal'", 0, "wal\n")
	expect(t, s, "sqlite3 -readonly copy 'select sum(n) from t'; sqlite3 copy 'select sum(n) from t'", 0, "7\n7\n")
	expect(t, s, "sqlite3 db 'begin immediate' \".shell sqlite3 db 'delete from t'\" 'select count(*) from t'", 0, "3\n", "database is locked")
	wantOnHost(t, dir, "db", absent)
}

func TestAddOnYq(t *testing.T) {
	dir := hostFolder(t, "sub/c.yaml", "# kept\na: 1 # too\n")
	must(t, os.Chmod(filepath.Join(dir, "sub/c.yaml"), 0o600))
	s := withAddOns(t, open+patient, engine.SandboxConfig{Mounts: []engine.Mount{{Source: dir}}}, "yq")
	expect(t, s, "cd sub; yq -i '.a = 2' c.yaml; cat c.yaml; stat -c %a *; ls -A", 0, "# kept\na: 2 # too\n600\nc.yaml\n")
	expect(t, s, "yq -o json -I 0 < c.yaml; yq -e .b c.yaml", 1, `{"a":2}`+"\nnull\n")
}
