package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/engine"
)

type finding struct {
	Title          string `json:"title"`
	Severity       string `json:"severity"`
	File           string `json:"file"`
	Line           int    `json:"line"`
	Code           string `json:"code"`
	Description    string `json:"description"`
	Recommendation string `json:"recommendation"`
}

var severities = []string{"critical", "high", "medium", "low"}

// parseFindings reads the last JSON array of findings in an answer, in or out of a code fence.
func parseFindings(answer string, limit int) (findings []finding, err error) {
	if len(answer) > limit {
		return nil, fmt.Errorf("the answer is longer than %d bytes; keep the most severe findings, and be brief", limit)
	}
	findings, err = lastList(answer)
	for i, f := range findings {
		findings[i].Severity = strings.ToLower(f.Severity)
		if !slices.Contains(severities, findings[i].Severity) || f.Title == "" || f.Recommendation == "" {
			return nil, fmt.Errorf("finding %d needs a title, a recommendation, and a severity among %s", i+1, severities)
		}
	}
	return findings, err
}

// statedEmpty matches an empty array that is the answer itself, and no part of a sentence such as "it passes a []byte".
var statedEmpty = regexp.MustCompile(`(?m)^\s*\[\s*\]\s*$|(^|[\s:` + "`" + `])\[\s*\][\s.` + "`" + `]*\z`)

func lastList(answer string) (findings []finding, err error) {
	for start := 0; start < len(answer); start++ {
		rest, isArray := strings.CutPrefix(answer[start:], "[")
		if !isArray || !strings.HasPrefix(strings.TrimSpace(rest), "{") {
			continue
		}
		var candidate []finding
		decoder := json.NewDecoder(strings.NewReader(answer[start:]))
		problem := decoder.Decode(&candidate)
		if problem == nil {
			findings, err = candidate, nil
			start += int(decoder.InputOffset()) - 1
		} else if findings == nil || strings.Contains(rest, `"severity"`) {
			findings, err = nil, fmt.Errorf("its JSON array is not valid: %w", problem)
		}
	}
	isClean := statedEmpty.MatchString(answer) && !strings.Contains(answer, `"severity"`)
	if findings == nil && err == nil && !isClean {
		err = errors.New("it has no JSON array of findings")
	}
	return findings, err
}

// validate keeps the findings whose code is at their line, most severe first.
func (r *review) validate(ctx context.Context) {
	var confirmed []finding
	for _, f := range r.findings {
		f.File = strings.TrimPrefix(path.Clean(f.File), "/work/")
		if code, found := r.quotedCode(ctx, f); found {
			f.Code = code
			confirmed = append(confirmed, f)
		} else {
			r.dropped = append(r.dropped, f)
			r.say("  dropped, since its code is not at %s:%d: %s", f.File, f.Line, f.Title)
		}
	}
	slices.SortStableFunc(confirmed, func(a, b finding) int {
		return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
	})
	r.findings = confirmed
}

// quotedCode returns the file's own lines, if each holds the quoted one apart from spacing.
func (r *review) quotedCode(ctx context.Context, f finding) (string, bool) {
	quoted := strings.Split(strings.TrimSpace(f.Code), "\n")
	if quoted[0] == "" || f.Line < 1 || path.IsAbs(f.File) || strings.HasPrefix(f.File, "../") {
		return "", false
	}
	result, err := r.checker.Exec(ctx, engine.Script{
		Text: `tail -n "+$2" "/work/$1" | head -n "$3"`, Args: []string{f.File, strconv.Itoa(f.Line), strconv.Itoa(len(quoted))},
	})
	code := strings.TrimRight(strings.ReplaceAll(strings.TrimPrefix(result.Stdout, "\ufeff"), "\r\n", "\n"), "\n")
	squeeze := func(line string) string { return strings.Join(strings.Fields(line), " ") }
	return code, err == nil && slices.EqualFunc(strings.Split(code, "\n"), quoted, func(actual, claimed string) bool {
		return strings.Contains(squeeze(actual), squeeze(claimed))
	})
}
