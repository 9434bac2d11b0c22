package engine

import (
	"context"
	"errors"

	"github.com/leash/leash/engine/internal/history"
	"github.com/leash/leash/vfs"
)

// WithFiles lets a program work on the sandbox's files as one call: no script runs meanwhile, the files are as other
// processes have left them, and they are saved before it returns. If it changes mounted files, that is audited, and
// is an entry of the history under the summary. use must not call the sandbox, and what it does is not rolled back if it fails.
func (s *Sandbox) WithFiles(ctx context.Context, summary string, use func(*vfs.FS) error) error {
	return s.edit(ctx, func(d desk) error {
		if err := s.Ready(); err != nil {
			return err
		}
		entry := &history.Call{Text: summary}
		err := d.asEntry(entry, func() error { return use(d.fs) })
		if len(entry.Changes) == 0 {
			return err
		}
		return errors.Join(err, d.log.Edited("files changed", d.who, texts(entry.Changes)))
	})
}
