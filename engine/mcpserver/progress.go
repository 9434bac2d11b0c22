package mcpserver

import (
	"context"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	progressInterval = 2 * time.Second
	methodProgress   = "notifications/progress"
)

// reportProgress tells a client that asked for it that the call is alive, which keeps many from giving up. stop ends that.
func (t *Tool) reportProgress(ctx context.Context, request mcp.CallToolRequest) (stop func()) {
	if request.Params.Meta == nil || request.Params.Meta.ProgressToken == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var reporting sync.WaitGroup
	reporting.Go(func() {
		for waited := progressInterval; ; waited += progressInterval {
			select {
			case <-ctx.Done():
				return
			case <-time.After(progressInterval):
			}
			message := "The script is running."
			if t.isAsking() {
				message = "Waiting for a person's approval."
			}
			notify(ctx, methodProgress, map[string]any{
				"progressToken": request.Params.Meta.ProgressToken, "progress": waited.Seconds(), "message": message,
			})
		}
	})
	return func() {
		cancel()
		reporting.Wait()
	}
}

// notifier is a session that sends a notification itself, in order with its responses.
type notifier interface{ notify(mcp.JSONRPCNotification) }

func notify(ctx context.Context, method string, params map[string]any) {
	if direct, ok := server.ClientSessionFromContext(ctx).(notifier); ok {
		direct.notify(mcp.JSONRPCNotification{
			JSONRPC:      mcp.JSONRPC_VERSION,
			Notification: mcp.Notification{Method: method, Params: mcp.NotificationParams{AdditionalFields: params}},
		})
	} else if mcpServer := server.ServerFromContext(ctx); mcpServer != nil {
		_ = mcpServer.SendNotificationToClient(ctx, method, params) // the call goes on without it
	}
}
