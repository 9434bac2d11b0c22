package main

import (
	"fmt"
	"strings"

	"github.com/leash/leash/internal/printable"
)

// The model may have been steered by the code that it read, so its text gets no links, images, HTML or headings.
var markupEscaper = strings.NewReplacer(`\`, `\\`, "<", `\<`, "[", `\[`, "`", "\\`", "#", `\#`, "~", `\~`)

func prose(text string) string { return markupEscaper.Replace(printable.Text(strings.TrimSpace(text))) }

func oneLine(text string) string { return prose(strings.Join(strings.Fields(text), " ")) }

func fenced(code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + "\n" + printable.Text(code) + "\n" + fence
}

func (r *review) report() string {
	var b strings.Builder
	section := func(title, text string) {
		if text != "" {
			fmt.Fprintf(&b, "\n## %s\n\n%s\n", title, text)
		}
	}
	fmt.Fprintf(&b, "# Security review of %s\n\nWritten by the model %s. Each finding's code was checked to be at its line; its reasoning was not.\n",
		oneLine(r.project), oneLine(r.model))
	if r.failure != nil {
		section("This report is partial", oneLine(r.failure.Error()))
	}
	section("Summary", prose(r.summary))
	section("Findings", fmt.Sprintf("%d confirmed in the code; %d dropped because the quoted code is not at that line.", len(r.findings), len(r.dropped)))
	for i, f := range r.findings {
		fmt.Fprintf(&b, "\n### %d. %s\n\n- Severity: %s\n- Location: %s:%d\n\n%s\n\n%s\n\nRecommendation: %s\n",
			i+1, oneLine(f.Title), f.Severity, oneLine(f.File), f.Line, fenced(f.Code), prose(f.Description), prose(f.Recommendation))
	}
	section("The project", prose(r.overview))
	section("Threat model", prose(r.threats))
	return b.String()
}
