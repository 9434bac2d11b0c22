package policies

import "slices"

// Hidden returns the built-in hidden paths, followed by the policy's own.
func (p *Policy) Hidden() []string {
	return slices.Concat([]string{
		".env", ".env.*", "!.env.example", "!.env.sample", "!.env.template", ".envrc",
		".ssh", ".gnupg", ".aws", ".kube", ".netrc", ".npmrc", ".pypirc", ".git-credentials", ".git/config",
		"id_rsa", "id_ecdsa", "id_ed25519", "*.pem", "*.key", "*.p12",
	}, p.HiddenPaths)
}

// Protected returns the built-in protected paths, followed by the policy's own.
func (p *Policy) Protected() []string {
	return slices.Concat([]string{
		".git", ".husky", ".github/workflows", ".vscode", ".idea", ".claude", ".cursor", ".mcp.json",
	}, p.ProtectedPaths)
}
