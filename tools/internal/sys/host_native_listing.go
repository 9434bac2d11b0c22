//go:build native && linux

package sys

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// hostProcesses reads /proc, into the form that the sandbox gives.
func hostProcesses() (listing string, _ Errno) {
	folders, _ := filepath.Glob("/proc/[0-9]*") // the pattern is valid
	slices.SortStableFunc(folders, func(a, b string) int { return len(a) - len(b) })
	for _, folder := range folders {
		info, err := os.Stat(folder)
		status, _ := os.ReadFile(folder + "/stat")
		args, _ := os.ReadFile(folder + "/cmdline")
		pid, rest, _ := strings.Cut(string(status), " (")
		name, rest, found := strings.Cut(rest, ") ")
		if err != nil || !found {
			continue // it has ended meanwhile
		}
		fields := strings.Fields(rest) // the state, the parent and the group come first
		listing += fmt.Sprintf("%t %s %s %s %d %q %q\x00", pid == fmt.Sprint(os.Getpid()), pid, fields[1], fields[2],
			info.ModTime().UnixNano(), name, strings.ReplaceAll(strings.TrimSuffix(string(args), "\x00"), "\x00", " "))
	}
	return listing, 0
}
