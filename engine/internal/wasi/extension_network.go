package wasi

import "github.com/leash/leash/internal/errno"

// http gives the guest a descriptor for one request. Package httpwire says what passes over it.
func (g *guest) http(fdAt word) error {
	g.put32(fdAt, 0) // a bad address must fail before there is anything to clean up
	if g.module.host.Connect == nil {
		return errno.ENOSYS
	}
	file, err := g.module.host.Connect(g.process, g.command)
	if err != nil {
		return err
	}
	return g.install(&descriptor{file: file}, fdAt)
}
