package sys

// StartPiped starts the command with one of its standard streams on a new
// pipe, and returns the other end.
func (c Command) StartPiped(stream File) (Process, File, error) {
	ours, theirs, err := Pipe()
	if err != nil {
		return 0, 0, err
	}
	if stream == Stdin {
		ours, theirs = theirs, ours
	}
	defer theirs.Release()
	c.Files[stream] = theirs
	process, err := c.Start()
	if err != nil {
		ours.Release()
	}
	return process, ours, err
}

// Output runs the command and returns what it printed, whatever its status.
func (c Command) Output() ([]byte, error) {
	process, pipe, err := c.StartPiped(Stdout)
	if err != nil {
		return nil, err
	}
	text, readErr := pipe.ReadAll()
	pipe.Release()
	if _, err := process.Wait(Forever); err != nil {
		return nil, err
	}
	return text, readErr
}
