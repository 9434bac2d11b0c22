// Package tzdata loads time zones from a copy of IANA's database, which is in the
// public domain. time.LoadLocation would prefer the host's files to any copy.
package tzdata

import (
	"archive/zip"
	_ "embed"
	"io/fs"
	"strings"
	"sync"
	"time"
)

// The toolchain's copy is the one that the modules have too, through time/tzdata.
//
//go:generate cp $GOROOT/lib/time/zoneinfo.zip zoneinfo.zip
//go:embed zoneinfo.zip
var archive string

var zones = sync.OnceValues(func() (*zip.Reader, error) {
	return zip.NewReader(strings.NewReader(archive), int64(len(archive)))
})

// Load returns the zone of a name such as Europe/Paris.
func Load(name string) (*time.Location, error) {
	files, err := zones()
	if err != nil {
		return nil, err
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	return time.LoadLocationFromTZData(name, data)
}
