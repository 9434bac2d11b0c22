//go:build !windows

package content

import (
	"errors"
	"os"
)

// createPrivate makes a temporary file without a name, so that nothing is left after a crash.
func createPrivate() (*os.File, error) {
	file, err := os.CreateTemp("", "leash-overlay")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
