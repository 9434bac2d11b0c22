// Package uuidgen is the uuidgen command.
package uuidgen

import (
	"crypto/md5"
	"crypto/sha1"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// The versions of RFC 4122.
const (
	byTime   = 1
	byMD5    = 3
	atRandom = 4
	bySHA1   = 5
)

const size = 16

// Main is the uuidgen command.
func Main(c *cli.Call) {
	version, isHex := atRandom, false
	var namespace, name *string
	o := c.Options("[OPTION]...", "Print a new UUID.")
	cli.Assign(o, &version, atRandom, "r,random", "make it at random, which is the default")
	cli.Assign(o, &version, byTime, "t,time", "make it from the time")
	cli.Assign(o, &version, byMD5, "m,md5", "make it from a namespace and a name, with MD5")
	cli.Assign(o, &version, bySHA1, "s,sha1", "the same with SHA-1")
	o.Value("n,namespace", "UUID", "a UUID, @dns, @url, @oid or @x500", func(v string) { namespace = &v })
	o.Value("N,name", "NAME", "the name", func(v string) { name = &v })
	o.Bool(&isHex, "x,hex", "read the name as hexadecimal")
	o.ParseBetween(0, 0)
	isHashed := version == byMD5 || version == bySHA1
	if isHashed != (namespace != nil) || isHashed != (name != nil) {
		c.Usagef("--namespace, --name and one of --md5 and --sha1 go together")
	}
	id := make([]byte, size)
	sys.Random(id)
	switch version {
	case byTime:
		stamp(id)
	case byMD5:
		id = hashed(c, md5.New(), *namespace, *name, isHex)
	case bySHA1:
		id = hashed(c, sha1.New(), *namespace, *name, isHex)
	}
	// The version takes the top four bits of its byte, and the variant the top two of its own.
	const versionAt, variantAt, variant = 6, 8, 0x80
	id[versionAt] = (id[versionAt] & 0x0f) | (byte(version) << 4)
	id[variantAt] = (id[variantAt] & 0x3f) | variant
	c.Out.Printf("%x-%x-%x-%x-%x\n", id[:4], id[4:6], id[6:8], id[8:10], id[10:size])
}

// stamp puts the time in, as ticks of 100 ns since 1582.
func stamp(id []byte) {
	const ticksBefore1970, tick, randomNode = 0x01b21dd213814000, 100, 1
	ticks := uint64(time.Now().UnixNano()/tick) + ticksBefore1970
	binary.BigEndian.PutUint32(id, uint32(ticks))
	binary.BigEndian.PutUint16(id[4:], uint16(ticks>>32))
	binary.BigEndian.PutUint16(id[6:], uint16(ticks>>48))
	id[10] |= randomNode
}

func hashed(c *cli.Call, h hash.Hash, namespace, name string, isHex bool) []byte {
	known := map[string]string{"@dns": "0", "@url": "1", "@oid": "2", "@x500": "4"}
	if digit, ok := known[namespace]; ok {
		namespace = "6ba7b81" + digit + "-9dad-11d1-80b4-00c04fd430c8"
	}
	prefix, err := hex.DecodeString(strings.ReplaceAll(namespace, "-", ""))
	if err != nil || len(prefix) != size || strings.Count(namespace, "-") != 4 {
		c.Usagef("invalid uuid for namespace: '%s'", namespace)
	}
	data := []byte(name)
	if isHex {
		data, err = hex.DecodeString(name)
		if err != nil {
			c.Usagef("not a valid hex string")
		}
	}
	h.Write(append(prefix, data...))
	return h.Sum(nil)
}
