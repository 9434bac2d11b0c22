package patch

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zlib"
	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitpatch"
	"github.com/leash/leash/internal/gitstore"
)

// binaryHunk is a file's content, or a delta that makes it.
type binaryHunk struct {
	isDelta  bool
	size     int64
	deflated []byte
}

func (r *reader) binary(f *File) (err error) {
	r.next()
	f.Binary = true
	f.forward, err = r.binaryHunk()
	if err != nil {
		return err
	}
	if f.forward == nil {
		return r.fault("unrecognized binary patch")
	}
	f.backward, err = r.binaryHunk()
	return err
}

// binaryHunk returns nil if none comes next.
func (r *reader) binaryHunk() (*binaryHunk, error) {
	const sizeBits = 62
	kind, digits, _ := strings.Cut(trimLineEnd(r.peek()), " ")
	size, err := strconv.ParseUint(digits, 10, sizeBits)
	if (kind != "literal" && kind != "delta") || err != nil {
		return nil, nil
	}
	h := &binaryHunk{isDelta: kind == "delta", size: int64(size)}
	for r.next(); trimLineEnd(r.peek()) != ""; r.next() {
		data, ok := gitpatch.DecodeLine(trimLineEnd(r.peek()))
		if !ok {
			return nil, r.fault("corrupt binary patch")
		}
		h.deflated = append(h.deflated, data...)
	}
	r.next()
	return h, nil
}

// ApplyBinary returns what a binary patch makes of a file, which may have at most maxSize bytes.
func (f *File) ApplyBinary(old []byte, maxSize int64) ([]byte, error) {
	wanted, hasNew := gitobject.ParseID(f.NewID)
	expected, hasOld := gitobject.ParseID(f.OldID)
	h, found := f.forward, gitobject.Sum(gitobject.KindBlob, old)
	switch {
	case !hasNew || !hasOld:
		return nil, fmt.Errorf("cannot apply binary patch to '%s' without full index line", f.Path())
	case f.OldPath != "" && found != expected:
		return nil, fmt.Errorf("the patch applies to '%s' (%s), which does not match the current contents", f.Path(), found)
	case wanted.IsZero():
		return nil, nil
	case h == nil:
		return nil, fmt.Errorf("missing binary patch data for '%s'", f.Path())
	case h.size > maxSize:
		return nil, fmt.Errorf("the binary patch to '%s' is larger than the memory limit allows", f.Path())
	}
	var data []byte
	inflated, err := zlib.NewReader(bytes.NewReader(f.forward.deflated))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(inflated, f.forward.size))
	}
	if err == nil && f.forward.isDelta {
		data, err = gitstore.ApplyDelta(old, data, maxSize)
	}
	if err != nil || gitobject.Sum(gitobject.KindBlob, data) != wanted {
		return nil, fmt.Errorf("binary patch does not apply to '%s'", f.Path())
	}
	return data, nil
}
