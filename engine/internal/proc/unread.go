package proc

// Unread returns how many bytes wait in a pipe that f reads, and 0 for any other file.
func (f *File) Unread() int {
	end, ok := f.stream.(readEnd)
	if !ok {
		return 0
	}
	end.mu.Lock()
	defer end.mu.Unlock()
	return len(end.buf) - end.start
}
