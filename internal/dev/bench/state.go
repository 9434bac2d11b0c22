package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

const (
	manyFiles  = 100_000
	smallWrite = "echo x >> small"
)

// stateful is a server that keeps a state file of its own.
type stateful struct {
	*server
	file string
}

func (b *bench) serveWithState(dir string) (stateful, error) {
	policy, policyErr := b.write("state.yaml", "extends: default\nrate_limits: {global: none}\nexecution: {max_duration: 120s, max_disk_bytes: 2GiB}")
	folder, err := os.MkdirTemp(b.dir, "state")
	file := filepath.Join(folder, "file")
	leash := contestant{server: []string{b.leash, "--policy", policy, "--mount", dir, "--state", file, "mcp", "stdio"}, err: errors.Join(policyErr, err)}
	s := leash.serve()
	return stateful{s, file}, s.warm("cat; mv --help; sed p; : > small").err
}

func (s stateful) fileMB() float64 {
	info, err := os.Stat(s.file)
	if err != nil {
		return 0
	}
	return float64(info.Size()) / 1e6
}

// writeTree makes a project whose folder "tree" has that many small files, a hundred to a folder.
func (b *bench) writeTree(files int) (dir string, err error) {
	const perFolder = 100
	name := fmt.Sprint("files", files)
	for i := 0; i < files && err == nil; i++ {
		_, err = b.write(fmt.Sprintf("%s/tree/d%d/file%d.txt", name, i/perFolder, i), fmt.Sprintln("line of file", i))
	}
	return filepath.Join(b.dir, name), err
}

// state measures what pending edits cost.
func (b *bench) state() error {
	large, largeErr := b.writeTree(manyFiles)
	tenth, tenthErr := b.writeTree(manyFiles / 10)
	empty, err := b.serveWithState(large)
	defer empty.stop()
	if err := errors.Join(largeErr, tenthErr, err); err != nil {
		return err
	}
	header("Pending", "That call", "÷ `du -s` in leash", "÷ a tenth of the files", "State file, MB", "Peak MB", "`"+smallWrite+"`", "÷ with nothing pending")
	du := empty.warm("du -s tree")
	inTurns(du)
	for _, script := range []string{"rm -rf tree", "mv tree moved"} {
		onTenth, s := b.firstCalls(tenth, script)
		s.stop()
		call, s := b.firstCalls(large, script)
		err = errors.Join(err, call.err, pendingRow(s, empty, script, call, call.ratio(du, 0, 15), call.ratio(onTenth, 0, 12), against(s.fileMB(), 30), ""))
	}
	call, s := b.firstCalls(large, "sed -i s/line/LINE/ tree/d{0..49}/*")
	err = errors.Join(err, call.err, pendingRow(s, empty, "sed -i on 5,000 files", call, "", "", fmt.Sprintf("%.3g", s.fileMB()), ""))
	const gigabyte = "head -c 1G /dev/urandom > large"
	s, startErr := b.serveWithState(large)
	call = s.warm(gigabyte)
	return errors.Join(err, startErr, call.err, pendingRow(s, empty, gigabyte, call, "", "", fmt.Sprintf("%.0f", s.fileMB()), against(s.peakMB(), 300)))
}

// firstCalls times a script that can run only once, as the median of new servers. The last is left running.
func (b *bench) firstCalls(dir, script string) (*trial, stateful) {
	const servers = 3
	var calls []*trial
	var s stateful
	for i := range servers {
		if i > 0 {
			s.stop()
		}
		s, _ = b.serveWithState(dir) // a failure shows in the call
		calls = append(calls, s.warm(script))
	}
	slices.SortFunc(calls, func(a, b *trial) int { return int(a.median - b.median) })
	return calls[servers/2], s
}

// pendingRow adds the cost of a small write to a row, and stops the server.
func pendingRow(s, empty stateful, title string, call *trial, cells ...string) error {
	defer s.stop()
	write, plain := s.warm(smallWrite), empty.warm(smallWrite)
	inTurns(write, plain)
	row(slices.Concat([]string{"`" + title + "`", call.String()}, cells, []string{write.String(), write.ratio(plain, 0, 3)})...)
	return write.err
}
