// Package httpwire is how a module asks the host for one HTTP request, over the descriptor that the call leash.http gives.
//
// The module writes an [Opening], and then an HTTP/1.1 request whose target is a path. The host answers in frames:
// a byte for the [Kind], a length of four bytes with the highest first, and the data. The last is [End] or [Failed].
// Closing the descriptor cancels the request. Python's side is wasmbin/addons/python/lib/_sandbox/network.py.
package httpwire

import (
	"encoding/binary"
	"fmt"
	"io"
	"time"
)

// Opening is the line that comes before a request.
type Opening struct {
	// Origin is the scheme, host and port.
	Origin string
	// Decode asks the host to take off the response's Content-Encoding.
	Decode bool
	// Total, Connect and Idle limit the whole request, connecting, and each wait for the server. 0 is no limit.
	Total, Connect, Idle time.Duration
}

const openingFormat = "%s %t %d %d %d\n"

func (o Opening) String() string {
	return fmt.Sprintf(openingFormat, o.Origin, o.Decode, o.Total, o.Connect, o.Idle)
}

// ParseOpening reads what [Opening.String] wrote.
func ParseOpening(line string) (o Opening, err error) {
	_, err = fmt.Sscanf(line, openingFormat, &o.Origin, &o.Decode, &o.Total, &o.Connect, &o.Idle)
	return o, err
}

// Kind says what a frame holds.
type Kind byte

// The kinds, in the order in which they can come.
const (
	Note     Kind = 'N' // a sentence about how the policy changed the request
	Asking   Kind = '?' // a person is being asked, so no time limit should run until the next frame
	Answered Kind = '!'
	Head     Kind = 'H' // the status line, the headers and the empty line
	Data     Kind = 'D' // a piece of the body, without any chunk's framing
	End      Kind = 'E'
	Failed   Kind = 'F' // a byte for the [Status], and a sentence
)

const frameHeadSize = 5

// WriteFrame writes one frame.
func WriteFrame(w io.Writer, kind Kind, data []byte) error {
	frame := append(make([]byte, 0, frameHeadSize+len(data)), byte(kind))
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(data)))
	_, err := w.Write(append(frame, data...))
	return err
}

// ReadFrame reads one frame of the host's, into space if it fits. A [Failed] frame is returned as a [*Failure].
func ReadFrame(r io.Reader, space []byte) (Kind, []byte, error) {
	var head [frameHeadSize]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return 0, nil, io.ErrUnexpectedEOF
	}
	kind, size := Kind(head[0]), int(binary.BigEndian.Uint32(head[1:]))
	if size > len(space) {
		space = make([]byte, size)
	}
	data := space[:size]
	if _, err := io.ReadFull(r, data); err != nil {
		return 0, nil, io.ErrUnexpectedEOF
	}
	if kind == Failed {
		return kind, nil, &Failure{Status(data[0]), string(data[1:])}
	}
	return kind, data, nil
}

// Status says how a request failed. The numbers are curl's exit statuses, and leash's own for a refusal.
type Status byte

// The ways to fail.
const (
	BadRequest     Status = 3
	NoSuchProxy    Status = 5
	NoSuchHost     Status = 6
	CannotConnect  Status = 7
	PartialBody    Status = 18
	TimedOut       Status = 28
	BadHandshake   Status = 35
	EmptyReply     Status = 52
	CannotReceive  Status = 56
	BadCertificate Status = 60
	BadEncoding    Status = 61
	Refused        Status = 126
)

// Failure is why a request has no whole response.
type Failure struct {
	Status  Status
	Message string
}

// Failf returns a failure with a formatted message.
func Failf(status Status, format string, args ...any) *Failure {
	return &Failure{status, fmt.Sprintf(format, args...)}
}

func (f *Failure) Error() string { return f.Message }

// Data returns the content of its frame.
func (f *Failure) Data() []byte { return append([]byte{byte(f.Status)}, f.Message...) }
