package httpserver

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	mcpgo "github.com/mark3labs/mcp-go/server"
	"github.com/leash/leash/internal/workspace"
)

// Key is a bearer token, and whose it is.
type Key struct {
	Secret string
	Owner  *workspace.Owner
}

// tenantOf compares with every key, and by hash, so that its time tells nothing of any.
func (s *server) tenantOf(r *http.Request) (found *tenant) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	sum := sha256.Sum256([]byte(strings.TrimSpace(token)))
	for _, t := range s.tenants {
		if subtle.ConstantTimeCompare(sum[:], t.secretSum[:]) == 1 && strings.EqualFold(scheme, "Bearer") {
			found = t
		}
	}
	return found
}

type handler func(w http.ResponseWriter, r *http.Request, t *tenant) error

func (s *server) authenticated(serve handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		t := s.tenantOf(r)
		if t == nil {
			w.Header().Set("WWW-Authenticate", `Bearer realm="leash"`)
			fail(w, refusal{http.StatusUnauthorized, "send a valid key as `Authorization: Bearer KEY`"})
			return
		}
		w.Header().Del("Connection")
		if err := serve(w, r, t); err != nil {
			fail(w, err)
		}
	}
}

// admitOrigin refuses web pages that are not allowed, and answers the preflights of those that are. It reports whether the request is still to be served.
func (s *server) admitOrigin(w http.ResponseWriter, r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" {
		return true
	}
	listed := slices.ContainsFunc(s.Origins, func(allowed string) bool { return strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin) })
	if !listed && !isLoopback(origin) {
		fail(w, refusal{http.StatusForbidden, "this Origin is not allowed (--allow-origin)"})
		return false
	}
	h := w.Header()
	h.Set("Vary", "Origin")
	h.Set("Access-Control-Allow-Origin", origin)
	h.Set("Access-Control-Expose-Headers", mcpgo.HeaderKeySessionID)
	if r.Method != http.MethodOptions {
		return true
	}
	h.Set("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE")
	h.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	w.WriteHeader(http.StatusNoContent)
	return false
}

func isLoopback(origin string) bool {
	page, err := url.Parse(origin)
	if err != nil {
		return false
	}
	address, _ := netip.ParseAddr(page.Hostname())
	return page.Hostname() == "localhost" || address.IsLoopback()
}

// workspaceName returns the name that a request gives, or "".
func workspaceName(r *http.Request) (string, error) {
	names := slices.Compact(slices.Concat(r.Header.Values("X-Workspace"), r.URL.Query()["workspace"]))
	if len(names) == 0 {
		return "", nil
	}
	if len(names) > 1 {
		return "", refusal{http.StatusBadRequest, "X-Workspace and ?workspace= name more than one workspace"}
	}
	if err := workspace.CheckName(names[0]); err != nil {
		return "", refusal{http.StatusBadRequest, err.Error()}
	}
	return names[0], nil
}

// workspaceOf chooses by name, or else by the MCP session.
func (t *tenant) workspaceOf(r *http.Request) (workspace.ID, error) {
	name, err := workspaceName(r)
	session := r.Header.Get(mcpgo.HeaderKeySessionID)
	switch {
	case err != nil || name != "":
	case session == "":
		err = refusal{http.StatusBadRequest, "name a workspace with X-Workspace or ?workspace=, or send an Mcp-Session-Id"}
	case !t.sessions.isOpen(session):
		err = errNoSession
	}
	return workspace.ID{Name: cmp.Or(name, session), Temporary: name == ""}, err
}

func (s *server) inWorkspace(serve func(http.ResponseWriter, *http.Request, *workspace.Workspace) error) handler {
	return func(w http.ResponseWriter, r *http.Request, t *tenant) error {
		id, err := t.workspaceOf(r)
		if err != nil {
			return err
		}
		space, err := s.Pool.Acquire(t.owner, id)
		if err != nil {
			return err
		}
		defer s.Pool.Release(space)
		return serve(w, r, space)
	}
}
