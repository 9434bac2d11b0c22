package sys

import (
	"fmt"
	"strings"
	"time"
)

// Running is a process of the script.
type Running struct {
	PID, Parent, Group int
	Started            time.Time
	Name, CommandLine  string
	IsCaller           bool
}

// Processes lists the script's processes, in order of id.
func Processes() ([]Running, error) {
	text, e := hostProcesses()
	var list []Running
	for record := range strings.SplitSeq(text, "\x00") {
		var p Running
		var started int64
		_, err := fmt.Sscanf(record, "%t %d %d %d %d %q %q", &p.IsCaller, &p.PID, &p.Parent, &p.Group, &started, &p.Name, &p.CommandLine)
		if err == nil {
			p.Started = time.Unix(0, started)
			list = append(list, p)
		}
	}
	return list, e.orNil()
}
