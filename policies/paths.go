package policies

import "slices"

// Hidden returns the built-in hidden paths, followed by the policy's own.
func (p *Policy) Hidden() []string {
	return slices.Concat([]string{
		".env", ".env.*", "*.env", ".env~", ".envrc", ".dev.vars", ".dev.vars.*",
		"!.env*.example", "!.env*.sample", "!.env*.template", "!.env*.dist", "!.dev.vars.example",
		"!example.env", "!sample.env", "!template.env", "!*.example.env", "!*.sample.env", "!*.template.env",
		".ssh", ".gnupg", ".aws", ".kube", ".docker/config.json",
		".netrc", ".npmrc", ".pypirc", ".pgpass", ".vault-token", ".git-credentials",
		".cargo/credentials", ".cargo/credentials.toml", "gh/hosts.yml", "GitHub CLI/hosts.yml",
		"*.git/config", "*.git/modules/**/config", "config.worktree",
		"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "!id_*.pub",
		"*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.p8", "*.tfstate", "*.tfstate.backup",
	}, p.HiddenPaths)
}

// Protected returns the built-in protected paths, followed by the policy's own.
func (p *Policy) Protected() []string {
	return slices.Concat([]string{
		".git", ".husky", ".githooks", ".pre-commit-config.yaml", ".pre-commit-config.yml",
		"lefthook.*", ".lefthook.*", "lefthook-local.*", ".lefthook-local.*", ".lefthook", ".lefthook-local",
		"mise.toml", "mise.*.toml", ".mise.toml", ".mise.*.toml", ".mise", "mise/config.toml", "mise/config.*.toml", ".config/mise", "mise-tasks", ".mise-tasks",
		".github/workflows", ".github/actions", ".gitlab-ci.yml", ".circleci", ".devcontainer", ".devcontainer.json",
		".vscode", ".idea", ".zed", ".claude", ".cursor", ".gemini", ".codex", ".mcp.json", "AGENTS.md", "CLAUDE.md",
		"site-packages/*.pth",
	}, p.ProtectedPaths)
}
