package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/leash/leash/engine/internal/gate"
	"github.com/leash/leash/internal/hostpath"
	"github.com/leash/leash/policies"
	"github.com/leash/leash/vfs"
	"github.com/spf13/afero"
)

// Mount puts a host folder, or any filesystem, into a sandbox.
type Mount struct {
	// Source is a folder of the host. Leave it empty to mount FS.
	Source string
	FS     afero.Fs
	// Target is an absolute path in the sandbox, by default /work.
	Target string
	// Mode is by default that of the policy's mount there, or else overlay.
	// It cannot loosen a policy's `ro` or `apply: never`.
	Mode policies.Mode
}

// mounted is a mount whose source is open. Forks of a sandbox share it.
type mounted struct {
	Mount // Source is absolute and free of links
	// remembered is set if only the state file asks for it. It can be reviewed, but neither used nor applied.
	remembered bool
	// missing is set if, moreover, its folder is gone.
	missing bool
	// hostPaths are the folder's names on the host: as it was given, and free of links.
	hostPaths []string
	users     atomic.Int32
}

func openMount(m Mount) (*mounted, error) {
	opened := &mounted{Mount: m}
	opened.users.Store(1)
	if (m.Source == "") == (m.FS == nil) {
		return nil, fmt.Errorf("the mount at %s needs either a host folder or a filesystem", m.Target)
	} else if m.FS != nil {
		return opened, nil
	}
	opened.Source = hostpath.Canonical(m.Source)
	opened.hostPaths = []string{opened.Source}
	if asGiven, err := filepath.Abs(m.Source); err == nil && asGiven != opened.Source {
		opened.hostPaths = append(opened.hostPaths, asGiven)
	}
	host, err := vfs.OpenHostDir(opened.Source)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot mount the folder %s: %w", m.Source, err)
	}
	opened.FS = host
	return opened, nil
}

func (m *mounted) release() error {
	if host, ok := m.FS.(*vfs.HostDir); ok && m.Source != "" && m.users.Add(-1) == 0 {
		return host.Close()
	}
	return nil
}

func within(name, dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") }

func (s *Sandbox) mountAt(target string) *mounted {
	if m := s.mountHolding(target); m != nil && m.Target == target {
		return m
	}
	return nil
}

func (s *Sandbox) mountHolding(name string) *mounted {
	for _, m := range slices.Backward(s.mounts) {
		if within(name, m.Target) {
			return m
		}
	}
	return nil
}

// mountsUnder merges a caller's mounts into a policy's, outermost first.
func mountsUnder(policy *policies.Policy, extra []Mount) (mounts []Mount, notices []string, err error) {
	byTarget := map[string]Mount{}
	for _, m := range extra {
		m.Target = path.Clean(cmp.Or(m.Target, defaultDir))
		if _, repeated := byTarget[m.Target]; repeated {
			return nil, nil, fmt.Errorf("two mounts have the target %s", m.Target)
		}
		m.Mode, err = modeUnder(policy, m)
		if err != nil {
			return nil, nil, fmt.Errorf("mount at %s: %w", m.Target, err)
		}
		byTarget[m.Target] = m
	}
	for _, m := range policy.Mounts {
		if _, replaced := byTarget[m.Target]; replaced {
			continue
		}
		if filepath.Clean(m.Source) == "." && tooBroad(hostpath.Canonical(".")) {
			notices = append(notices, fmt.Sprintf("nothing is mounted at %s, because leash was started in a home or system folder; pass --mount DIR", m.Target))
			continue
		}
		byTarget[m.Target] = Mount{Source: m.Source, Target: m.Target, Mode: m.Mode}
	}
	return slices.SortedFunc(maps.Values(byTarget), byTargetPath), notices, nil
}

func byTargetPath(a, b Mount) int { return strings.Compare(a.Target, b.Target) }

func (s *Sandbox) openMounts(extra []Mount) error {
	mounts, notices, err := mountsUnder(s.engine.policy, extra)
	s.notices = append(s.notices, notices...)
	for _, m := range mounts {
		if err := s.addMount(m); err != nil {
			return err
		}
	}
	return err
}

func (s *Sandbox) addMount(m Mount) error {
	reserved := func(dir string) bool { return within(m.Target, dir) || within(dir, m.Target) }
	if !path.IsAbs(m.Target) || m.Target == "/" || reserved(deviceDir) || slices.ContainsFunc(gate.ProgramFolders, reserved) {
		return fmt.Errorf("cannot mount at %s: the target must be an absolute path apart from /bin, /usr/bin and /dev", m.Target)
	}
	opened, err := openMount(m)
	if err == nil {
		s.mounts = append(s.mounts, opened)
		slices.SortFunc(s.mounts, func(a, b *mounted) int { return strings.Compare(a.Target, b.Target) })
	}
	return err
}

// modeUnder returns the mode that a caller's mount gets under a policy.
func modeUnder(policy *policies.Policy, m Mount) (policies.Mode, error) {
	var around policies.Mount
	for _, p := range policy.Mounts {
		if within(m.Target, p.Target) && len(p.Target) > len(around.Target) {
			around = p
		}
	}
	switch {
	case m.Mode == "" && (around.Target == m.Target || around.Mode == policies.ReadOnly):
		return around.Mode, nil
	case m.Mode == "":
		return policies.Overlay, nil
	}
	switch err := m.Mode.UnmarshalText([]byte(m.Mode)); {
	case err != nil:
		return "", err
	case around.Mode == policies.ReadOnly && m.Mode != policies.ReadOnly:
		return "", fmt.Errorf("mode %s would loosen the policy, whose mounts make %s ro", m.Mode, around.Target)
	case policy.Apply == policies.ApplyNever && m.Mode == policies.ReadWrite:
		return "", errors.New("mode rw would loosen the policy's `apply: never`")
	}
	return m.Mode, nil
}

// mountAll mounts every source under the restrictions that hold now.
func (s *Sandbox) mountAll() error {
	for _, m := range s.mounts {
		err := s.fs.Mount(vfs.Mount{
			Target: m.Target, Source: m.FS, ReadOnly: s.limits.mode(m) == policies.ReadOnly || m.remembered, Missing: m.missing,
			Hidden:    append(slices.Clip(s.limits.Hidden), m.globsFor(slices.Concat(s.engine.ownFiles, s.privateFiles))),
			Protected: s.limits.Protected, HostPaths: m.hostPaths,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// trustedFiles returns the host paths of the policy, and of what it runs.
func (s *Sandbox) trustedFiles() []string {
	policy := s.engine.policy
	trusted := append(slices.Clone(policy.Files), policy.Network.CAFile)
	for _, module := range policy.Modules {
		trusted = append(trusted, module.Path)
	}
	for _, script := range policy.Scripts {
		trusted = append(trusted, script.Path)
	}
	for _, server := range policy.MCPServers {
		// An argument may be the script that the program runs.
		trusted = append(trusted, existingFiles(slices.Concat(server.Command, server.Args))...)
	}
	return trusted
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// globsFor selects those of the host's paths that lie inside the mount, as named and as resolved.
func (m *mounted) globsFor(hostPaths []string) vfs.Globs {
	var globs vfs.Globs
	for _, hostPath := range hostPaths {
		if hostPath == "" || m.Source == "" {
			continue
		}
		asNamed := filepath.Join(hostpath.Canonical(filepath.Dir(hostPath)), filepath.Base(hostPath))
		for _, spelling := range slices.Compact([]string{asNamed, hostpath.Canonical(hostPath)}) {
			if name, inside := m.sandboxPath(spelling); inside && name == m.Target {
				globs = append(globs, "*")
			} else if inside {
				globs = append(globs, globEscaper.Replace(name))
			}
		}
	}
	return globs
}

func (m *mounted) sandboxPath(hostPath string) (string, bool) {
	relative, inside := hostpath.Within(m.Source, hostPath)
	if !inside {
		return "", false
	}
	return path.Join(m.Target, relative), true
}

// PathOf returns where a path of the host lies in the sandbox, if it is inside a mount.
func (s *Sandbox) PathOf(hostPath string) (name string, mounted bool) {
	resolved := hostpath.Canonical(hostPath)
	if base := filepath.Base(hostPath); base != "." && base != ".." {
		resolved = filepath.Join(hostpath.Canonical(filepath.Dir(filepath.Clean(hostPath))), base)
	}
	for _, m := range s.mounts {
		if name, inside := m.sandboxPath(resolved); inside {
			return name, true
		}
	}
	return "", false
}
