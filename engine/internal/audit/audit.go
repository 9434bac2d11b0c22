// Package audit writes the audit log, one JSON object a line.
package audit

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/leash/leash/internal/redact"
)

// A script must not be able to fill the host's disk through the log with one command.
const (
	maxListed    = 1000
	maxListBytes = 64 << 10
)

// Error is a failure to write the log. Its text may name a path of the host.
type Error struct{ cause error }

func (e *Error) Error() string { return "the audit log cannot be written: " + e.cause.Error() }
func (e *Error) Unwrap() error { return e.cause }

// Log is an audit log. A nil Log records nothing.
type Log struct {
	handler slog.Handler
	secrets *redact.Redactor
	script  string
}

// New returns a log that writes to w, or nil if w is nil.
func New(w io.Writer) *Log {
	if w == nil {
		return nil
	}
	return &Log{handler: slog.NewJSONHandler(&wholeLines{sink: w}, nil), secrets: redact.New(nil)}
}

// With returns a log that adds the fields to each record.
func (l *Log) With(fields map[string]string) *Log {
	if l == nil || len(fields) == 0 {
		return l
	}
	var attrs []slog.Attr
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		attrs = append(attrs, slog.String(key, fields[key]))
	}
	return &Log{l.handler.WithAttrs(attrs), l.secrets, l.script}
}

// For returns the log for one script's records, which leaves out the secrets.
func (l *Log) For(scriptID string, secrets *redact.Redactor) *Log {
	if l == nil {
		return nil
	}
	return &Log{l.handler, secrets, scriptID}
}

func (l *Log) write(warn bool, message string, attrs ...slog.Attr) error {
	level := slog.LevelInfo
	if warn {
		level = slog.LevelWarn
	}
	record := slog.NewRecord(time.Now(), level, message, 0)
	if l.script != "" {
		record.AddAttrs(slog.String("script_id", l.script))
	}
	record.AddAttrs(attrs...)
	if err := l.handler.Handle(context.Background(), record); err != nil {
		return &Error{err}
	}
	return nil
}

func (l *Log) text(key, value string) slog.Attr { return slog.String(key, l.secrets.Value(value)) }

func (l *Log) list(key string, values []string) slog.Attr {
	kept, room := []string{}, maxListBytes
	for i, value := range values {
		if i == maxListed || room == 0 {
			kept = append(kept, fmt.Sprintf("[%d more]", len(values)-i))
			break
		}
		value = l.secrets.Value(value)
		if len(value) > room {
			value = fmt.Sprintf("%s[%d more bytes]", value[:room], len(value)-room)
		}
		kept, room = append(kept, value), max(0, room-len(value))
	}
	return slog.Any(key, kept)
}

// ScriptStarted records a script before any of it runs.
func (l *Log) ScriptStarted(text string) error {
	if l == nil {
		return nil
	}
	return l.write(false, "script started", l.text("script", text))
}

// ScriptFinished records how a script ended and which mounted paths it changed.
func (l *Log) ScriptFinished(text string, status int, duration time.Duration, changes []string) error {
	if l == nil {
		return nil
	}
	return l.write(false, "script finished", l.text("script", text),
		slog.Int("exit_code", status), slog.Duration("duration", duration), l.list("changes", changes))
}

// Command records a command that ran, or that was refused if there is a reason.
func (l *Log) Command(args []string, status int, duration time.Duration, reason string) error {
	if l == nil {
		return nil
	}
	attrs := []slog.Attr{
		l.text("command", args[0][:min(len(args[0]), maxListBytes)]), l.list("args", args[1:]),
		slog.Duration("duration", duration), slog.Int("exit_code", status), slog.Bool("blocked", reason != ""),
	}
	if reason == "" {
		return l.write(false, "command executed", attrs...)
	}
	return l.write(true, "command blocked", append(attrs, l.text("reason", reason))...)
}

// Approval records a question and its answer.
func (l *Log) Approval(question string, approved bool, detail string) error {
	if l == nil {
		return nil
	}
	return l.write(!approved, "approval", l.text("request", question), slog.Bool("approved", approved), l.text("answer", detail))
}

// ApplyStarted records what is about to be written to the host.
func (l *Log) ApplyStarted(changes []string) error {
	if l == nil {
		return nil
	}
	return l.write(false, "apply started", l.list("changes", changes))
}

// ApplyFinished records the outcome of an apply.
func (l *Log) ApplyFinished(changes, leftOut []string, failure error) error {
	if l == nil {
		return nil
	}
	attrs := []slog.Attr{l.list("changes", changes), l.list("left_out", leftOut), slog.Bool("applied", failure == nil)}
	if failure != nil {
		attrs = append(attrs, l.text("reason", failure.Error()))
	}
	return l.write(failure != nil, "apply finished", attrs...)
}

// Edited records an undo, a revert, a merge or a program's own edit: who made it, and what it dropped or changed.
func (l *Log) Edited(message, who string, changes []string) error {
	if l == nil {
		return nil
	}
	return l.write(false, message, l.text("who", who), l.list("changes", changes))
}

// ServerFailed records why a bridged MCP server did not start, or was given up. If the log cannot be written, the next script finds that out.
func (l *Log) ServerFailed(name, reason string) {
	if l != nil {
		_ = l.write(true, "server failed", l.text("server", name), l.text("reason", reason))
	}
}
