package wasi

import (
	"fmt"
	"strings"
)

// maxTitle bounds a process's command line in the listing, which is not charged to the script.
const maxTitle = 4 << 10

// processes lists the script's processes, as far as they fit. Each ends with NUL, and has these fields with spaces between:
// whether it is the caller, the id, the parent's, the group's, the start in Unix nanoseconds, the quoted name and the quoted command line.
func (g *guest) processes(bufferAt, bufferLen, usedAt word) error {
	list, err := g.process.Processes()
	buffer, used := g.bytes(bufferAt, bufferLen), 0
	for _, p := range list {
		record := fmt.Sprintf("%t %d %d %d %d %q %q\x00", p.PID == g.process.PID, p.PID, p.Parent, p.Group, p.Started.UnixNano(), p.Name, commandLine(p.Args))
		used += copy(buffer[used:], record)
	}
	g.put32(usedAt, uint32(used))
	return err
}

func commandLine(args []string) string {
	var line strings.Builder
	for i, arg := range args {
		if line.Len() >= maxTitle {
			break
		}
		if i > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(arg[:min(len(arg), maxTitle-line.Len())])
	}
	return line.String()
}
