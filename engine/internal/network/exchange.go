package network

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/leash/leash/internal/httpwire"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/internal/weburl"
)

// Memory is about the most that the host holds for one request, which its caller charges to the script.
const Memory = 1 << 20

// maxBodyShown bounds a body that needs approval, since what nobody can read nobody can approve.
const maxBodyShown = 16 << 10

// Overseer is the part of the gate that belongs to one script: the person, the rate limit and the audit log.
type Overseer interface {
	// Approve shows a person the request, with the script's own headers and its body. It returns why not, or "".
	Approve(ctx context.Context, method, url, content string) (refusal string)
	// Admit is the last step before a request is sent. It returns why not, or "".
	Admit(method, url string) (refusal string)
	// Ended is told of every request that was read, whether or not it was admitted.
	Ended(Outcome)
}

// Outcome is what became of a request.
type Outcome struct {
	Method, URL    string
	Status         int // the response's, or 0
	Sent, Received int64
	Duration       time.Duration
	Failure        *httpwire.Failure // nil if the whole response was delivered
}

// exchange is one request and its response.
type exchange struct {
	network  *Network
	module   io.Writer
	overseer Overseer
	opening  httpwire.Opening
	target   weburl.URL
	request  *http.Request
	outcome  Outcome
}

// Serve answers the one request that a module writes to conn. Reading and writing conn must end when ctx does.
func (n *Network) Serve(ctx context.Context, conn io.ReadWriter, overseer Overseer) {
	x := &exchange{network: n, module: conn, overseer: overseer}
	started, err := time.Now(), x.read(conn)
	if err == nil {
		err = x.run(ctx)
	}
	kind, data := httpwire.End, []byte(nil)
	if err != nil {
		x.outcome.Failure = x.explain(ctx, err)
		kind, data = httpwire.Failed, x.outcome.Failure.Data()
	}
	if x.request != nil {
		x.outcome.Duration = time.Since(started)
		overseer.Ended(x.outcome)
	}
	_ = httpwire.WriteFrame(conn, kind, data) // the module may have gone
}

func (x *exchange) read(conn io.Reader) error {
	limited := &io.LimitedReader{R: conn, N: maxHeadBytes}
	input := bufio.NewReader(limited)
	line, err := input.ReadString('\n')
	if err == nil {
		x.opening, err = httpwire.ParseOpening(line)
	}
	if err == nil {
		x.request, err = http.ReadRequest(input)
	}
	if err != nil && limited.N == 0 {
		return httpwire.Failf(httpwire.BadRequest, "The request's URL and headers are longer than %d bytes", maxHeadBytes)
	} else if err != nil {
		return httpwire.Failf(httpwire.BadRequest, "The request is not valid HTTP: %s", printable.Line(err.Error()))
	}
	limited.N = math.MaxInt64
	x.outcome.Method, x.outcome.URL = x.request.Method, x.opening.Origin
	if !strings.HasPrefix(x.request.RequestURI, "/") {
		return refuse("a script cannot use a proxy of its own, or ask for anything but a path (network.allow)")
	}
	x.target, err = weburl.Parse(x.opening.Origin + x.request.RequestURI)
	if err != nil {
		return httpwire.Failf(httpwire.BadRequest, "The URL is not valid: %v", err)
	}
	x.outcome.URL = x.target.String()
	return nil
}

func refuse(reason string) error { return &httpwire.Failure{Status: httpwire.Refused, Message: reason} }

// run is the validator chain of a request.
func (x *exchange) run(ctx context.Context) error {
	method, headers := x.request.Method, x.request.Header
	chosen, refusal := x.network.route(method, x.target)
	if refusal != "" {
		return refuse(refusal)
	}
	if name := overriding(headers); name != "" {
		return refuse("the header " + name + " could make it another request than the one that was checked (network.allow)")
	}
	for _, name := range connectionHeaders {
		headers.Del(name)
	}
	if chosen.needsApproval(method) {
		if err := x.ask(ctx); err != nil {
			return err
		}
	}
	if refusal := x.overseer.Admit(method, x.outcome.URL); refusal != "" {
		return refuse(refusal)
	}
	replaced := inject(headers, chosen.Headers)
	if asked, err := weburl.Parse(x.target.Scheme + "://" + x.request.Host); x.request.Host != "" && (err != nil || asked.Origin() != x.target.Origin()) {
		replaced = append(replaced, "Host")
	}
	for _, name := range replaced {
		x.tell(httpwire.Note, "leash sets the header "+name+" for this URL, so the one given was not sent")
	}
	return x.send(ctx, chosen)
}

// tell sends a frame that needs no answer. If the module has gone, the request's context has ended.
func (x *exchange) tell(kind httpwire.Kind, text string) {
	_ = httpwire.WriteFrame(x.module, kind, []byte(text))
}

// ask reads the whole body first, so that what is sent is what was shown.
func (x *exchange) ask(ctx context.Context) error {
	body, err := io.ReadAll(io.LimitReader(x.request.Body, maxBodyShown+1))
	if err != nil {
		return err
	}
	if len(body) > maxBodyShown {
		return refuse(fmt.Sprintf("needs approval (network.allow.confirm), and a body of more than %d bytes is too long to show", maxBodyShown))
	}
	x.request.Body, x.request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	var headers strings.Builder
	_ = x.request.Header.Write(&headers) // a Builder cannot fail
	content := strings.ReplaceAll(headers.String(), "\r\n", "\n") + "\n" + string(body)

	x.tell(httpwire.Asking, "")
	defer x.tell(httpwire.Answered, "")
	if refusal := x.overseer.Approve(ctx, x.request.Method, x.outcome.URL, content); refusal != "" {
		return refuse(refusal)
	}
	return nil
}

// explain words a failure for the script. An error's own text may name the host's addresses, so none is passed on.
func (x *exchange) explain(ctx context.Context, err error) *httpwire.Failure {
	failure, isWorded := errors.AsType[*httpwire.Failure](err)
	switch problem := certificateProblem(err); {
	case problem != "":
		return httpwire.Failf(httpwire.BadCertificate, "SSL certificate problem: %s. leash always verifies TLS; a policy can add a CA (network.ca_file)", problem)
	case isWorded && failure.Status == httpwire.Refused:
		return httpwire.Failf(httpwire.Refused, "%s: %s", shorten(x.outcome.Method+" "+x.outcome.URL), failure.Message)
	case isWorded:
		return failure
	case ctx.Err() != nil:
		return httpwire.Failf(httpwire.CannotReceive, "The command ended or gave up before the response did")
	case x.outcome.Status == 0 && errors.Is(err, io.EOF):
		return httpwire.Failf(httpwire.EmptyReply, "Empty reply from server")
	case x.outcome.Status != 0 && errors.Is(err, io.ErrUnexpectedEOF):
		return httpwire.Failf(httpwire.PartialBody, "transfer closed with outstanding read data remaining")
	}
	return httpwire.Failf(httpwire.CannotReceive, "Failure when receiving data from the peer: the connection broke, or the response is not valid HTTP")
}

func shorten(request string) string {
	const longest = 300
	if len(request) > longest {
		request = request[:longest] + "..."
	}
	return printable.Line(request)
}
