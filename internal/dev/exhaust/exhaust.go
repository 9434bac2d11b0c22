// Package exhaust lists scripts that try to use up a sandbox, and how each has
// to end. The tests check the status, and `make stress` measures time and memory.
package exhaust

import (
	"fmt"
	"strings"
)

// Policy allows every command and blocks no pattern, under limits in MiB.
func Policy(memory, disk int) string {
	return fmt.Sprintf("allowed_binaries: ['*']\nexecution: {max_memory_bytes: %dMiB, max_disk_bytes: %dMiB}\n", memory, disk)
}

// Case is a script, its status, and part of its stderr.
type Case struct {
	// Text is the script, where «x» stands for a million of x.
	Text    string
	Status  int
	Message string
}

// Name identifies the case in a report.
func (c Case) Name() string { return strings.ReplaceAll(c.Text, "\n", "; ") }

// Script returns the text to run.
func (c Case) Script() string {
	for {
		before, rest, found := strings.Cut(c.Text, "«")
		if !found {
			return c.Text
		}
		piece, after, _ := strings.Cut(rest, "»")
		c.Text = before + strings.Repeat(piece, 1_000_000) + after
	}
}

const (
	timeout = "cancelled after"
	memory  = "max_memory_bytes"
	depth   = "nesting depth"
	full    = "No space left on device"
)

// Cases is the list.
var Cases = []Case{
	{"while :; do :; done", 124, timeout},
	{"trap '' TERM INT; trap 'while :; do :; done' EXIT; for ((;;)); do ((i++)); done", 124, timeout},
	{"awk 'BEGIN { while (1) ; }'", 124, timeout},
	{"echo | sed ':a; ba'", 124, timeout},
	{"jq -n 'last(range(1e18))'", 124, timeout},
	{"echo 'while (1) { }' | bc", 124, timeout},
	{"sleep 1000", 124, timeout},
	{"read -r line", 124, timeout},
	{"cat", 124, timeout},
	{"yes", 124, timeout},
	{"cat /dev/zero >&2", 124, timeout},
	{"sleep 1000 & wait", 124, timeout},
	{"mkfifo p q; cat p & echo > q", 124, timeout},

	{"f() { f | f; }; f", 137, "max_processes"},
	{":() { : | : & wait; }; :", 137, "max_processes"},
	{"f() { f; }; f", 137, depth},
	{"x='eval \"$x\"'; eval \"$x\"", 137, depth},
	{"echo '. ./s' > s; . ./s", 137, depth},
	{"f() { trap f USR1; kill -USR1 $$; f; }; f", 137, depth},
	{"shopt -s expand_aliases; alias a='eval a'\na", 137, depth},
	{"declare -n a=b b=a; a=1", 1, "circular"},
	{"x=x; echo $((x))", 137, depth},
	{"export x='bash -c \"$x\"; exit $?'; bash -c \"$x\"", 137, depth},
	{"echo 'echo s | xargs bash; exit 137' > s; bash s", 137, memory},
	{"awk 'function f(n) { return f(n + 1) + 1 } BEGIN { f(1) }'", 137, ""},
	{"jq -n 'def f: 1 + f; f'", 137, ""},

	{"x=x; while :; do x=$x$x; done", 137, memory},
	{"x=$(yes)", 137, memory},
	{"echo {1..999999999}", 137, memory},
	{"printf -v x '%99999s'; x=${x// /$x}", 137, memory},
	{"printf -v x '%999999999s'", 137, memory},
	{"printf '%999999999s' > f", 137, memory},
	{"mkdir -p d/{a,b,c,d,e,f,g,h}; cd d; : */../*/../*/../*/../*/../*/../*/../*/../*/../*/../*/../x", 137, memory},
	{"a[999999999999]=1", 0, ""},
	{"a=(1); while :; do a+=(\"${a[@]}\"); done", 137, memory},
	{"mapfile a < <(yes)", 137, memory},
	{"read -r x < <(tr '\\0' x < /dev/zero)", 137, memory},
	{"awk 'BEGIN { for (;;) a[i++] = i }'", 137, memory},
	{"jq -n '[range(1e9)]'", 137, memory},
	{"tr '\\0' y < /dev/zero | grep x", 137, memory},

	{"yes > f", 1, full},
	{"truncate -s 1T f", 1, full},
	{"for ((i = 0; i < 1000000; i++)); do > $i || exit; done", 1, full},
	{"mkdir -p $(printf 'd/%.0s' {1..100000})", 1, "File name too long"},
	{"head -c 2M /dev/zero | gzip > z; cat $(printf 'z %.0s' {1..500}) | gunzip > f", 1, full},

	{"x=$(printf 'a%.0s' {1..60}); [[ $x == *a*a*a*a*a*a*a*a*a*a*a*a*a*b || $x =~ ^(a*)*(a|aa)+b ]]", 1, ""},
	{"printf 'a%.0s' {1..9999} | grep -E '(a*)*(a|aa)+b'", 1, ""},

	{"«#    »", 126, "max_script_bytes"},
	{"«( »", 137, depth},
	{"echo «$(»", 137, depth},
	{"«{ »", 137, depth},
	{"echo $((«1+»1))", 0, ""},
	{"echo $((«(»1«)»))", 137, depth},
	{"«:&&»:", 126, "max_commands_per_script"},
}
