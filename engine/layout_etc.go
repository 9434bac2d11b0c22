package engine

import "github.com/leash/leash/internal/openflag"

const etcDir = "/etc"

// etcFiles are made up, for scripts that look at the system. Nothing in them comes from the host.
var etcFiles = []struct{ name, content string }{
	{"group", "root:x:0:\nagent:x:1000:\nnogroup:x:65534:\n"},
	{"hostname", "leash\n"},
	{"hosts", "127.0.0.1\tlocalhost leash\n::1\tlocalhost\n"},
	{"os-release", "PRETTY_NAME=\"leash sandbox\"\nNAME=\"leash\"\nID=leash\n"},
	{"passwd", "root:x:0:0:root:/root:/bin/bash\nagent:x:1000:1000:agent:/home/agent:/bin/bash\n" +
		"nobody:x:65534:65534:nobody:/nonexistent:/usr/sbin/nologin\n"},
	{"shells", "/bin/sh\n/bin/bash\n/usr/bin/sh\n/usr/bin/bash\n"},
	{"timezone", "Etc/UTC\n"},
}

// makeEtc adds what is missing of /etc. It gives way to whatever a mount or a script has put there, and to a full disk.
func (s *Sandbox) makeEtc() {
	if s.mountHolding(etcDir) != nil {
		return
	}
	_ = s.fs.Mkdir(etcDir, 0o755) // what counts is whether it is a folder now
	if info, err := s.fs.Info(etcDir, false); err != nil || !info.Mode.IsDir() {
		return
	}
	for _, file := range etcFiles {
		name := etcDir + "/" + file.name
		handle, err := s.fs.OpenHandle(name, openflag.WriteOnly|openflag.Create|openflag.Exclusive, 0o644)
		if err != nil {
			continue
		}
		_, err = handle.Write([]byte(file.content))
		if handle.Close() != nil || err != nil {
			_ = s.fs.Unlink(name)
		}
	}
}
