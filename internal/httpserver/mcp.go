package httpserver

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpgo "github.com/mark3labs/mcp-go/server"
	"github.com/leash/leash/engine/mcpserver"
	"github.com/leash/leash/internal/version"
	"github.com/leash/leash/internal/workspace"
)

const reloadNote = "\n\n## NOTE\nThis call began a new shell, as after a pause or a restart of the server. " +
	"Files were kept, but the directory, variables, functions and /tmp were reset."

// tenant is one key's MCP server.
type tenant struct {
	owner     *workspace.Owner
	secretSum [sha256.Size]byte
	sessions  sessions
	maxBody   int64
	metrics   *measures
	// unnamed offers only the revisions that have sessions, since nothing else would tie its calls together.
	named, unnamed *mcpgo.StreamableHTTPServer
}

func newTenant(key Key, metrics *measures) (_ *tenant, err error) {
	t := &tenant{owner: key.Owner, secretSum: sha256.Sum256([]byte(key.Secret)), metrics: metrics}
	t.sessions.secret = []byte(key.Secret)
	// JSON's escapes can double a script. One that is merely too long gets the gate's own answer.
	const restOfMessage = 1 << 20
	t.maxBody = 2*int64(key.Owner.Policy.Execution.MaxScriptBytes) + restOfMessage
	sample, err := key.Owner.Sample()
	if err != nil {
		return nil, fmt.Errorf("key %s: %w", key.Owner.Name, err)
	}
	defer func() { err = errors.Join(err, sample.Close()) }()
	tool, err := mcpserver.NewTool(context.Background(), sample)
	if err != nil {
		return nil, err
	}
	defer tool.Close()
	t.named, t.unnamed = t.transport(tool), t.transport(tool, mcp.LegacyProtocolVersions()...)
	return t, nil
}

func (t *tenant) transport(sample *mcpserver.Tool, revisions ...string) *mcpgo.StreamableHTTPServer {
	hooks := &mcpgo.Hooks{}
	hooks.AddOnRegisterSession(func(context.Context, mcpgo.ClientSession) { t.sessions.remembered.Add(1) })
	hooks.AddOnUnregisterSession(func(context.Context, mcpgo.ClientSession) { t.sessions.remembered.Add(-1) })
	core := mcpgo.NewMCPServer("leash", version.String(),
		mcpgo.WithInstructions(sample.Instructions()), mcpgo.WithToolCapabilities(false), mcpgo.WithRecovery(), mcpgo.WithHooks(hooks))
	core.AddTool(sample.Definition(), t.call)
	return mcpgo.NewStreamableHTTPServer(core,
		mcpgo.WithStreamableHTTPProtocolVersions(revisions...),
		mcpgo.WithSessionIdManager(&t.sessions), mcpgo.WithSessionIdleTTL(sessionMemory),
		mcpgo.WithMaxRequestBodyBytes(t.maxBody),
		// Questions and progress go with the call that they are about, so no stream has to stay open.
		mcpgo.WithDisableStreaming(true),
		// A proxy passes on any Host. A page that rebinds a name has neither a key nor an allowed Origin.
		mcpgo.WithDisableLocalhostProtection(true),
		// It would log session ids, and each client that has gone away.
		mcpgo.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)),
	)
}

func (t *tenant) close() {
	// Without a listener of their own they cannot fail.
	_, _ = t.named.Shutdown(context.Background()), t.unnamed.Shutdown(context.Background())
}

type workspaceKey struct{}

func (t *tenant) call(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	space, chosen := ctx.Value(workspaceKey{}).(*workspace.Workspace)
	if !chosen {
		return nil, errors.New("the request chose no workspace")
	}
	started := time.Now()
	result, err := space.Tool.Handle(ctx, request)
	t.metrics.countCall(started, result.IsError)
	owesNote := len(result.Content) == 1 && space.Reloaded.Swap(false)
	if owesNote {
		result.Content[0] = mcp.NewTextContent(mcp.GetTextFromContent(result.Content[0]) + reloadNote)
	}
	return result, err
}

func (s *server) serveMCP(w http.ResponseWriter, r *http.Request, t *tenant) error {
	name, err := workspaceName(r)
	if err != nil {
		return err
	}
	transport := t.named
	if name == "" {
		transport = t.unnamed
	}
	method, err := t.methodOf(w, r)
	switch {
	case err != nil:
		return err
	case r.Method == http.MethodDelete:
		err = s.endSession(r, t)
	case method == mcp.MethodInitialize && t.sessions.remembered.Load() >= maxSessions:
		err = refusal{http.StatusTooManyRequests, "this key has too many sessions; end those that are finished with DELETE"}
	case method == mcp.MethodNotificationCancelled && mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion)):
		// Without sessions an id may be any client's. Closing its own request is what cancels a call.
		w.WriteHeader(http.StatusAccepted)
		return nil
	case method == mcp.MethodSubscriptionsListen:
		// It would last as long as the connection, and hold up a drain.
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(s.stopping, cancel)()
		r = r.WithContext(ctx)
	case method == mcp.MethodToolsCall:
		return s.inWorkspace(func(w http.ResponseWriter, r *http.Request, space *workspace.Workspace) error {
			transport.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), workspaceKey{}, space)))
			return nil
		})(w, r, t)
	}
	if err == nil {
		transport.ServeHTTP(w, r)
	}
	return err
}

// methodOf looks into a message, and leaves it to be read again.
func (t *tenant) methodOf(w http.ResponseWriter, r *http.Request) (mcp.MCPMethod, error) {
	if r.Method != http.MethodPost {
		return "", nil
	}
	tooLong := refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the message is longer than %d bytes (twice execution.max_script_bytes, and 1 MiB)", t.maxBody)}
	if r.ContentLength > t.maxBody {
		return "", tooLong
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, t.maxBody))
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return "", tooLong
	case err != nil:
		return "", err
	case bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")):
		return "", refusal{http.StatusBadRequest, "batches are not served over HTTP; send one message in each request"}
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	var message struct{ Method mcp.MCPMethod }
	_ = json.Unmarshal(body, &message) // the transport reports what is no JSON
	return message.Method, nil
}

func (s *server) endSession(r *http.Request, t *tenant) error {
	id := r.Header.Get(mcpgo.HeaderKeySessionID)
	if !t.sessions.isOpen(id) {
		return errNoSession
	}
	t.sessions.close(id)
	s.Pool.Remove(t.owner, workspace.ID{Name: id, Temporary: true})
	return nil
}
