package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	smallCall = "echo hello | tr a-z A-Z"
	justBash  = "just-bash"
	bashkit   = "@everruns/bashkit"
)

type work struct {
	script string
	// ofBash and ofJustBash are the targets, as multiples of their times; 0 is none.
	ofBash, ofJustBash float64
	inGoSource         bool
}

var works = []work{
	{script: smallCall, ofBash: 0.05},
	{script: "for ((i = 0; i < 1000; i++)); do echo $i | cat; done", ofBash: 0.05},
	{script: `for ((i = 0; i < 100000; i++)); do n=$((n + i % 7)); s=${i#1}; done; echo $n $s`, ofBash: 1},
	{"sort app.log", 1, 1.0 / 3, false},
	{"cut -d' ' -f2,5 app.log", 1, 1.0 / 3, false},
	{"tr a-z A-Z < app.log", 1, 1.0 / 3, false},
	{"uniq -c app.log", 1, 1.0 / 3, false},
	{"sed 's/user=[0-9]*/user=X/' app.log", 1, 1.0 / 3, false},
	{"grep -E '(ERROR|WARN).*took=1[0-9]{3}ms' app.log", 1, 1.0 / 3, false},
	{"wc -l app.log", 1, 1.0 / 3, false},
	{"grep user=421 app.log", 1, 1.0 / 3, false},
	{"grep -cFf patterns.txt app.log", 2, 1.0 / 3, false},
	{"grep -rn TODO .", 1.25, 1.0 / 3, true},
	{"rg -n TODO .", 1.25, 1.0 / 3, true},
	{"find . -name '*_test.go'", 1.25, 1.0 / 3, true},
	{"awk '{ sum[$3] += substr($6, 6) } END { for (k in sum) print k, sum[k] }' app.log", 1.5, 1.0 / 3, false},
	{`jq -c 'select(.type == "error" and .ms > 500) | {id, name: .user.name}' events.jsonl`, 1.5, 1, false},
}

func (b *bench) compare() error {
	goRoot, err := runProcess("", "go", "env", "GOROOT")
	err = errors.Join(err, b.writeData())
	if err != nil {
		return err
	}
	data := filepath.Join(b.dir, "data")
	header("Script", "leash, warm", "leash, fresh", "bubblewrap + bash", "just-bash, warm", "bashkit, warm", "warm ÷ bash", "÷ just-bash", "÷ bashkit")
	for _, w := range works {
		dir := data
		if w.inGoSource {
			dir = filepath.Join(strings.TrimSpace(goRoot.stdout), "src")
		}
		if b.selected(w.script) {
			err = errors.Join(err, b.compareOn(dir, w))
		}
	}
	if b.selected("start") {
		b.starts(data)
	}
	if b.selected("python") {
		err = errors.Join(err, b.python())
	}
	if b.selected("git") {
		err = errors.Join(err, b.git())
	}
	if b.selected("state") {
		err = errors.Join(err, b.state())
	}
	if b.selected("http") {
		err = errors.Join(err, b.http())
	}
	if b.selected("growth") {
		b.growth(data)
	}
	return err
}

// into sends a script's output to a file.
func into(file, script string) string { return "{ " + script + "; } > " + file }

// digest shortens a script's output to a checksum, unless its order is not defined, as that of a walk or an array.
func (w work) digest() string {
	if w.inGoSource || strings.HasPrefix(w.script, "awk") {
		return w.script
	}
	return "{ " + w.script + "; } | md5sum"
}

func sortedLines(s sample) []string { return slices.Sorted(strings.Lines(s.stdout)) }

const differs = ", output differs"

func (b *bench) compareOn(dir string, w work) error {
	leash, bash := b.leashOn(dir), bashOn(dir)
	server := leash.serve()
	defer server.stop()
	timed := into("/tmp/out", w.script) // GNU grep skips work for /dev/null
	warm, fresh, gnu, start := server.warm(timed), leash.afresh(timed), bash.afresh(timed), bash.afresh(":")
	inTurns(warm, gnu, start)
	inTurns(fresh)
	want, unknown := bash.afresh(w.digest()).run()
	agrees := func(got sample) bool { return unknown != nil || slices.Equal(sortedLines(got), sortedLines(want)) }
	got, err := b.runMeasured(leash, w.digest())
	fresh.peakMB = got.peakMB
	if err == nil && !agrees(got) {
		warm.remark, err = differs, errors.New("the output differs from bash's")
	}
	just, kit := b.tryPeer(justBash, dir, w, agrees), b.tryPeer(bashkit, dir, w, agrees)
	overhead, ofBashkit := start.median, 1.0
	if w.ofJustBash == 0 { // only throughput is compared with bashkit, and with the tools alone, without starting bubblewrap and bash
		overhead, ofBashkit = 0, 0
	}
	row("`"+w.script+"`", warm.String(), fresh.String(), gnu.String(), just.String(), kit.String(),
		warm.ratio(gnu, overhead, w.ofBash), warm.ratio(just, 0, w.ofJustBash), warm.ratio(kit, 0, ofBashkit))
	err = errors.Join(err, warm.err)
	if err != nil {
		return fmt.Errorf("leash: %s: %w", w.script, err)
	}
	return nil
}

func (b *bench) tryPeer(name, dir string, w work, agrees func(sample) bool) *trial {
	peer := b.peerOn(name, dir)
	got, err := b.runMeasured(peer, w.digest())
	if err != nil {
		return once(got, err)
	}
	server := peer.serve()
	defer server.stop()
	t := server.warm(into("/dev/null", w.script)) // bashkit's files are too small for the output
	if t.median < 10*time.Second {                // beside more than that, warming up is nothing
		inTurns(t)
	}
	t.peakMB = got.peakMB
	if !agrees(got) {
		t.remark = differs
	}
	return t
}

func (b *bench) starts(dir string) {
	leash, bash := b.leashOn(dir), bashOn(dir)
	header("Fresh process", "leash", "Compared with", "Its time", "Ratio")
	line := func(title string, own *trial, otherName string, other *trial, limit float64) {
		inTurns(own, other)
		row(title, own.String(), otherName, other.String(), own.ratio(other, 0, limit))
	}
	line("`"+smallCall+"`", leash.afresh(smallCall), "bubblewrap + bash", bash.afresh(smallCall), 5)
	line("`"+smallCall+"`", leash.afresh(smallCall), justBash, b.peerOn(justBash, dir).afresh(smallCall), 0.5)
	line("`"+smallCall+"`", leash.afresh(smallCall), "bashkit", b.peerOn(bashkit, dir).afresh(smallCall), 0)
	line("builtins only", leash.afresh("echo hello"), "bubblewrap + bash", bash.afresh("echo hello"), 3)
	line("MCP handshake", &trial{run: leash.handshake}, "bubblewrap + bash", bash.afresh("echo hello"), 3)
	cold := slices.Concat([]string{"env", "LEASH_CACHE_DIR=" + filepath.Join(b.dir, "cache")}, leash.fresh, []string{smallCall})
	row("first call ever, cache empty", once(b.measured("", cold...)).String(), "", "", "")
	const script = "yes 'a line of a log, forty bytes long in all' | head -c 1G | tr a-z A-Z | grep -v X | cut -c3- | wc -l"
	stream := once(b.runMeasured(leash, script))
	row("`"+script+"`", stream.String(), "", "", against(stream.peakMB, 150)+" MB")
}

func (b *bench) growth(dir string) {
	small, large := b.leashOn(filepath.Join(dir, "tenth")).serve(), b.leashOn(dir).serve()
	defer small.stop()
	defer large.stop()
	header("Ten times the input, files or turns", "A tenth", "Whole", "Ratio")
	line := func(script, tenth, whole string, limit float64) {
		before, after := small.warm(into("/tmp/out", tenth)), large.warm(into("/tmp/out", whole))
		inTurns(before, after)
		row("`"+script+"`", before.String(), after.String(), after.ratio(before, 0, limit))
	}
	for _, w := range works {
		if strings.HasPrefix(w.script, "sort") {
			line(w.script, w.script, w.script, 15)
		} else if strings.Contains(w.script, "app.log") || strings.Contains(w.script, ".jsonl") {
			line(w.script, w.script, w.script, 12)
		}
	}
	for _, script := range []string{
		"a=() s=; for ((i = 0; i < N; i++)); do a+=($i); s+=$i; done",
		"mkdir /tmp/d; for ((i = 0; i < N; i++)); do > /tmp/d/$i; done; find /tmp/d -type f | wc -l; rm -r /tmp/d",
	} {
		line(script, strings.Replace(script, "N", "5000", 1), strings.Replace(script, "N", "50000", 1), 12)
	}
}
