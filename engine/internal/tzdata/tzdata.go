// Package tzdata gives the shell the time zones that the built-in commands have.
//
// time.LoadLocation would prefer the host's files, and time/tzdata does not export
// its database. That is a zip, so it is read from a module that links it.
package tzdata

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/leash/leash/internal/wasm"
	"github.com/leash/leash/wasmbin"
)

const (
	moduleWithZones = "extra"
	// The zip's directory ends with its last zone, and the record that closes it.
	zipEnding       = "ZuluPK\x05\x06"
	restOfEndRecord = 18
	largestZip      = 1 << 20
)

var zones = sync.OnceValues(func() (*zip.Reader, error) {
	memory, err := initialMemory()
	if err != nil {
		return nil, err
	}
	at := bytes.Index(memory, []byte(zipEnding))
	if at < 0 {
		return nil, errors.New("the built-in commands have no time zones")
	}
	// A zip is read from its end, and may have anything before it.
	end := at + len(zipEnding) + restOfEndRecord
	archive := bytes.Clone(memory[max(0, end-largestZip):end])
	return zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
})

func initialMemory() (memory []byte, err error) {
	modules, err := wasmbin.Modules()
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(modules, func(m wasmbin.Module) bool { return m.Name == moduleWithZones })
	binary, err := modules[index].Binary()
	if err != nil {
		return nil, err
	}
	module, err := wasm.Decode(binary)
	if err != nil {
		return nil, err
	}
	segments, err := module.Segments()
	for _, s := range segments {
		gap := make([]byte, s.Address-int64(len(memory)))
		memory = append(append(memory, gap...), s.Data...)
	}
	return memory, err
}

// Load returns the zone of a name such as Europe/Paris.
func Load(name string) (*time.Location, error) {
	files, err := zones()
	if err != nil {
		return nil, err
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	return time.LoadLocationFromTZData(name, data)
}
