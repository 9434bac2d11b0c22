package gitobject

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// CheckTree returns an error unless a tree is as git writes it, and is safe to check out on any system.
func CheckTree(data []byte) error {
	entries, err := ParseTree(data)
	if err != nil {
		return err
	}
	var canonical []byte
	names := map[string]bool{}
	for i, e := range entries {
		switch name := string(e.Name); {
		case strings.Contains(name, "/") || !SafePath(name):
			return fmt.Errorf("it has the forbidden name %q", name)
		case names[name] || (i > 0 && entries[i-1].Compare(&e) >= 0):
			return fmt.Errorf("it has %q twice, or out of order", name)
		case e.ID.IsZero():
			return fmt.Errorf("its %q names no object", name)
		case IsModulesFile(name) && !e.Mode.IsFile():
			return fmt.Errorf("its %q is not a regular file", name)
		}
		canonical, names[string(e.Name)] = e.Append(canonical), true
	}
	if !bytes.Equal(canonical, data) {
		return errors.New("it has a mode that git does not write")
	}
	return nil
}

// IsModulesFile reports whether some system takes a name for .gitmodules.
func IsModulesFile(name string) bool {
	name = strings.ToLower(name[strings.LastIndexByte(name, '\\')+1:])
	isShortForm := strings.HasPrefix(name, "gitmod~") || strings.HasPrefix(name, "gi7eba~")
	return isShortForm || spells(name, ".gitmodules", "gitmod~1")
}

// CheckCommit returns an error unless a commit has just the usual headers, in git's form.
func CheckCommit(data []byte) error {
	const largestZone = 9999
	c, err := ParseCommit(data)
	if err != nil {
		return err
	}
	for _, s := range [...]Signature{c.Author, c.Committer} {
		if strings.ContainsAny(s.Name+s.Email, "<>") || s.Time < 0 || max(s.Zone, -s.Zone) > largestZone {
			return errors.New("its author or committer is malformed")
		}
	}
	if bytes.IndexByte(data, 0) >= 0 || !bytes.Equal(c.Encode(), data) {
		return errCommit
	}
	return nil
}
