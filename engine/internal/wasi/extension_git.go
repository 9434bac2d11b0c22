package wasi

import (
	"strings"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/gitconfig"
)

const maxGitConfig = 4 << 20

func (g *guest) hidden(nameAt, nameLen, resultAt word) error {
	var result uint32
	if g.process.FS().Hidden(g.name(nameAt, nameLen)) {
		result = 1
	}
	g.put32(resultAt, result)
	return nil
}

// gitConfig gives the harmless settings of a host's repository, and their size even if they do not fit.
// The folder's name may be followed by that of the file for one work tree.
func (g *guest) gitConfig(dirAt, dirLen, bufferAt, bufferLen, sizeAt word) error {
	files, dir := g.process.FS(), g.name(dirAt, dirLen)
	dir, ofWorkTree := strings.CutSuffix(dir, gitconfig.WorkTreeFile)
	file := dir + "/config"
	if ofWorkTree {
		file = dir + gitconfig.WorkTreeFile
	}
	// Other programs call their hidden settings "config" too.
	if _, err := files.ReadHidden(dir+"/HEAD", maxGitConfig); err != nil || files.Hidden(dir) {
		return errno.ENOENT
	}
	raw, err := files.ReadHidden(file, maxGitConfig)
	if err != nil && errno.Of(err) != errno.ENOENT {
		return err
	}
	config, err := gitconfig.Parse(string(raw))
	if err != nil {
		return errno.EINVAL
	}
	text := config.Harmless()
	copy(g.bytes(bufferAt, bufferLen), text)
	g.put32(sizeAt, uint32(len(text)))
	return nil
}
