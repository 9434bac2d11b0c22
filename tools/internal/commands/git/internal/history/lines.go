package history

import "github.com/leash/leash/tools/internal/commands/git/internal/fail"

type lineRanges struct{ given []string }

func (l *lister) listLines() { fail.Unsupported("git log -L") }
