package network

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/httpwire"
)

// maxMeasured is the longest body that is read ahead, so that its Content-Length is true after redaction.
const maxMeasured = 128 << 10

var decoders = map[string]func(*bufio.Reader) (io.Reader, error){"gzip": gunzip, "x-gzip": gunzip, "deflate": inflate}

// opaqueEncodings could carry a secret, or any amount of data, past the checks. An unknown word is taken as a label.
var opaqueEncodings = []string{"br", "zstd", "compress", "x-compress", "dcb", "dcz"}

func gunzip(r *bufio.Reader) (io.Reader, error) { return gzip.NewReader(r) }

// inflate takes both the zlib format, which the standard means by deflate, and the bare one that some servers send.
func inflate(r *bufio.Reader) (io.Reader, error) {
	const methodBits, deflateMethod = 0x0f, 8
	if first, err := r.Peek(1); err == nil && first[0]&methodBits != deflateMethod {
		return flate.NewReader(r), nil
	}
	return zlib.NewReader(r)
}

// decodes reports whether the response's Content-Encoding is taken off. A secret could not be found under it.
func (x *exchange) decodes() bool { return x.opening.Decode || len(x.network.secrets) > 0 }

// deliver sends the module a response's head and body.
func (x *exchange) deliver(response *http.Response, lines head, body io.Reader) error {
	if response.Body == http.NoBody || response.StatusCode == http.StatusSwitchingProtocols {
		return x.sendHead(lines)
	}
	if response.ContentLength > int64(x.network.maxResponse) {
		return x.tooLarge()
	}
	isLengthKnown := response.ContentLength >= 0
	if x.decodes() {
		plain, err := decoded(body, strings.Join(response.Header.Values("Content-Encoding"), ","))
		if err != nil {
			return err
		}
		if plain != nil {
			body, isLengthKnown, lines = plain, false, lines.with("Content-Encoding", "")
		}
	}
	if isLengthKnown && len(x.network.secrets) > 0 && response.ContentLength <= maxMeasured {
		return x.deliverMeasured(lines, body)
	}
	if !isLengthKnown || len(x.network.secrets) > 0 {
		lines = lines.with("Content-Length", "")
	}
	if err := x.sendHead(lines); err != nil {
		return err
	}
	return x.copyBody(dataFrames{x.module}, body)
}

func (x *exchange) deliverMeasured(lines head, body io.Reader) error {
	var whole bytes.Buffer
	broken := x.copyBody(&whole, body)
	if broken == nil {
		lines = lines.with("Content-Length", strconv.Itoa(whole.Len()))
	}
	if err := x.sendHead(lines); err != nil {
		return err
	}
	_, err := whole.WriteTo(dataFrames{x.module})
	return errors.Join(broken, err)
}

func (x *exchange) sendHead(lines head) error {
	return httpwire.WriteFrame(x.module, httpwire.Head, []byte(x.network.redactor.Value(lines.String())))
}

func (x *exchange) copyBody(to io.Writer, body io.Reader) (err error) {
	redacted := x.network.redactor.Writer(to)
	x.outcome.Received, err = io.Copy(redacted, io.LimitReader(body, int64(x.network.maxResponse)))
	if err != nil {
		return err
	}
	switch more, err := io.CopyN(io.Discard, body, 1); {
	case more > 0:
		return x.tooLarge()
	case err != io.EOF:
		return err
	}
	return redacted.Close()
}

func (x *exchange) tooLarge() error {
	return refuse(fmt.Sprintf("the response is larger than %d bytes (network.max_response_bytes)", int64(x.network.maxResponse)))
}

// decoded returns a body without its encodings, or nil if it has none.
func decoded(body io.Reader, encodings string) (plain io.Reader, err error) {
	const maxLayers = 2
	layers := 0
	for _, name := range slices.Backward(strings.Split(strings.ToLower(encodings), ",")) {
		name = strings.TrimSpace(name)
		decode := decoders[name]
		if slices.Contains(opaqueEncodings, name) || (decode != nil && layers == maxLayers) {
			return nil, httpwire.Failf(httpwire.BadEncoding, "Unrecognized content encoding type: leash decodes gzip and deflate")
		}
		if decode != nil {
			plain = &decoding{from: bufio.NewReader(body), start: decode}
			body, layers = plain, layers+1
		}
	}
	return plain, nil
}

// decoding starts its decoder at the first read, so that the head is not kept waiting, and words the decoder's errors.
type decoding struct {
	from    *bufio.Reader
	start   func(*bufio.Reader) (io.Reader, error)
	decoder io.Reader
}

func (d *decoding) Read(p []byte) (n int, err error) {
	if d.decoder == nil {
		decoder, err := d.start(d.from)
		if err != nil {
			return 0, wordDamage(err)
		}
		d.decoder = decoder
	}
	n, err = d.decoder.Read(p)
	return n, wordDamage(err)
}

func wordDamage(err error) error {
	_, isCorrupt := errors.AsType[flate.CorruptInputError](err)
	if isCorrupt || slices.Contains([]error{gzip.ErrHeader, gzip.ErrChecksum, zlib.ErrHeader, zlib.ErrChecksum}, err) {
		return httpwire.Failf(httpwire.BadEncoding, "Error while processing content unencoding: %v", err)
	}
	return err
}

type dataFrames struct{ module io.Writer }

func (d dataFrames) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	return len(p), httpwire.WriteFrame(d.module, httpwire.Data, p)
}
