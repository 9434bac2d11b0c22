package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/hostpath"
	"github.com/leash/leash/internal/httpserver"
	"github.com/leash/leash/internal/workspace"
	"github.com/leash/leash/policies"
	"github.com/spf13/cobra"
)

// httpFlags are those of `leash mcp http`.
type httpFlags struct {
	listen, dir, certificate, certificateKey string
	origins                                  []string
	idle, expire, drain                      policies.Duration
	maxWorkspaces                            int
	maxMemory                                policies.Size
}

func httpCommand(o *options) *cobra.Command {
	var f httpFlags
	cmd := &cobra.Command{
		Use: "http --workspaces DIR [--listen ADDR]", Short: "Serve the execute_shell tool to many agents over HTTP", Args: cobra.NoArgs,
		Long: "Serve the execute_shell tool at /mcp, and the workspaces' files at /files and /changes.\n" +
			"Each " + keyPrefix + "NAME in the environment is a bearer key, and " + keyPrefix + "NAME" + policySuffix + " may give it a policy of its own.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := interruptible(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return o.serveHTTP(ctx, f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8080", "listen on this `ADDR`; with no host, on loopback")
	flags.StringVar(&f.dir, "workspaces", "", "keep the workspaces in this `DIR`")
	flags.StringVar(&f.certificate, "tls-cert", "", "serve HTTPS with the certificate in this PEM `FILE`")
	flags.StringVar(&f.certificateKey, "tls-key", "", "the certificate's private key, in this PEM `FILE`")
	flags.StringArrayVar(&f.origins, "allow-origin", nil, "let web pages of this `ORIGIN` call the server")
	flags.TextVar(&f.idle, "idle", policies.Duration(10*time.Minute), "take a workspace out of memory when it is unused for this `DURATION`")
	flags.TextVar(&f.expire, "expire", policies.Duration(30*24*time.Hour), "delete a workspace when it is unused for this `DURATION`")
	flags.TextVar(&f.drain, "drain", policies.Duration(30*time.Second), "at SIGTERM, give running calls this `DURATION`")
	flags.IntVar(&f.maxWorkspaces, "max-workspaces", 10_000, "keep at most `N` workspaces")
	flags.TextVar(&f.maxMemory, "max-memory", policies.Size(4<<30), "let all running scripts together have this `SIZE`")
	return cmd
}

func (o *options) checkHTTP(f httpFlags) error {
	const leastMemory = 4 * workspace.Floor
	switch {
	case f.dir == "":
		return errors.New("--workspaces DIR is needed, to keep the workspaces in")
	case o.state != "" || o.name != "":
		return errors.New("--state and --name do not apply here: each workspace has a state file of its own")
	case (f.certificate == "") != (f.certificateKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case f.maxWorkspaces < 1:
		return errors.New("--max-workspaces has to be at least 1")
	case f.maxMemory < leastMemory:
		return fmt.Errorf("--max-memory has to be at least %v", policies.Size(leastMemory))
	}
	return nil
}

func (o *options) serveHTTP(ctx context.Context, f httpFlags) (err error) {
	keys, err := apiKeys(os.Environ())
	err = errors.Join(err, o.checkHTTP(f))
	if err != nil {
		return err
	}
	f.dir = hostpath.Canonical(f.dir)
	config := httpserver.Config{Origins: f.origins, Drain: time.Duration(f.drain)}
	if f.certificate != "" {
		pair, err := tls.LoadX509KeyPair(f.certificate, f.certificateKey)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		config.Certificate = &pair
	}
	log, closeLog, err := o.openAudit(usage{defaultAudit: true})
	if err != nil {
		return err
	}
	defer closeAfter(&err, closeLog)
	owners := &ownerSet{options: o, log: log, hidden: []string{f.dir, f.certificateKey}, byPolicy: map[string]workspace.Owner{}}
	defer closeAfter(&err, owners.close)
	config.Keys, err = owners.forKeys(keys)
	if err != nil {
		return err
	}
	config.Pool, err = workspace.Open(workspace.Config{
		Dir: f.dir, Idle: time.Duration(f.idle), Expire: time.Duration(f.expire), MaxWorkspaces: f.maxWorkspaces, MaxMemory: int64(f.maxMemory),
	})
	if err != nil {
		return fmt.Errorf("--workspaces: %w", err)
	}
	defer config.Pool.Close()
	listener, err := listen(f.listen, config.Certificate != nil)
	if err != nil {
		return err
	}
	limitGarbage(int64(f.maxMemory) + httpServerMemory)
	return httpserver.Serve(ctx, listener, config)
}

func listen(address string, secure bool) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	if address[0] == ':' {
		address = "127.0.0.1" + address
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	scheme := "http"
	if secure {
		scheme = "https"
	} else if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		warn("without --tls-cert, keys and files cross the network in the clear")
	}
	warn(fmt.Sprintf("listening on %s://%s/mcp", scheme, listener.Addr()))
	return listener, nil
}

// ownerSet makes one engine for each policy that a key uses.
type ownerSet struct {
	*options
	log      io.Writer
	hidden   []string
	byPolicy map[string]workspace.Owner
}

func (s *ownerSet) forKeys(keys []apiKey) (bound []httpserver.Key, err error) {
	// A script must not see, and so cannot edit, the policy of another key.
	for _, key := range keys {
		if key.policy != "" && !isShipped(key.policy) {
			s.hidden = append(s.hidden, key.policy)
		}
	}
	for _, key := range keys {
		owner, err := s.under(cmp.Or(key.policy, s.policyName()))
		if err != nil {
			return nil, fmt.Errorf("key %s: %w", key.name, err)
		}
		owner.Name = key.name
		bound = append(bound, httpserver.Key{Secret: key.secret, Owner: &owner})
	}
	return bound, nil
}

func isShipped(policy string) bool { return slices.Contains(policies.Names(), policy) }

func (s *ownerSet) under(policyName string) (owner workspace.Owner, err error) {
	if known, made := s.byPolicy[policyName]; made {
		return known, nil
	}
	withPolicy := *s.options
	withPolicy.policy = policyName
	owner.Policy, err = withPolicy.loadPolicy()
	if err != nil {
		return owner, err
	}
	owner.Sandbox, err = s.sandboxConfig(usage{})
	if err != nil {
		return owner, err
	}
	owner.Engine, err = engine.New(engine.Config{Policy: owner.Policy, AuditLog: s.log, AddOns: engine.InstalledAddOns(), Hidden: s.hidden})
	if err != nil {
		return owner, err
	}
	owner.Engine.Precompile()
	warn(strings.Join(owner.Engine.Notices(), "\n"))
	for _, m := range owner.Policy.Mounts {
		warn(fmt.Sprintf("the policy %s mounts %s at %s in each of its workspaces", policyName, absolute(m.Source), m.Target))
	}
	s.byPolicy[policyName] = owner
	return owner, nil
}

func (s *ownerSet) close() (err error) {
	for _, owner := range s.byPolicy {
		err = errors.Join(err, owner.Engine.Close())
	}
	return err
}
