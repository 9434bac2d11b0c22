package wget

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/internal/httpwire"
	"github.com/leash/leash/internal/weburl"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/web"
)

// download is the fetching of one URL, through its redirects and tries.
type download struct {
	*settings
	url  weburl.URL
	name string
	to   io.Writer // nil until there is something to save
	// have is how much of the body has been saved, by earlier tries or an earlier run.
	have int64
}

// serverError is an answer that ends the download.
type serverError struct {
	status  int
	message string
}

func (e serverError) Error() string { return e.message }

func (s *settings) download(text string) (status int) {
	url, err := web.ParseURL(strings.ReplaceAll(text, " ", "%20"))
	if err != nil {
		s.logf("%s: Invalid URL: %v.\n", text, err)
		return statusGeneric
	}
	d := &download{settings: s, url: url, to: s.shared, name: cmp.Or(s.document, s.inFolder(nameOf(url)))}
	if info, err := sys.Stat(d.name); err == nil && d.to == nil {
		if s.noClobber {
			s.detailf("File %s already there; not retrieving.\n", cli.QuoteValue(d.name))
			return 0
		} else if s.resume {
			d.have = info.Size
		}
	}
	defer d.close()
	for try := 1; ; try++ {
		err := d.try()
		status, mayPass := d.report(err)
		if !mayPass || try == s.tries {
			return status
		}
		s.detailf("Retrying.\n\n")
		sys.Sleep(min(time.Duration(try)*time.Second, s.waitRetry))
	}
}

func (d *download) close() {
	if file, isFile := d.to.(sys.File); isFile && d.shared == nil {
		file.Release()
	}
}

func nameOf(url weburl.URL) string {
	name := cmp.Or(url.Path[strings.LastIndexByte(url.Path, '/')+1:], "index.html")
	return strings.NewReplacer("/", "%2F", "\n", "%0A", "\r", "%0D", "\x00", "%00").Replace(weburl.Unescape(name + url.Query))
}

func (s *settings) inFolder(name string) string {
	if s.folder == "" {
		return name
	}
	return paths.Join(s.folder, name)
}

// report prints an error, and says whether another try may do better. A refusal is printed even under -q.
func (d *download) report(err error) (status int, mayPass bool) {
	if err == nil {
		return 0, false
	}
	failure, isHosts := errors.AsType[*httpwire.Failure](err)
	if isHosts && failure.Status == httpwire.Refused {
		d.Stderrf("leash: wget: %v\n", err)
		return statusRefused, false
	}
	d.logf("wget: %v: %v\n", d.url, err)
	if answer, isAnswer := errors.AsType[serverError](err); isAnswer {
		return answer.status, false
	}
	switch {
	case !isHosts:
		return statusFile, false
	case failure.Status == httpwire.BadCertificate:
		return statusTLS, false
	case failure.Status == httpwire.CannotConnect:
		return statusNetwork, d.retryIfRefused
	}
	passing := []httpwire.Status{httpwire.TimedOut, httpwire.PartialBody, httpwire.EmptyReply, httpwire.CannotReceive}
	return statusNetwork, slices.Contains(passing, failure.Status)
}

func (d *download) firstRequest() web.Request {
	r := web.Request{
		Method: "GET", URL: d.url, Headers: slices.Clone(d.headers), Body: d.body,
		Opening: httpwire.Opening{Connect: d.connectTime, Idle: d.readTime}, Note: func(note string) { d.logf("wget: %s\n", note) },
	}
	addUnlessGiven := func(name, value string) {
		if r.Headers.Get(name) == "" {
			r.Headers = append(r.Headers, web.Header{Name: name, Value: value})
		}
	}
	if d.spider {
		r.Method = "HEAD"
	}
	if d.body != nil {
		r.Method = "POST"
		addUnlessGiven("Content-Type", "application/x-www-form-urlencoded")
	}
	if d.user != "" {
		addUnlessGiven("Authorization", web.Basic(d.user+":"+d.password))
	} else if d.url.User != "" {
		addUnlessGiven("Authorization", web.Basic(d.url.Credentials()))
	}
	if d.have > 0 {
		addUnlessGiven("Range", fmt.Sprintf("bytes=%d-", d.have))
	}
	r.Method = cmp.Or(strings.ToUpper(d.method), r.Method)
	return r
}

func (d *download) try() error {
	request := d.firstRequest()
	for redirects := 0; ; redirects++ {
		d.detailf("--%s--  %v\n", time.Now().UTC().Format(time.DateTime), request.URL)
		response, err := request.Send()
		if err != nil {
			return err
		}
		d.detailf("HTTP request sent, awaiting response... %d %s\n", response.Status, response.Reason)
		if d.showHeaders {
			d.Stderrf("  %s\n", strings.ReplaceAll(strings.TrimSpace(response.Head), "\r\n", "\n  "))
		}
		if response.Location() == "" {
			defer response.Close()
			return d.receive(response)
		}
		if err := response.Discard(); err != nil {
			return err
		}
		if redirects == d.maxRedirects {
			return serverError{statusServer, fmt.Sprintf("%d redirections exceeded.", redirects)}
		}
		request, err = redirected(request, response)
		if err != nil {
			return err
		}
	}
}

func redirected(request web.Request, response *web.Response) (web.Request, error) {
	next, err := request.URL.Resolve(response.Location())
	if err != nil {
		return request, serverError{statusGeneric, "it redirects to an invalid URL: " + err.Error()}
	}
	if next.Origin() != request.URL.Origin() {
		request.Headers = request.Headers.Without("Authorization", "Cookie", "Host")
	}
	if request.Method == "POST" && response.Status <= web.SeeOther {
		request.Method, request.Body, request.Headers = "GET", nil, request.Headers.Without("Content-Type")
	}
	request.URL = next
	return request, nil
}

func (d *download) receive(response *web.Response) error {
	var answer error
	switch message := fmt.Sprintf("ERROR %d: %s.", response.Status, response.Reason); {
	case d.have > 0 && response.Status == web.RangeNotSatisfiable:
		d.detailf("The file is already fully retrieved; nothing to do.\n")
		return response.Discard()
	case response.Status == web.Unauthorized:
		answer = serverError{statusLogin, message}
	case response.Status >= web.FirstError:
		answer = serverError{statusServer, message}
	}
	if d.spider || (answer != nil && !d.keepErrorBodies) {
		return cmp.Or(answer, response.Discard())
	}
	if err := d.save(response); err != nil {
		return err
	}
	if d.document == "" && !d.keepOwnTime {
		response.CopyTime(d.name)
	}
	d.logf("%s - %s saved [%d]\n", time.Now().UTC().Format(time.DateTime), cli.QuoteValue(d.name), d.have)
	return answer
}

func (d *download) save(response *web.Response) error {
	if d.to == nil {
		if err := d.create(response); err != nil {
			return fmt.Errorf("%s: %w", d.name, err)
		}
	}
	// A server that ignores Range sends again what is saved already.
	repeated := d.have
	if response.ResumesAt(d.have) {
		repeated = 0
	}
	return response.EachPiece(func(piece []byte) error {
		skipped := min(repeated, int64(len(piece)))
		n, err := d.to.Write(piece[skipped:])
		repeated, d.have = repeated-skipped, d.have+int64(n)
		return err
	})
}

// create opens the file. Unless it is to be continued, a name that is taken gets .1, .2 and so on.
func (d *download) create(response *web.Response) error {
	if name := response.FileName(); name != "" && d.nameFromHeader && d.document == "" && d.have == 0 {
		d.name = d.inFolder(name)
	}
	web.MakeFolders(d.folder)
	flags, wanted := sys.WriteOnly|sys.Creat|sys.Excl, d.name
	if d.have > 0 || d.document != "" || (d.resume && !d.nameFromHeader) {
		flags = sys.WriteOnly | sys.Creat | sys.Append
	}
	for number := 1; ; number++ {
		file, err := sys.OpenFile(d.name, flags, 0o666)
		if err == nil {
			d.to = file
		}
		if err != sys.EEXIST {
			return err
		}
		d.name = wanted + "." + strconv.Itoa(number)
	}
}
