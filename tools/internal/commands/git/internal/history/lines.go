package history

import "github.com/leash/leash/tools/internal/commands/git/internal/fail"

func (l *lister) listLines() { fail.Unsupported("git log -L") }
