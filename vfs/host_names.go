package vfs

import (
	"cmp"
	"slices"
	"strings"
)

// An agent's host tells it where the project lies on the host, and links in a project may say so too.
// Such a name leads to the mount, but is no entry of any folder. The resolver turns it into the
// mount's target and goes on from there, so every rule of the mount holds as for the usual name.

// hostName is one way to spell the path of a mount's source.
type hostName struct {
	parts []string
	// windows makes case not matter, and a backslash a separator.
	windows bool
}

// driveFolders are where Git Bash, WSL and Cygwin put a drive's letter.
var driveFolders = [][]string{nil, {"mnt"}, {"cygdrive"}}

// spellingsOf returns the names that a path of the host goes by.
func spellingsOf(hostPath string) []hostName {
	if rest, onDrive := strings.CutPrefix(hostPath, "/mnt/"); onDrive && strings.IndexByte(rest, '/') == 1 {
		hostPath = rest[:1] + ":" + rest[1:] // under WSL, the agent's host may run on Windows
	}
	if !IsWindowsPath(hostPath) {
		return []hostName{{parts: strings.FieldsFunc(hostPath, isSlash)}}
	}
	parts := strings.FieldsFunc(strings.TrimPrefix(hostPath, longPathPrefix), isEitherSlash)
	names := []hostName{{parts, true}}
	if len(parts) > 0 && startsWithDrive(parts[0]) {
		for _, folder := range driveFolders {
			names = append(names, hostName{slices.Concat(folder, []string{parts[0][:1]}, parts[1:]), true})
		}
	}
	return names
}

const longPathPrefix = `\\?\`

func isEitherSlash(r rune) bool { return r == '/' || r == '\\' }

func startsWithDrive(name string) bool {
	if len(name) < len("C:") || name[1] != ':' {
		return false
	}
	letter := name[0] | ('a' - 'A')
	return letter >= 'a' && letter <= 'z' && (len(name) == len("C:") || isEitherSlash(rune(name[2])))
}

// IsWindowsPath reports whether a name is absolute on Windows, as C:\src and \\server\share are.
func IsWindowsPath(name string) bool { return startsWithDrive(name) || strings.HasPrefix(name, `\\`) }

// cutFrom returns what follows the host's name in a path, if the path starts with it.
func (h hostName) cutFrom(name string) (rest string, found bool) {
	if h.windows {
		name = strings.ReplaceAll(strings.TrimPrefix(name, longPathPrefix), `\`, "/")
	}
	for _, wanted := range h.parts {
		part := "."
		for part == "." {
			name = strings.TrimLeft(name, "/")
			part, _, _ = strings.Cut(name, "/")
			name = name[len(part):]
		}
		same := part == wanted || (h.windows && strings.EqualFold(part, wanted))
		if !same {
			return "", false
		}
	}
	return name, true
}

// viaHostName respells a path that has led nowhere, if it starts with a host's name for a mount, or else returns "".
// dir is as far as it got, and rest what was left. So whatever really is in the sandbox comes first.
func (f *FS) viaHostName(dir *node, rest string) (respelt string) {
	if dir == nil || dir.dir == nil {
		return ""
	}
	name := rest // it was taken for a relative name
	if !IsWindowsPath(rest) {
		// In a writable mount, `rm -r app` must not remove the whole project because the host keeps it in /work/app.
		if m := dir.dir.mount; m != nil && (!m.ReadOnly || len(m.HostPaths) > 0) {
			return ""
		}
		name = dir.dir.join(rest)
	}
	var best *mount
	longest := 0
	for _, m := range f.mounts {
		for _, spelling := range m.hostNames {
			tail, found := spelling.cutFrom(name)
			// A name that has been walked in full is a folder of the sandbox's own, such as /tmp.
			if !found || len(tail) >= len(rest) {
				continue
			}
			if len(spelling.parts) > longest || (len(spelling.parts) == longest && best != nil && best.ReadOnly) {
				best, longest, respelt = m, len(spelling.parts), m.Target+tail
			}
		}
	}
	return respelt
}

// Respell returns the usual name for an absolute one that leads to a mount by one of its HostPaths, and any other as it is.
func (f *FS) Respell(name string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	dir := f.root
	for rest := strings.TrimLeft(name, "/"); rest != ""; {
		part, below, _ := strings.Cut(rest, "/")
		at, _ := f.step(dir, part) // whatever the reason, the name has then led nowhere
		if at.node == nil {
			return cmp.Or(f.viaHostName(dir, rest), name)
		}
		dir, rest = at.node, strings.TrimLeft(below, "/")
	}
	return name
}

// FirstOutside returns a path outside every mount and the given folders that was written after a version, or "".
// It prefers what is in a folder to the folder.
func (f *FS) FirstOutside(since Version, except ...string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.version <= since {
		return ""
	}
	var written []string
	walkCached(f.root, func(at place) bool {
		if at.mount() != nil || slices.Contains(except, at.path()) {
			return false
		}
		leadsToException := slices.ContainsFunc(except, func(dir string) bool { return within(dir, at.path()) })
		if at.node.version > since && !leadsToException {
			written = append(written, at.path())
		}
		return true
	})
	slices.Sort(written)
	first := ""
	for _, name := range written {
		if first == "" || within(name, first) {
			first = name
		}
	}
	return first
}
