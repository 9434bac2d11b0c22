// Package httpserver serves execute_shell and the workspaces' files to many agents over HTTP.
package httpserver

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/leash/leash/internal/workspace"
	"golang.org/x/net/netutil"
)

const (
	maxConnections = 2048
	maxHeaderBytes = 32 << 10
	headerTimeout  = 10 * time.Second
	idleTimeout    = 2 * time.Minute
	// lastWords is how long cancelled scripts get to save and answer.
	lastWords = 10 * time.Second
)

// Config describes a server.
type Config struct {
	Keys []Key
	Pool *workspace.Pool
	// Origins are the web pages, besides those on loopback, that may call it.
	Origins []string
	// Certificate, if set, turns TLS on.
	Certificate *tls.Certificate
	// Drain is how long running calls may take once the server is told to stop.
	Drain time.Duration
}

type server struct {
	Config
	tenants []*tenant
	metrics *measures
	// stopping ends when the server begins to drain.
	stopping context.Context
	requests sync.WaitGroup
}

// Serve answers requests until ctx ends, and then lets the running ones finish.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	s := &server{Config: config, metrics: newMeasures(config.Pool), stopping: ctx}
	for _, key := range config.Keys {
		t, err := newTenant(key, s.metrics)
		if err != nil {
			return err
		}
		defer t.close()
		s.tenants = append(s.tenants, t)
	}
	listener = netutil.LimitListener(listener, maxConnections)
	if config.Certificate != nil {
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{*config.Certificate}})
	}
	web := &http.Server{Handler: s.routes(), ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	s.drain(web)
	return err
}

func (s *server) drain(web *http.Server) {
	defer time.AfterFunc(s.Drain, s.Pool.StopScripts).Stop()
	ctx, cancel := context.WithTimeout(context.Background(), s.Drain+lastWords)
	defer cancel()
	if web.Shutdown(ctx) != nil {
		_ = web.Close() // what is left is clients that do not read
	}
	s.requests.Wait()
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/mcp", s.authenticated(s.serveMCP))
	mux.HandleFunc("GET /files/{path...}", s.authenticated(s.inWorkspace(getFile)))
	mux.HandleFunc("PUT /files/{path...}", s.authenticated(s.inWorkspace(putFile)))
	mux.HandleFunc("DELETE /files/{path...}", s.authenticated(s.inWorkspace(deleteFile)))
	mux.HandleFunc("GET /changes", s.authenticated(s.inWorkspace(getChanges)))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) })
	mux.HandleFunc("GET /metrics", s.metrics.serve)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		defer s.requests.Done()
		paced := pace(w, r)
		defer func() { s.metrics.countRequest(r.Pattern, paced.status) }()
		// Only a client with a key may keep one of the connections.
		w.Header().Set("Connection", "close")
		if s.admitOrigin(paced, r) {
			mux.ServeHTTP(paced, r)
		}
	})
}

// refusal is an error that the client is told of, with its status.
type refusal struct {
	status int
	reason string
}

func (r refusal) Error() string { return r.reason }

// fail answers with an error. Unless it is a refusal, its text may name the host's files, and goes only to the log.
func fail(w http.ResponseWriter, err error) {
	known, isKnown := errors.AsType[refusal](err)
	switch {
	case isKnown:
	case errors.Is(err, workspace.ErrTooMany), errors.Is(err, workspace.ErrCrowded):
		known = refusal{http.StatusTooManyRequests, err.Error()}
	case errors.Is(err, workspace.ErrNoMemory):
		known = refusal{http.StatusServiceUnavailable, err.Error()}
	case errors.Is(err, context.Canceled):
		known = refusal{http.StatusServiceUnavailable, "the request was cancelled"}
	default:
		slog.Error("leash could not serve a request", "error", err)
		known = refusal{http.StatusInternalServerError, "the workspace or the audit log failed; the server's stderr has the details"}
	}
	if known.status == http.StatusTooManyRequests || known.status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "5")
	}
	http.Error(w, known.reason, known.status)
}
