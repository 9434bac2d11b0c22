package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const pythonLoop = `def main():
    total = 0
    for i in range(3_000_000):
        total = (total + i * 3) % 1_000_003
main()
`

const pythonTests = `import json, re, pytest

@pytest.mark.parametrize("n", range(200))
def test_round_trip(n, tmp_path):
    file = tmp_path / "data.json"
    file.write_text(json.dumps({"words": [f"w{i}" for i in range(n)]}))
    assert len(re.findall(r"w\d+", " ".join(json.loads(file.read_text())["words"]))) == n
`

var pythonWorks = []struct {
	args  []string
	limit float64
}{
	{[]string{"-c", "pass"}, 3},
	{[]string{"-c", "import json, re"}, 3},
	{[]string{"loop.py"}, 5},
	{[]string{"-m", "pytest", "-q", "test_it.py"}, 5},
}

// python compares the add-on with the Python 3.13 and pytest of ORACLE_PREFIX, or of PATH. leash has to find the add-on.
func (b *bench) python() error {
	loop, loopErr := b.write("python/loop.py", pythonLoop)
	_, testsErr := b.write("python/test_it.py", pythonTests)
	if err := errors.Join(loopErr, testsErr); err != nil {
		return err
	}
	dir, interpreter := filepath.Dir(loop), "python3.13"
	if prefix := os.Getenv("ORACLE_PREFIX"); prefix != "" {
		interpreter = filepath.Join(prefix, "bin", interpreter)
	}
	leash := b.leashOn(dir)
	server := leash.serve()
	defer server.stop()
	header("python3", "leash, warm", "leash, fresh", "native", "warm ÷ native")
	for _, w := range pythonWorks {
		script := "python3"
		for _, arg := range w.args {
			if strings.Contains(arg, " ") {
				arg = "'" + arg + "'"
			}
			script += " " + arg
		}
		warm, fresh := server.warm(script), leash.afresh(script)
		native := &trial{run: func() (sample, error) {
			return runProcess("", append([]string{"env", "-C", dir, interpreter}, w.args...)...)
		}}
		_, native.err = native.run() // this leaves its bytecode, as warming does leash's
		inTurns(warm, native)
		inTurns(fresh)
		row("`"+strings.TrimPrefix(script, "python3 ")+"`", warm.String(), fresh.String(), native.String(), warm.ratio(native, 0, w.limit))
		if warm.err != nil {
			return fmt.Errorf("leash: %s: %w; run make addons", script, warm.err)
		}
	}
	return nil
}
