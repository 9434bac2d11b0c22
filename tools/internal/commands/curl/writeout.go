package curl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

var escapes = map[string]string{`\n`: "\n", `\r`: "\r", `\t`: "\t", "%%": "%"}

// printWriteOut prints the format of -w.
func (t *transfer) printWriteOut() {
	to := sys.Stdout
	for format := t.writeOut; format != ""; {
		var text, name string
		text, name, format = t.nextPiece(format)
		switch name {
		case "":
		case "stdout":
			to = sys.Stdout
		case "stderr":
			to = sys.Stderr
		case "onerror":
			if t.failure.Status == 0 {
				return
			}
		default:
			text = t.variable(name)
		}
		_, _ = to.Write([]byte(text)) // as in curl, the status is the transfer's
	}
}

// nextPiece splits off some text, or the name of a variable.
func (t *transfer) nextPiece(format string) (text, name, rest string) {
	if plain := strings.IndexAny(format, `\%`); plain != 0 {
		if plain < 0 {
			plain = len(format)
		}
		return format[:plain], "", format[plain:]
	}
	inside, rest, closed := strings.Cut(format, "}")
	if name, found := strings.CutPrefix(inside, "%{"); found && closed {
		return "", name, rest
	}
	if header, found := strings.CutPrefix(inside, "%header{"); found && closed {
		return t.response.Headers.Get(header), "", rest
	}
	pair := format[:min(len(format), 2)]
	return cmp.Or(escapes[pair], pair), "", format[len(pair):]
}

func (t *transfer) variable(name string) string {
	numbers, texts := t.numbers(), t.texts()
	text, isText := texts[name]
	switch {
	case name == "json":
		return asJSON(numbers, texts)
	case name == "header_json":
		return t.headersAsJSON()
	case name == "http_code" || name == "response_code":
		return fmt.Sprintf("%03d", t.response.Status)
	case isText:
		return text
	case numbers[name] == "":
		t.Warnf("unknown --write-out variable: '%s'", name)
	}
	return numbers[name]
}

func (t *transfer) numbers() map[string]string {
	perSecond := func(size int64) int64 { return int64(float64(size) / max(t.length, time.Microsecond).Seconds()) }
	numbers := map[string]string{}
	for name, count := range map[string]int64{
		"http_code": int64(t.response.Status), "response_code": int64(t.response.Status), "exitcode": int64(t.failure.Status),
		"num_redirects": int64(t.redirects), "num_headers": int64(len(t.response.Headers)), "urlnum": int64(t.number),
		"size_download": t.downloaded, "size_upload": t.response.Uploaded, "size_header": t.headerBytes,
		"speed_download": perSecond(t.downloaded), "speed_upload": perSecond(t.response.Uploaded), "remote_port": int64(t.request.URL.Port),
	} {
		numbers[name] = strconv.FormatInt(count, 10)
	}
	// The host does not tell how long the steps of connecting took.
	for name, length := range map[string]time.Duration{
		"time_total": t.length, "time_starttransfer": t.firstByte, "time_redirect": t.redirecting,
		"time_namelookup": 0, "time_connect": 0, "time_appconnect": 0, "time_pretransfer": 0,
	} {
		numbers[name] = fmt.Sprintf("%.6f", length.Seconds())
	}
	return numbers
}

func (t *transfer) texts() map[string]string {
	texts := map[string]string{
		"url": t.given, "url_effective": t.given, "redirect_url": "", "method": t.request.Method, "errormsg": t.failure.Message,
		"scheme": strings.ToUpper(t.request.URL.Scheme), "http_version": cmp.Or(t.response.Version, "0"), "referer": t.referer,
		"content_type": t.response.Headers.Get("Content-Type"), "filename_effective": t.output.path,
	}
	if t.request.Method != "" {
		texts["url_effective"] = t.request.URL.String()
	}
	if next, err := t.request.URL.Resolve(t.response.Location()); err == nil && t.response.Location() != "" {
		texts["redirect_url"] = next.String()
	}
	return texts
}

func asJSON(numbers, texts map[string]string) string {
	for name, text := range texts {
		numbers[name] = "null"
		if text != "" {
			numbers[name] = cli.QuoteJSON(text)
		}
	}
	var members []string
	for _, name := range slices.Sorted(maps.Keys(numbers)) {
		members = append(members, cli.QuoteJSON(name)+":"+numbers[name])
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (t *transfer) headersAsJSON() string {
	var members []string
	values := map[string][]string{}
	for _, header := range t.response.Headers {
		name := strings.ToLower(header.Name)
		if values[name] == nil {
			members = append(members, name)
		}
		values[name] = append(values[name], cli.QuoteJSON(header.Value))
	}
	for i, name := range members {
		members[i] = cli.QuoteJSON(name) + ":[" + strings.Join(values[name], ",") + "]"
	}
	return "{" + strings.Join(members, ",\n") + "\n}"
}
