package sys

// Hidden reports whether the policy hides an absolute path that is free of links, or a relative one from the top of any mount.
// Only git's module may call it.
func Hidden(name string) bool { return hostHidden(name) }

// HostGitConfig returns the harmless settings of a repository folder of the host, whose config is hidden.
// It fails with ENOENT for any other folder. Only git's module may call it.
func HostGitConfig(dir string) (string, error) {
	text, e := hostGitConfig(dir)
	return text, e.orNil()
}
