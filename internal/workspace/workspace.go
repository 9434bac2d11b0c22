// Package workspace keeps many named sandboxes in one folder, and only those in use in memory.
// Several processes may share the folder.
package workspace

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/engine/mcpserver"
	"github.com/leash/leash/policies"
)

// Root is the folder of a sandbox that is the workspace's own, unless something else is mounted there.
const Root = "/work"

// Owner is whose workspaces are, and how their sandboxes are made.
type Owner struct {
	Name   string
	Engine *engine.Engine
	Policy *policies.Policy
	// Sandbox gives the mounts and variables that all of them have.
	Sandbox engine.SandboxConfig
}

// ID names a workspace among those of its owner.
type ID struct {
	Name string
	// Temporary is set for one that belongs to an MCP session.
	Temporary bool
}

// Workspace is a sandbox that is in memory. Its fields are set once [Pool.Acquire] has returned it.
type Workspace struct {
	Sandbox *engine.Sandbox
	Tool    *mcpserver.Tool
	// Reloaded is set if an earlier shell has worked here, whose variables are gone. Clear it once the agent knows.
	Reloaded atomic.Bool

	dir     string
	loading sync.Once
	loadErr error
	memory  share

	// The pool's lock guards these.
	users              int
	lastUsed, lastMark time.Time
	doomed             bool
}

// configWith returns a sandbox's configuration, in which own is at [Root] unless the policy or the flags mount something there.
func (o *Owner) configWith(own engine.Mount) (config engine.SandboxConfig, usesOwn bool) {
	config = o.Sandbox
	byPolicy := slices.ContainsFunc(o.Policy.Mounts, func(m policies.Mount) bool { return m.Target == Root })
	byFlag := slices.ContainsFunc(config.Mounts, func(m engine.Mount) bool { return m.Target == Root || m.Target == "" })
	if byPolicy || byFlag {
		return config, false
	}
	own.Target = Root
	config.Mounts = append(slices.Clip(config.Mounts), own)
	return config, true
}

// Sample returns a sandbox like the owner's workspaces, in which nothing is kept.
func (o *Owner) Sample() (*engine.Sandbox, error) {
	config, _ := o.configWith(engine.Mount{FS: emptyFolder})
	return o.Engine.NewSandbox(config)
}

func (w *Workspace) load(life context.Context, owner *Owner, id ID) (err error) {
	files := filepath.Join(w.dir, filesFolder)
	config, usesOwn := owner.configWith(engine.Mount{Source: files})
	if usesOwn {
		if err := os.MkdirAll(files, 0o755); err != nil {
			return err
		}
	}
	name := id.Name
	if id.Temporary {
		name = "session:" + filepath.Ext(w.dir)[1:] // the session's own id would let a reader of the log join it
	}
	config.StateFile, config.Who = filepath.Join(w.dir, stateFile), "http:"+owner.Name
	config.AuditFields = map[string]string{"key": owner.Name, "workspace": name}
	config.OwnRateLimits, config.ReserveMemory = true, w.memory.reserve
	w.Sandbox, err = owner.Engine.NewSandbox(config)
	if err != nil {
		return err
	}
	w.Tool, err = mcpserver.NewTool(life, w.Sandbox)
	return err
}

// unload saves what is unsaved, and frees the rest.
func (w *Workspace) unload() {
	if w.Tool != nil {
		w.Tool.Close()
	}
	var err error
	if w.Sandbox != nil {
		err = w.Sandbox.Close()
	}
	if w.doomed {
		err = errors.Join(err, removeFolder(w.dir))
	}
	if err != nil {
		slog.Error("leash could not close a workspace", "folder", w.dir, "error", err)
	}
}
