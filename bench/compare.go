package main

import (
	"errors"
	"fmt"
	"os/exec"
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
	{script: smallCall, ofBash: 1.0 / 4},
	{script: "for ((i = 0; i < 1000; i++)); do echo $i | cat; done", ofBash: 1.0 / 3},
	{script: `for ((i = 0; i < 100000; i++)); do n=$((n + i % 7)); s=${i#1}; done; echo $n $s`, ofBash: 1},
	{"sort app.log", 3, 1.0 / 3, false},
	{"cut -d' ' -f2,5 app.log", 3, 1.0 / 3, false},
	{"tr a-z A-Z < app.log", 3, 1.0 / 3, false},
	{"uniq -c app.log", 3, 1.0 / 3, false},
	{"sed 's/user=[0-9]*/user=X/' app.log", 3, 1.0 / 3, false},
	{"grep -E '(ERROR|WARN).*took=1[0-9]{3}ms' app.log", 3, 1.0 / 3, false},
	{"wc -l app.log", 5, 1.0 / 3, false},
	{"grep user=421 app.log", 5, 1.0 / 3, false},
	{"grep -rn TODO .", 4, 1.0 / 3, true},
	{"find . -name '*_test.go'", 4, 1.0 / 3, true},
	{"awk '{ sum[$3] += substr($6, 6) } END { for (k in sum) print k, sum[k] }' app.log", 8, 1.0 / 3, false},
	{`jq -c 'select(.type == "error" and .ms > 500) | {id, name: .user.name}' events.jsonl`, 8, 1, false},
}

func show(s sample, err error) string {
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		if strings.Contains(string(failure.Stderr), "out of memory") || strings.Contains(string(failure.Stderr), "memory allocation") {
			return "out of memory"
		}
		return "failed"
	} else if err != nil {
		return err.Error()
	}
	text := fmt.Sprintf("%.3g ms", float64(s.time)/float64(time.Millisecond))
	if s.time >= time.Second {
		text = fmt.Sprintf("%.3g s", s.time.Seconds())
	}
	if s.peakMB > 0 {
		text += fmt.Sprintf(", %.0f MB", s.peakMB)
	}
	return text
}

func ratio(own, other sample, limit float64) string {
	if own.time == 0 || other.time == 0 || limit == 0 {
		return ""
	}
	return against(float64(own.time)/float64(other.time), limit)
}

func (b *bench) compare() error {
	goRoot, err := runProcess("", "go", "env", "GOROOT")
	if err = errors.Join(err, b.writeData()); err != nil {
		return err
	}
	data := filepath.Join(b.dir, "data")
	header("Script", "leash, warm", "leash, fresh", "bubblewrap + bash", "just-bash, warm", "bashkit, warm", "warm ÷ bash", "warm ÷ just-bash")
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
	if b.selected("growth") {
		b.growth(data)
	}
	return err
}

func (b *bench) compareOn(dir string, w work) (disagreement error) {
	checked := "{ " + w.script + "; } | md5sum"
	if w.inGoSource || strings.HasPrefix(w.script, "awk") { // the order of a walk or of an array is not defined
		checked = "{ " + w.script + "; } | sort | md5sum"
	}
	leash, bash := b.leashOn(dir), bashOn(dir)
	want, unknown := bash.runFresh(checked)
	measure := func(c contestant, warm bool) (s sample, text string) {
		// GNU grep skips work for /dev/null. The peers do not, and bashkit's files are too small for the output.
		timed := "{ " + w.script + "; } > /tmp/out"
		if c.isPeer {
			timed = "{ " + w.script + "; } > /dev/null"
		}
		got, err := b.runMeasured(c, checked)
		switch {
		case err != nil:
		case got.time > 10*time.Second && c.isPeer:
			s = got // beside that, starting is nothing
		case warm:
			s, err = c.warm(timed)
		default:
			s, err = median(c.runFresh, timed)
		}
		if err == nil && unknown == nil && got.stdout != want.stdout {
			err = errors.New(show(s, nil) + ", but the output differs")
		}
		if err != nil {
			return sample{}, show(s, err)
		}
		if warm == c.isPeer {
			s.peakMB = got.peakMB
		}
		return s, show(s, nil)
	}
	warm, warmText := measure(leash, true)
	_, freshText := measure(leash, false)
	real, realText := measure(bash, false)
	just, justText := measure(b.peerOn(justBash, dir), true)
	_, kitText := measure(b.peerOn(bashkit, dir), true)
	// GNU time sees only bubblewrap itself, so that figure would mislead.
	realText, _, _ = strings.Cut(realText, ",")
	// Throughput is compared with the tools alone, without starting bubblewrap and bash.
	if start, err := median(bash.runFresh, ":"); w.ofJustBash > 0 && err == nil && real.time > start.time {
		real.time -= start.time
	}
	row("`"+w.script+"`", warmText, freshText, realText, justText, kitText, ratio(warm, real, w.ofBash), ratio(warm, just, w.ofJustBash))
	if warm.time == 0 {
		return fmt.Errorf("leash: %s: %s", w.script, warmText)
	}
	return nil
}

func (b *bench) starts(dir string) {
	leash := b.leashOn(dir)
	header("Fresh process", "leash", "Compared with", "Its time", "Ratio")
	line := func(title string, own runner, script, otherName string, other contestant, limit float64) {
		s, err := median(own, script)
		theirs, theirErr := median(other.runFresh, script)
		row(title, show(s, err), otherName, show(theirs, theirErr), ratio(s, theirs, limit))
	}
	line("`"+smallCall+"`", leash.runFresh, smallCall, justBash, b.peerOn(justBash, dir), 0.5)
	line("`"+smallCall+"`", leash.runFresh, smallCall, "bashkit", b.peerOn(bashkit, dir), 0)
	line("builtins only", leash.runFresh, "echo hello", "bubblewrap + bash", bashOn(dir), 3)
	line("MCP handshake", leash.handshake, "echo hello", "bubblewrap + bash", bashOn(dir), 3)
	cold := slices.Concat([]string{"env", "LEASH_CACHE_DIR=" + filepath.Join(b.dir, "cache")}, leash.fresh, []string{smallCall})
	row("first call ever, cache empty", show(b.measured("", cold...)), "", "", "")
	const stream = "yes 'a line of a log, forty bytes long in all' | head -c 1G | tr a-z A-Z | grep -v X | cut -c3- | wc -l"
	s, err := b.measured("", append(leash.fresh, stream)...)
	row("`"+stream+"`", show(s, err), "", "", against(s.peakMB, 150)+" MB")
}

func (b *bench) growth(dir string) {
	small, large := b.leashOn(filepath.Join(dir, "tenth")), b.leashOn(dir)
	header("Ten times the input, files or turns", "A tenth", "Whole", "Ratio")
	line := func(script, tenth, whole string, limit float64) {
		before, beforeErr := small.warm("{ " + tenth + "; } > /tmp/out")
		after, afterErr := large.warm("{ " + whole + "; } > /tmp/out")
		row("`"+script+"`", show(before, beforeErr), show(after, afterErr), ratio(after, before, limit))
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
