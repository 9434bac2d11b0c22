package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([.-].*)?$`)

// thirdPartyNotices joins the licences of Go and of every package linked into the binary or its modules.
func thirdPartyNotices(goos, goarch string) ([]byte, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}|{{.Dir}}|{{$.Dir}}{{end}}{{end}}"
	host, hostErr := goTool(goos, goarch, "list", "-deps", "-f", format, "./cmd/leash")
	guest, guestErr := goTool("wasip1", "wasm", "list", "-deps", "-f", format, "./tools/modules/...")
	goRoot, rootErr := goTool(goos, goarch, "env", "GOROOT")
	if err := errors.Join(hostErr, guestErr, rootErr); err != nil {
		return nil, err
	}
	goRoot = strings.TrimSpace(goRoot)
	var notices []byte
	seen := map[string]bool{}
	for _, line := range slices.Sorted(strings.Lines(host + guest + "Go|" + goRoot + "|" + goRoot)) {
		fields := strings.Split(strings.TrimSpace(line), "|")
		title, root, found := fields[0], fields[1], false
		// A package may carry a licence of its own, below its module's.
		for dir := fields[2]; len(dir) >= len(root); dir = filepath.Dir(dir) {
			entries, err := os.ReadDir(dir)
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				file := filepath.Join(dir, entry.Name())
				if !licenceName.MatchString(entry.Name()) || entry.IsDir() {
					continue
				}
				found = true
				if seen[file] {
					continue
				}
				text, err := os.ReadFile(file)
				seen[file] = true
				if err != nil {
					return nil, err
				}
				notices = fmt.Appendf(notices, "==== %s: %s\n\n%s\n", title, filepath.ToSlash(file[len(root)+1:]), text)
			}
		}
		if !found {
			return nil, fmt.Errorf("%s has no licence file", title)
		}
	}
	return notices, nil
}
