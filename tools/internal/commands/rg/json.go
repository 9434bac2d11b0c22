package rg

import (
	"encoding/base64"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/leash/leash/tools/internal/search"
)

// tally is what --stats and --json report, of one file or of all.
type tally struct {
	elapsed                           time.Duration
	searches, withMatch               int64
	searched, printed, lines, matches int64
}

type countingWriter struct {
	to    io.Writer
	count int64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	w.count += int64(len(p))
	return w.to.Write(p)
}

func (r *runner) printedSoFar() int64 { return r.written.count + int64(len(r.out.Buf)) }

func (r *runner) finishTally() {
	f, t := &r.file, &r.total
	f.printed += r.printedSoFar()
	if r.mode > printJSON {
		f.printed = 0
	}
	f.withMatch = min(f.lines, 1)
	*t = tally{
		t.elapsed + f.elapsed, t.searches + 1, t.withMatch + f.withMatch,
		t.searched + f.searched, t.printed + f.printed, t.lines + f.lines, t.matches + f.matches,
	}
	if r.mode == printJSON && r.begun {
		r.out.Printf(`{"type":"end","data":{"path":%s,"binary_offset":%s,"stats":%s}}`+"\n",
			jsonText([]byte(r.name)), jsonNumber(r.sniffer.FirstNUL, r.sniffer.FirstNUL >= 0), f.json())
	}
}

func (r *runner) printTotals(elapsed time.Duration) {
	if t := &r.total; r.mode == printJSON {
		r.out.Printf(`{"data":{"elapsed_total":%s,"stats":%s},"type":"summary"}`+"\n", jsonDuration(elapsed), t.json())
	} else if r.stats && r.mode != listFiles {
		r.out.Printf("\n%d matches\n%d matched lines\n%d files contained matches\n%d files searched\n", t.matches, t.lines, t.withMatch, t.searches)
		r.out.Printf("%d bytes printed\n%d bytes searched\n", t.printed, t.searched)
		r.out.Printf("%.6f seconds spent searching\n%.6f seconds total\n", t.elapsed.Seconds(), elapsed.Seconds())
	}
}

func (t *tally) json() string {
	return fmt.Sprintf(`{"elapsed":%s,"searches":%d,"searches_with_match":%d,"bytes_searched":%d,"bytes_printed":%d,"matched_lines":%d,"matches":%d}`,
		jsonDuration(t.elapsed), t.searches, t.withMatch, t.searched, t.printed, t.lines, t.matches)
}

func jsonDuration(d time.Duration) string {
	return fmt.Sprintf(`{"secs":%d,"nanos":%d,"human":"%.6fs"}`, d/time.Second, d%time.Second, d.Seconds())
}

func jsonNumber(n int64, known bool) string {
	if !known {
		return "null"
	}
	return strconv.FormatInt(n, 10)
}

// jsonText wraps text in an object, in base64 if it is not UTF-8.
func jsonText(text []byte) string {
	if !utf8.Valid(text) {
		return `{"bytes":"` + base64.StdEncoding.EncodeToString(text) + `"}`
	}
	out := []byte(`{"text":"`)
	for _, b := range text {
		if i := strings.IndexByte("\"\\\b\f\n\r\t", b); i >= 0 {
			out = append(out, '\\', `"\bfnrt`[i])
		} else if b < ' ' {
			out = fmt.Appendf(out, `\u%04x`, b)
		} else {
			out = append(out, b)
		}
	}
	return string(out) + `"}`
}

func (r *runner) printJSONLine(l *search.Line, matches []span) {
	path, text, kind := jsonText([]byte(r.name)), withTerminator(l), "context"
	if !r.begun {
		r.begun = true
		r.out.Printf(`{"type":"begin","data":{"path":%s}}`+"\n", path)
	}
	if l.Selected {
		kind = "match"
	}
	parts, previous := make([]string, len(matches)), span{}
	for i, m := range matches {
		replacement := ""
		if r.replacement != nil {
			replacement = `"replacement":` + jsonText(r.matcher.expand(nil, *r.replacement, l, previous, m)) + ","
		}
		parts[i], previous = fmt.Sprintf(`{"match":%s,%s"start":%d,"end":%d}`, jsonText(text[m.start:m.end]), replacement, m.start, m.end), m
	}
	r.out.Printf(`{"type":"%s","data":{"path":%s,"lines":%s,"line_number":%s,"absolute_offset":%d,"submatches":[%s]}}`+"\n",
		kind, path, jsonText(text), jsonNumber(l.Number, r.showLines), l.Offset, strings.Join(parts, ","))
}
