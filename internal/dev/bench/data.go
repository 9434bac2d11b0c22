package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
)

const logLines, patternCount = 200_000, 5000

func pick(r *rand.Rand, words ...string) string { return words[r.IntN(len(words))] }

// writeData makes the inputs from a fixed seed: a log of 18 MB, 5 MB of JSON lines, a tenth of each,
// and patterns, of which some occur in the log.
func (b *bench) writeData() error {
	r := rand.New(rand.NewPCG(1, 1))
	var lines, events []string
	for i := range logLines {
		lines = append(lines, fmt.Sprintf("2026-03-%02dT%02d:%02d:%02dZ %s [%s] %s user=%d took=%dms /api/items/%d\n",
			1+i*28/logLines, r.IntN(24), r.IntN(60), r.IntN(60), pick(r, "INFO", "INFO", "INFO", "INFO", "INFO", "DEBUG", "WARN", "ERROR"),
			pick(r, "auth", "billing", "search", "mailer"), pick(r, "request-served-ok", "cache-miss-for-key", "timeout-after-30s"),
			r.IntN(1000), r.IntN(1500), r.IntN(99999)))
	}
	for i := range 50_000 {
		events = append(events, fmt.Sprintf(`{"id":%d,"type":%q,"user":{"name":"user%d","active":true},"ms":%d,"tags":["web",%q]}`+"\n",
			i, pick(r, "view", "view", "view", "buy", "error"), r.IntN(1000), r.IntN(1500), pick(r, "europe", "asia")))
	}
	var patterns []string
	for range patternCount {
		patterns = append(patterns, fmt.Sprintf("user=%d took=%dms\n", r.IntN(1000), r.IntN(1500)))
	}
	var err error
	for name, content := range map[string][]string{
		"app.log": lines, "events.jsonl": events, "tenth/app.log": lines[:len(lines)/10], "tenth/events.jsonl": events[:len(events)/10],
		"patterns.txt": patterns, "tenth/patterns.txt": patterns,
	} {
		_, failure := b.write("data/"+name, strings.Join(content, ""))
		err = errors.Join(err, failure)
	}
	return err
}
