package gitstore

import "strings"

// ValidRef reports whether git allows a name for a ref.
func ValidRef(name string) bool {
	isBad := func(r rune) bool { return r <= ' ' || r == 0x7f || strings.ContainsRune(`~^:?*[\`, r) }
	if name == "@" || strings.ContainsFunc(name, isBad) {
		return false
	}
	if strings.Contains(name, "..") || strings.Contains(name, "@{") || strings.HasSuffix(name, ".") {
		return false
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] == '.' || strings.HasSuffix(part, ".lock") {
			return false
		}
	}
	return true
}

// ValidBranch reports whether git allows a name for a new branch.
func ValidBranch(name string) bool {
	return name != "HEAD" && !strings.HasPrefix(name, "-") && ValidRef(name)
}
