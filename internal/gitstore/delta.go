package gitstore

import "encoding/binary"

const (
	copyInstruction = 0x80
	// defaultCopySize is what a copy of size 0 stands for.
	defaultCopySize = 0x10000
)

// applyDelta builds an object from a base and a list of copies and insertions.
func (o *Objects) applyDelta(base, delta []byte) ([]byte, error) {
	baseSize, first := binary.Uvarint(delta)
	size, second := binary.Uvarint(delta[max(first, 0):])
	if first <= 0 || second <= 0 || baseSize != uint64(len(base)) {
		return nil, errDamaged
	}
	if err := o.checkSize(int64(size)); err != nil {
		return nil, err
	}
	result := make([]byte, 0, size)
	for delta = delta[first+second:]; len(delta) > 0; {
		var piece []byte
		switch op := int(delta[0]); {
		case op&copyInstruction != 0:
			piece, delta = copied(base, delta)
		case op < len(delta):
			piece, delta = delta[1:1+op], delta[1+op:]
		}
		if len(piece) == 0 || len(piece) > cap(result)-len(result) {
			return nil, errDamaged
		}
		result = append(result, piece...)
	}
	if uint64(len(result)) != size {
		return nil, errDamaged
	}
	return result, nil
}

// copied reads a copy, whose low seven bits say which bytes of its offset and size follow. A bad one gives no piece.
func copied(base, delta []byte) (piece, rest []byte) {
	const offsetBytes, sizeBytes = 4, 3
	op, rest := delta[0], delta[1:]
	var fields uint64
	for bit := range offsetBytes + sizeBytes {
		if op>>bit&1 == 0 {
			continue
		}
		if len(rest) == 0 {
			return nil, nil
		}
		fields, rest = fields|uint64(rest[0])<<(8*bit), rest[1:]
	}
	offset, size := uint64(uint32(fields)), fields>>(8*offsetBytes)
	if size == 0 {
		size = defaultCopySize
	}
	if offset+size > uint64(len(base)) {
		return nil, nil
	}
	return base[offset : offset+size], rest
}

// ApplyDelta builds a file of at most maxSize bytes from a base and the delta of a binary patch.
func ApplyDelta(base, delta []byte, maxSize int64) ([]byte, error) {
	return (&Objects{maxSize: maxSize}).applyDelta(base, delta)
}
