package audit

import (
	"log/slog"
	"time"
)

// Request is an HTTP request of a command. Its headers and body are not recorded.
type Request struct{ Command, Method, URL string }

// RequestEnd is what became of one.
type RequestEnd struct {
	Status         int // the response's, or 0
	Sent, Received int64
	Duration       time.Duration
	Blocked        bool
	Reason         string // why it was blocked or failed
}

func (l *Log) request(r Request) []slog.Attr {
	cut := func(key, value string) slog.Attr {
		value = l.secrets.Value(value)
		return slog.String(key, value[:min(len(value), maxListBytes)])
	}
	return []slog.Attr{cut("command", r.Command), cut("method", r.Method), cut("url", r.URL)}
}

// RequestStarted records a request before any of it is sent.
func (l *Log) RequestStarted(r Request) error {
	if l == nil {
		return nil
	}
	return l.write(false, "request started", l.request(r)...)
}

// RequestEnded records a request that was answered, failed or was refused.
func (l *Log) RequestEnded(r Request, end RequestEnd) error {
	if l == nil {
		return nil
	}
	attrs := append(l.request(r), slog.Int("status", end.Status), slog.Int64("sent", end.Sent), slog.Int64("received", end.Received),
		slog.Duration("duration", end.Duration), slog.Bool("blocked", end.Blocked))
	if end.Reason != "" {
		attrs = append(attrs, l.text("reason", end.Reason))
	}
	if end.Blocked {
		return l.write(true, "request blocked", attrs...)
	}
	return l.write(false, "request finished", attrs...)
}
