package curl

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/httpwire"
	"github.com/leash/leash/internal/weburl"
	"github.com/leash/leash/tools/internal/web"
)

// hop is one request of a transfer, before -X and the headers are applied.
type hop struct {
	url                   weburl.URL
	method                string
	body                  []web.Piece
	contentType, boundary string
}

func badURL(text string, err error) error {
	if errors.Is(err, weburl.ErrScheme) {
		scheme, _, _ := strings.Cut(text, ":")
		return unsupportedScheme(scheme)
	}
	return httpwire.Failf(httpwire.BadRequest, "URL using bad/illegal format: %v", err)
}

func unsupportedScheme(scheme string) error {
	return httpwire.Failf(statusBadScheme, "Protocol %q not supported or disabled in libcurl", scheme)
}

func (t *transfer) firstHop() (hop, error) {
	target, err := t.firstURL()
	h := hop{url: target, method: "GET"}
	switch {
	case t.headOnly:
		h.method = "HEAD"
	case t.upload != "":
		h.method, h.body = "PUT", []web.Piece{{File: t.upload}}
	case t.form != nil:
		h.method, h.contentType = "POST", "multipart/form-data"
		h.body, h.boundary = t.multipart()
	case t.data != nil && !t.dataInQuery:
		h.method, h.contentType, h.body = "POST", "application/x-www-form-urlencoded", []web.Piece{{Text: *t.data}}
	}
	return h, err
}

func (t *transfer) firstURL() (weburl.URL, error) {
	text, _, _ := strings.Cut(t.given, "#")
	query := strings.Join(t.query, "&")
	if t.dataInQuery && t.data != nil {
		query = *t.data
	}
	query = lowerEscapes(query)
	switch {
	case query == "":
	case !strings.Contains(text, "?"):
		text += "?" + query
	case strings.HasSuffix(text, "?") || strings.HasSuffix(text, "&"):
		text += query
	default:
		text += "&" + query
	}
	target, err := web.ParseURL(text)
	if err != nil {
		return target, badURL(text, err)
	}
	if t.upload != "" && t.upload != "-" && strings.HasSuffix(target.Path, "/") {
		target.Path += url.PathEscape(path.Base(t.upload))
	}
	return target, nil
}

// lowerEscapes spells %2F as %2f, as curl does in what it adds to a query.
func lowerEscapes(query string) string {
	pieces := strings.Split(query, "%")
	for i, piece := range pieces[1:] {
		if _, err := hex.DecodeString(piece[:min(len(piece), 2)]); err == nil && piece != "" {
			pieces[i+1] = strings.ToLower(piece[:2]) + piece[2:]
		}
	}
	return strings.Join(pieces, "%")
}

// nextHop follows a redirect.
func (t *transfer) nextHop(h hop) (hop, error) {
	if t.redirects == t.maxRedirects {
		return h, httpwire.Failf(statusTooManyRedirects, "Maximum (%d) redirects followed", t.maxRedirects)
	}
	t.redirects++
	target, err := h.url.Resolve(t.response.Location())
	if err != nil {
		return h, badURL(t.response.Location(), err)
	}
	if !allowsScheme(t.redirectProtocols, target.Scheme) {
		return h, unsupportedScheme(target.Scheme)
	}
	status, isPost := t.response.Status, h.method == "POST"
	asksForGet := (status == web.SeeOther && h.method != "HEAD") || (isPost && (status == web.MovedPermanently || status == web.Found))
	if staysPost := isPost && t.keepsPost[status]; asksForGet && !staysPost {
		return hop{url: target, method: "GET"}, nil
	}
	if t.upload == "-" {
		return h, httpwire.Failf(statusCannotRead, "Standard input cannot be sent again after a redirect")
	}
	h.url = target
	return h, nil
}

// headersOf returns curl's own headers, less those that -H replaces, and then those of -H.
// Credentials go only to the origin that they were given for.
func (t *transfer) headersOf(h hop, isFirstOrigin bool) web.Headers {
	headers := t.usualHeaders(h)
	var own web.Headers
	for _, line := range t.headers {
		name, value, hasColon := strings.Cut(line, ":")
		name, isEmptyOnPurpose := strings.CutSuffix(strings.TrimSpace(name), ";")
		if !hasColon && !isEmptyOnPurpose {
			continue
		}
		headers, value = headers.Without(name), strings.TrimSpace(value)
		if h.boundary != "" && value != "" && strings.EqualFold(name, "Content-Type") {
			value += "; boundary=" + h.boundary
		}
		if value != "" || isEmptyOnPurpose {
			own = append(own, web.Header{Name: name, Value: value})
		}
	}
	headers = append(headers, own...)
	if !isFirstOrigin && !t.trustRedirects {
		headers = headers.Without("Authorization", "Cookie", "Host")
		if h.url.User != "" {
			headers = append(headers, web.Header{Name: "Authorization", Value: web.Basic(h.url.Credentials())})
		}
	}
	return headers
}

func (t *transfer) usualHeaders(h hop) web.Headers {
	accept, contentType, encodings, byteRange := "*/*", h.contentType, "", ""
	if t.isJSON {
		accept, contentType = "application/json", "application/json"
	}
	if h.boundary != "" {
		contentType += "; boundary=" + h.boundary
	}
	if t.compressed {
		encodings = "deflate, gzip"
	}
	if t.output.offset > 0 {
		byteRange = fmt.Sprintf("bytes=%d-", t.output.offset)
	} else if t.byteRange != "" {
		byteRange = "bytes=" + t.byteRange
	}
	return slices.DeleteFunc(web.Headers{
		{Name: "Authorization", Value: t.authorization(h.url)},
		{Name: "Range", Value: byteRange},
		{Name: "User-Agent", Value: t.userAgent},
		{Name: "Accept", Value: accept},
		{Name: "Accept-Encoding", Value: encodings},
		{Name: "Referer", Value: strings.TrimSuffix(t.referer, ";auto")},
		{Name: "Cookie", Value: strings.Join(t.cookies, ";")},
		{Name: "Content-Type", Value: contentType},
	}, func(header web.Header) bool { return header.Value == "" })
}

func (t *transfer) authorization(target weburl.URL) string {
	credentials := cmp.Or(t.user, target.Credentials())
	switch {
	case t.bearer != "":
		return "Bearer " + t.bearer
	case credentials == "":
		return ""
	case !strings.Contains(credentials, ":"):
		return web.Basic(credentials + ":") // there is no terminal to ask for the password
	}
	return web.Basic(credentials)
}
