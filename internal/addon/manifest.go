package addon

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

// The format that this leash reads, and the names that it fixes in the zip.
const (
	Format       = 1
	ManifestFile = "manifest.json"
	LibraryFile  = "library.zip"
)

// Manifest says what an add-on holds.
type Manifest struct {
	Format  int    `json:"format"`
	Name    string `json:"name"`
	Version string `json:"version"`
	// Description is one line for the agent.
	Description string      `json:"description"`
	Modules     []Module    `json:"modules"`
	Library     *Library    `json:"library,omitempty"`
	Components  []Component `json:"components,omitempty"`
}

// Module is a WASI module in the zip.
type Module struct {
	File         string    `json:"file"`
	SHA256       string    `json:"sha256"`
	Capabilities []string  `json:"capabilities,omitempty"`
	Commands     []Command `json:"commands"`
}

// Command is a name by which a module runs.
type Command struct {
	Name string `json:"name"`
	// Args, if set, take the place of the name among the arguments, as a #! line's words do.
	Args []string `json:"args,omitempty"`
}

// Library describes [LibraryFile], a zip whose names are paths from the sandbox's root.
type Library struct {
	SHA256 string `json:"sha256"`
	// Mounts are the folders of it that a sandbox shows.
	Mounts []string `json:"mounts"`
}

// Component is a piece of software that went into the add-on.
type Component struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Licence is a file in the zip.
	Licence string `json:"licence"`
}

var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9_.+-]{0,63}$`)

// Commands returns the names of all of the add-on's commands.
func (m Manifest) Commands() []string {
	var names []string
	for _, module := range m.Modules {
		for _, command := range module.Commands {
			names = append(names, command.Name)
		}
	}
	return names
}

func (m Manifest) validate() error {
	if m.Format != Format {
		return fmt.Errorf("it has format %d, and this leash reads format %d", m.Format, Format)
	}
	if len(m.Commands()) == 0 {
		return errors.New("it has no commands")
	}
	for _, name := range append(m.Commands(), m.Name) {
		if !validName.MatchString(name) {
			return fmt.Errorf("%q is not a name: use small letters, digits, underscores, hyphens and periods", name)
		}
	}
	for _, module := range m.Modules {
		if !IsSHA256(module.SHA256) {
			return fmt.Errorf("the sha256 of %q is not 64 hexadecimal digits", module.File)
		}
	}
	if m.Library == nil {
		return nil
	}
	for _, target := range m.Library.Mounts {
		allowed := strings.HasPrefix(target, "/usr/lib/") || strings.HasPrefix(target, "/usr/share/")
		if !allowed || !fs.ValidPath(target[1:]) {
			return fmt.Errorf("it mounts %q, which is not a folder in /usr/lib or /usr/share", target)
		}
	}
	return nil
}

// IsSHA256 reports whether text is a hash in hexadecimal.
func IsSHA256(text string) bool {
	const hashSize = 32
	sum, err := hex.DecodeString(text)
	return err == nil && len(sum) == hashSize
}
