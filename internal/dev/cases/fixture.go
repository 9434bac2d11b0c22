package cases

import (
	_ "embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"testing/fstest"
	"time"
)

// Each line is a type letter, a mode, a time, a quoted name and quoted content.
//
//go:embed fixture.txt
var fixtureText string

// Fixture returns the small project that every case starts in.
func Fixture() fstest.MapFS {
	types := map[string]fs.FileMode{"d": fs.ModeDir, "l": fs.ModeSymlink}
	tree := fstest.MapFS{}
	for line := range strings.Lines(fixtureText) {
		var kind, name, content string
		var perm uint32
		var modified int64
		if _, err := fmt.Sscanf(line, "%s %o %d %q %q", &kind, &perm, &modified, &name, &content); err != nil {
			panic("fixture.txt: " + strconv.Quote(line) + ": " + err.Error())
		}
		tree[name] = &fstest.MapFile{Data: []byte(content), Mode: types[kind] | fs.FileMode(perm), ModTime: time.Unix(modified, 0)}
	}
	return tree
}
