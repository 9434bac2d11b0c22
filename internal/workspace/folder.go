package workspace

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing/fstest"
	"time"

	"github.com/spf13/afero"
)

// What a workspace's folder holds. The folder's own time says when it was last used.
const (
	stateFile   = "state"
	filesFolder = "work"

	temporaryName = "~session"
	trashPrefix   = ".leash-trash-"
)

var (
	emptyFolder = afero.FromIOFS{FS: fstest.MapFS{}}

	validName  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)
	folderName = regexp.MustCompile(`^\w+@.+\.[0-9a-f]{16}$`)
)

// CheckName says why a text cannot name a workspace.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%.80q cannot name a workspace: use up to 64 letters, digits, periods, underscores and hyphens, starting with a letter or digit", name)
	}
	return nil
}

// folderOf ends in a hash, so that names which differ only in case stay apart on every disk.
func folderOf(owner string, id ID) string {
	shown := id.Name
	if id.Temporary {
		shown = temporaryName
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %v", owner, id.Name, id.Temporary))
	return fmt.Sprintf("%s@%s.%x", owner, shown, sum[:8])
}

func markUsed(dir string) error { return os.Chtimes(dir, time.Time{}, time.Now()) }

// removeFolder renames first, so that no other process finds half a workspace.
func removeFolder(dir string) error {
	trash := filepath.Join(filepath.Dir(dir), trashPrefix+rand.Text())
	err := os.Rename(dir, trash)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return errors.Join(err, os.RemoveAll(trash))
}

// longestTemporary is how long the workspace of a session that was never closed lasts, at most.
const longestTemporary = 24 * time.Hour

// expire deletes the workspaces that have not been used for too long, and counts the others.
func (p *Pool) expire() error {
	entries, err := os.ReadDir(p.config.Dir)
	if err != nil {
		return err
	}
	stored := 0
	for _, e := range entries {
		dir := filepath.Join(p.config.Dir, e.Name())
		switch {
		case strings.HasPrefix(e.Name(), trashPrefix):
			_ = os.RemoveAll(dir) // another process may be at it too
		case !folderName.MatchString(e.Name()):
		case p.hasExpired(dir):
			err = errors.Join(err, removeFolder(dir))
		default:
			stored++
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stored = stored
	return err
}

func (p *Pool) hasExpired(dir string) bool {
	lifetime := p.config.Expire
	if strings.Contains(filepath.Base(dir), "@"+temporaryName) {
		lifetime = min(lifetime, longestTemporary)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	info, err := os.Stat(dir)
	return err == nil && time.Since(info.ModTime()) > lifetime && p.loaded[dir] == nil
}
