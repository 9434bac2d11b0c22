package policies

import (
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/leash/leash/internal/hostpath"
	"go.yaml.in/yaml/v3"
)

// This file reads the keys of LeaSH, which ran host binaries under bubblewrap.

var keysWithoutEffect = []string{
	"environment.inherit", "sandbox.enabled", "sandbox.backend", "sandbox.rootfs", "sandbox.unshare",
	"sandbox.die_with_parent", "sandbox.persistent_tmp", "sandbox.uid", "sandbox.gid",
}

// systemFolders were bound only so that host binaries could run.
var systemFolders = []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/dev", "/proc", "/sys"}

type readWriteBind struct {
	Source string `yaml:"source" required:"true" doc:"The host folder."`
	Target string `yaml:"target" doc:"Its path in the sandbox; the same as on the host by default."`
}

// otherKey handles a key that is not a field of its section.
func (d *decoder) otherKey(key, value *yaml.Node, at string, section reflect.Type) error {
	name := subkey(at, key.Value)
	switch {
	case name == "extends":
	case slices.Contains(keysWithoutEffect, name):
		d.notice(key, "%s has no effect: commands always run as WebAssembly, apart from the host", name)
	case name == "sandbox.readonly_binds":
		var sources []string
		err := d.value(value, name, reflect.ValueOf(&sources).Elem())
		for _, source := range sources {
			d.bind(key, Mount{source, "", ReadOnly})
		}
		return err
	case name == "sandbox.readwrite_binds":
		var binds []readWriteBind
		err := d.value(value, name, reflect.ValueOf(&binds).Elem())
		for _, b := range binds {
			d.bind(key, Mount{b.Source, b.Target, ReadWrite})
		}
		return err
	default:
		return d.fail(key, at, unknownKey(key.Value, section))
	}
	return nil
}

func (d *decoder) bind(key *yaml.Node, m Mount) {
	m.Source = hostpath.ExpandHome(m.Source)
	if m.Target == "" {
		absolute, _ := filepath.Abs(m.Source) // if it fails, so does Stat below
		m.Target = filepath.ToSlash(absolute[len(filepath.VolumeName(absolute)):])
	}
	m.Target = path.Clean(m.Target)
	isSystem := func(dir string) bool { return strings.HasPrefix(path.Clean(filepath.ToSlash(m.Source))+"/", dir+"/") }
	switch info, err := os.Stat(m.Source); {
	case m.Target == "/" || slices.ContainsFunc(systemFolders, isSystem):
		d.notice(key, "%s is a system folder and is not mounted: the commands are built in", m.Source)
	case err != nil:
		d.notice(key, "%s does not exist and is not mounted", m.Source)
	case !info.IsDir():
		d.notice(key, "%s is not a folder and is not mounted", m.Source)
	default:
		d.binds = append(d.binds, m)
	}
}

// addBinds turns the binds into mounts. A writable one wrote straight to the
// host, so it implies `apply: always` unless the file says otherwise.
func (d *decoder) addBinds(applyGiven bool) {
	p := d.policy
	for _, m := range d.binds {
		p.Mounts = append(slices.DeleteFunc(p.Mounts, func(old Mount) bool { return old.Target == m.Target }), m)
		if m.Mode == ReadWrite && !applyGiven && p.Apply != ApplyNever {
			p.Apply = ApplyAlways
		}
	}
}
