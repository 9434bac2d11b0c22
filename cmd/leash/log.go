package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/leash/leash/internal/hostpath"
	"github.com/leash/leash/internal/printable"
	"github.com/spf13/cobra"
)

// logRecord is what `leash log` uses of an audit record.
type logRecord struct {
	Time     time.Time     `json:"time"`
	Message  string        `json:"msg"`
	ScriptID string        `json:"script_id,omitempty"`
	Script   string        `json:"script,omitempty"`
	Status   int           `json:"exit_code"`
	Duration time.Duration `json:"duration,omitempty"`
	Command  string        `json:"command,omitempty"`
	Args     []string      `json:"args,omitempty"`
	Reason   string        `json:"reason,omitempty"`
	Request  string        `json:"request,omitempty"`
	Answer   string        `json:"answer,omitempty"`
	Changes  []string      `json:"changes,omitempty"`
}

const mostPathsShown = 20

// shortened keeps one large record from pushing all others out of the private log.
func shortened(line []byte) []byte {
	const longestRecord, longestText, mostArgs = 32 << 10, 4 << 10, 20
	var r logRecord
	if len(line) <= longestRecord || json.Unmarshal(line, &r) != nil {
		return line
	}
	cut := func(text *string, size int) {
		if len(*text) > size {
			*text = (*text)[:size] + "..."
		}
	}
	r.Args, r.Changes = r.Args[:min(len(r.Args), mostArgs)], r.Changes[:min(len(r.Changes), mostPathsShown+1)]
	for _, text := range []*string{&r.Script, &r.Command, &r.Request, &r.Reason} {
		cut(text, longestText)
	}
	for i := range r.Args {
		cut(&r.Args[i], longestText/mostArgs)
	}
	short, _ := json.Marshal(r) // it has only plain fields
	return append(short, '\n')
}

func logCommand(o *options) *cobra.Command {
	var count int
	cmd := &cobra.Command{Use: "log", Short: "Show what agents ran in this project over MCP, with statuses and refusals", Args: cobra.NoArgs}
	cmd.Flags().IntVarP(&count, "last", "n", 50, "show the last `N` scripts, or all that are kept with 0")
	cmd.RunE = func(*cobra.Command, []string) error {
		files, err := o.logFiles()
		if err != nil {
			return err
		}
		entries := logEntries(files)
		if len(entries) == 0 {
			warn("no script is on record for this folder")
		}
		if count > 0 {
			entries = entries[max(0, len(entries)-count):]
		}
		return printLines(entries)
	}
	return cmd
}

// logFiles returns the state files whose logs belong to this project.
func (o *options) logFiles() ([]string, error) {
	if o.state != "" {
		return []string{hostpath.Canonical(o.state)}, nil
	}
	here, own, err := o.statesHere()
	var files []string
	for _, state := range here {
		files = append(files, state.File)
	}
	if file := o.ownStateFile(); own == nil && file != "" {
		files = append(files, file)
	}
	return files, err
}

func readLog(stateFile string) (records []logRecord) {
	for _, suffix := range []string{olderSuffix, logSuffix} {
		data, err := os.ReadFile(stateFile + suffix)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			warn(err.Error())
		}
		for line := range bytes.Lines(data) {
			var r logRecord
			if json.Unmarshal(line, &r) == nil { // a crash may have torn the last
				records = append(records, r)
			}
		}
	}
	return records
}

// logEntries returns the text of each script, with what happened during it.
func logEntries(stateFiles []string) (entries []string) {
	var records []logRecord
	for _, file := range stateFiles {
		records = append(records, readLog(file)...)
	}
	slices.SortStableFunc(records, func(a, b logRecord) int { return a.Time.Compare(b.Time) })
	events := map[string][]string{}
	for _, r := range records {
		if r.Message != "script finished" {
			if event := r.event(); event != "" {
				events[r.ScriptID] = append(events[r.ScriptID], "  "+printable.Line(event))
			}
			continue
		}
		lines := []string{fmt.Sprintf("%s  exit %d  %v", r.Time.Local().Format(time.DateTime), r.Status, r.Duration.Round(time.Millisecond))}
		for line := range strings.Lines(r.Script) {
			lines = append(lines, "  | "+printable.Text(strings.TrimSuffix(line, "\n")))
		}
		lines = append(lines, slices.Compact(events[r.ScriptID])...)
		if len(r.Changes) > 0 {
			lines = append(lines, "  changed: "+printable.Line(r.paths()))
		}
		delete(events, r.ScriptID)
		entries = append(entries, strings.Join(lines, "\n"))
	}
	return entries
}

func (r logRecord) paths() string {
	if len(r.Changes) > mostPathsShown {
		return strings.Join(r.Changes[:mostPathsShown], ", ") + " and more"
	}
	return strings.Join(r.Changes, ", ")
}

func (r logRecord) event() string {
	switch {
	case r.Message == "command blocked":
		return fmt.Sprintf("refused: %s: %s", printable.Command(append([]string{r.Command}, r.Args...)), r.Reason)
	case r.Message == "approval":
		return fmt.Sprintf("asked: %s: %s", r.Request, r.Answer)
	case r.Message == "apply finished":
		return cmp.Or(r.Reason, "applied: "+r.paths())
	case strings.HasPrefix(r.Message, "changes "):
		return strings.TrimPrefix(r.Message, "changes ") + ": " + r.paths()
	}
	return ""
}
