package proc

import "github.com/leash/leash/internal/errno"

// workDir is a working directory. It is kept open, so that it can be followed when it is renamed.
type workDir struct {
	path   string // as last known
	handle *File  // nil if it could not be opened
}

// Dir returns the working directory, absolute and free of symbolic links.
func (p *Process) Dir() string {
	if p.dir.handle != nil {
		if now := p.dir.handle.Disk().FolderPath(); now != "" {
			return now
		}
	}
	return p.dir.path
}

// Chdir changes the working directory.
func (p *Process) Chdir(name string) error {
	if name == "" {
		return errno.ENOENT
	}
	dir, err := p.Realpath(name + "/.")
	if err == nil {
		p.enter(dir)
	}
	return err
}

// StartIn is Chdir for an absolute name that may be gone. It stays the working
// directory then, so that relative names fail rather than mean another folder.
func (p *Process) StartIn(dir string) {
	if dir != p.Dir() && p.Chdir(dir) != nil {
		p.enter(dir)
	}
}

func (p *Process) enter(dir string) {
	p.dir.handle.Release()
	p.dir = workDir{path: dir}
	if disk, err := p.FS().OpenHandle(dir+"/.", ReadOnly, 0); err == nil {
		p.dir.handle, _ = fromDisk(disk, ReadOnly, nil)
	}
}
