package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/policies"
	"github.com/spf13/cobra"
)

func printLines(lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	_, err := fmt.Println(strings.Join(lines, "\n"))
	return err
}

func commandsCommand(o *options) *cobra.Command {
	return &cobra.Command{Use: "commands", Short: "List the commands that the policy allows", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			policy, err := o.loadPolicy()
			if err != nil {
				return err
			}
			e, err := engine.New(engine.Config{Policy: policy, OnCompile: announceCompiling})
			if err != nil {
				return err
			}
			return errors.Join(printLines(e.Commands()), e.Close())
		}}
}

func policyCommand(o *options) *cobra.Command {
	withPolicy := func(use, summary string, run func(*policies.Policy) error) *cobra.Command {
		return &cobra.Command{Use: use + " [NAME|FILE]", Short: summary, Args: cobra.MaximumNArgs(1), RunE: func(_ *cobra.Command, args []string) error {
			o.policy = append(args, o.policy)[0]
			policy, err := o.loadPolicy()
			if err != nil {
				return err
			}
			return run(policy)
		}}
	}
	var connect bool
	check := withPolicy("check", "Check the policy, its modules, scripts and mounts", func(policy *policies.Policy) error { return o.checkPolicy(policy, connect) })
	check.Flags().BoolVar(&connect, "connect", false, "also start or call each of its MCP servers, and fail if one has a problem")
	return group("policy", "List, show and check policies",
		&cobra.Command{Use: "list", Short: "List the shipped policies", Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return printLines(policies.Names()) }},
		withPolicy("show", "Print the policy with its bases merged in", showPolicy),
		check,
		&cobra.Command{Use: "schema", Short: "Print the JSON Schema of policy files", Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error {
				_, err := os.Stdout.Write(policies.Schema())
				return err
			}},
	)
}

func showPolicy(policy *policies.Policy) error {
	text, err := policy.YAML()
	if err == nil {
		_, err = os.Stdout.Write(text)
	}
	return err
}

func (o *options) checkPolicy(policy *policies.Policy, connect bool) (err error) {
	// Checking a policy that someone else wrote must not run their programs unasked.
	if !connect {
		policy.MCPServers = nil
	}
	e, err := engine.New(engine.Config{Policy: policy, OnCompile: announceCompiling})
	if err != nil {
		return err
	}
	defer closeAfter(&err, e.Close)
	config, err := o.sandboxConfig(usage{})
	if err != nil {
		return err
	}
	config.StateFile = ""
	sandbox, err := e.NewSandbox(config)
	if err != nil {
		return err
	}
	var lines []string
	for _, notice := range slices.Concat(e.Notices(), sandbox.Notices()) {
		lines = append(lines, "notice: "+notice)
	}
	defer closeAfter(&err, sandbox.Close)
	var failed []string
	for _, server := range policy.MCPServers {
		isAbout := func(notice string) bool { return strings.HasPrefix(notice, "mcp_servers: "+server.Name+": ") }
		if slices.ContainsFunc(e.Notices(), isAbout) {
			failed = append(failed, server.Name)
		} else {
			lines = append(lines, fmt.Sprintf("mcp_servers: %s: connected", server.Name))
		}
	}
	if len(failed) > 0 {
		return errors.Join(printLines(lines), errors.New("these MCP servers have problems: "+strings.Join(failed, ", ")))
	}
	return printLines(append(lines, policy.Name+": ok"))
}
