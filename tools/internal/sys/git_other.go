//go:build !wasip1

package sys

// Outside the sandbox nothing is hidden, and git reads a repository's config for itself.

func hostHidden(string) bool               { return false }
func hostGitConfig(string) (string, Errno) { return "", ENOENT }
