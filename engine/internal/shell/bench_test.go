package shell

import (
	"fmt"
	"os/exec"
	"testing"
)

var benchmarks = []struct{ name, script string }{
	{"Loop", `for ((i = 0; i < 100000; i++)); do n=$(((n + i * 3) % 1000)); s="item-$i.txt"; t=${s%.txt}; [[ $t == *7 ]] && u=${t/item/x}; done; :`},
	{"Functions", `f() { local a=$1; r=$((a + 1)); }; i=0; while [ $i -lt 100000 ]; do f $i; i=$r; done`},
	{"Associative", `declare -A m; for i in {1..100000}; do ((m[k$((i % 1000))]++)); done; :`},
	{"Read", `printf 'a b %d\n' {1..30000} | while read -r a b c; do :; done`},
	{"Substitutions", `for i in {1..1000}; do a+=("$(echo $i)"); done`},
	{"Pipelines", `for i in {1..1000}; do echo $i | cat; done`},
}

func benchmarkScript(b *testing.B, script string) {
	for b.Loop() {
		s := newSandbox(b)
		s.memory = 512 << 20
		if r := s.run(script); r.status != 0 || r.stopped != nil {
			b.Fatalf("got %+v", r)
		}
	}
}

// BenchmarkAgainstBash runs each script here and, if it is installed, in bash.
func BenchmarkAgainstBash(b *testing.B) {
	for _, bench := range benchmarks {
		b.Run(bench.name+"/leash", func(b *testing.B) { benchmarkScript(b, bench.script) })
		b.Run(bench.name+"/bash", func(b *testing.B) {
			if _, err := exec.LookPath("bash"); err != nil {
				b.Skip("bash is not installed")
			}
			for b.Loop() {
				if err := exec.Command("bash", "-c", bench.script).Run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkAppend shows the cost of one append, which is not to grow with the size.
func BenchmarkAppend(b *testing.B) {
	for _, statement := range []string{"s+=word", "a+=(word)"} {
		for _, n := range []int{10_000, 1_000_000} {
			b.Run(fmt.Sprint(statement, "/", n), func(b *testing.B) {
				benchmarkScript(b, fmt.Sprintf("for ((i = 0; i < %d; i++)); do %s; done", n, statement))
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/append")
			})
		}
	}
}
