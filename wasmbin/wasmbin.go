// Package wasmbin holds the built-in commands as metered WASI modules.
// `make wasm` rebuilds them from tools/.
package wasmbin

import (
	"embed"
	"encoding/json"
	"sync"

	"github.com/klauspost/compress/zstd"
)

//go:embed modules
var files embed.FS

// Module is a built-in module.
type Module struct {
	Name     string
	SHA256   string // of Binary's result
	Commands []string
}

// Modules lists the built-in modules, without unpacking any.
func Modules() ([]Module, error) { return manifest() }

var manifest = sync.OnceValues(func() ([]Module, error) {
	var parsed struct{ Modules []Module }
	data, err := files.ReadFile("modules/manifest.json")
	if err == nil {
		err = json.Unmarshal(data, &parsed)
	}
	return parsed.Modules, err
})

// Binary unpacks the module.
func (m Module) Binary() ([]byte, error) {
	packed, err := files.ReadFile("modules/" + m.Name + ".wasm.zst")
	if err != nil {
		return nil, err
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return decoder.DecodeAll(packed, nil)
}
