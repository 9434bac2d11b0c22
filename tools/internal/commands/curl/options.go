package curl

import (
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/units"
	"github.com/leash/leash/tools/internal/web"
)

const (
	version          = "7.88.1"
	defaultRedirects = 50
	// remoteName stands among the outputs for -O. No file can have this name.
	remoteName = "\x00"
	// resumeAtEnd is -C -.
	resumeAtEnd = -1
)

// settings holds the command line.
type settings struct {
	*cli.Call
	urls, outputs, uploads []string

	method, user, bearer, userAgent, referer, byteRange string
	headers, cookies, query                             []string
	data                                                *string
	form                                                []formPart
	isJSON, dataInQuery, headOnly, compressed, noGlob   bool

	silent, showErrors, verbose, include, fail, failWithBody, failEarly bool
	writeOut, headerFile, outputFolder                                  string
	createFolders, nameFromHeader, allRemoteNames, remoteTime           bool
	removeOnError                                                       bool
	resumeAt, maxFileSize                                               int64

	follow, trustRedirects         bool
	maxRedirects                   int
	keepsPost                      map[int]bool
	protocols, redirectProtocols   string
	maxTime, connectTime           time.Duration
	retries                        int
	retryDelay, retryMaxTime       time.Duration
	retryAllErrors, retryIfRefused bool
}

func parse(c *cli.Call) *settings {
	s := &settings{Call: c, userAgent: "curl/" + version, maxRedirects: defaultRedirects, keepsPost: map[int]bool{}}
	o := c.Options("[OPTION]... URL...", "Make HTTP requests to the URLs that the policy allows; `leash-help` lists them.")
	o.OnOperand = func(url string) { s.urls = append(s.urls, url) }
	s.declareRequest(o)
	s.declareBody(o)
	s.declareOutput(o)
	s.declareTransfer(o)
	declareFixed(c, o)
	o.Parse()
	hasBody := s.form != nil || (s.data != nil && !s.dataInQuery)
	switch {
	case len(s.urls) == 0:
		c.Usagef("no URL specified!")
	case s.fail && s.failWithBody:
		c.Usagef("You must select either --fail or --fail-with-body, not both.")
	case (s.form != nil && s.data != nil) || (hasBody && (s.headOnly || s.uploads != nil)):
		c.Usagef("You can only select one HTTP request method! -d, -F, -T and -I exclude each other.")
	}
	return s
}

// toggle declares an option that --no-NAME turns off again.
func toggle(o *cli.Options, target *bool, names, help string) {
	o.Bool(target, names, help)
	for name := range strings.SplitSeq(names, ",") {
		if len(name) > 1 {
			cli.Assign(o, target, false, "no-"+name, "")
		}
	}
}

func appending(o *cli.Options, list *[]string, names, value, help string) {
	o.Value(names, value, help, func(item string) { *list = append(*list, item) })
}

func (s *settings) declareRequest(o *cli.Options) {
	appending(o, &s.urls, "url", "URL", "the same as an operand")
	o.String(&s.method, "X,request", "METHOD", "the method to send")
	o.Value("H,header", "HEADER", "add a header, or those in @FILE; 'Name:' removes one", s.addHeader)
	toggle(o, &s.headOnly, "I,head", "send HEAD, and print the headers")
	o.String(&s.user, "u,user", "NAME:PASSWORD", "basic authentication")
	o.String(&s.bearer, "oauth2-bearer", "TOKEN", "bearer authentication")
	o.String(&s.userAgent, "A,user-agent", "TEXT", "the User-Agent header")
	o.String(&s.referer, "e,referer", "URL", "the Referer header")
	o.Value("b,cookie", "NAME=VALUE", "send a cookie", func(cookie string) {
		if !strings.Contains(cookie, "=") {
			s.Unsupported("a file of cookies")
		}
		s.cookies = append(s.cookies, cookie)
	})
	o.String(&s.byteRange, "r,range", "FROM-TO", "ask for these bytes")
	toggle(o, &s.compressed, "compressed", "ask for a compressed response, and decompress it")
	toggle(o, &s.noGlob, "g,globoff", "take {} and [] in a URL as they are")
	o.Value("url-query", "DATA", "add to the query, as --data-urlencode would", func(text string) {
		encoded, isEncoded := strings.CutPrefix(text, "+")
		if !isEncoded {
			encoded = s.urlEncoded(text)
		}
		s.query = append(s.query, encoded)
	})
}

func (s *settings) declareBody(o *cli.Options) {
	o.Value("d,data,data-ascii", "DATA", "POST this, or @FILE without its line ends", func(text string) {
		if strings.HasPrefix(text, "@") {
			text = strings.NewReplacer("\r", "", "\n", "").Replace(s.textOrFile(text))
		}
		s.addData(text, "&")
	})
	o.Value("data-binary", "DATA", "POST this, or @FILE as it is", func(text string) { s.addData(s.textOrFile(text), "&") })
	o.Value("data-raw", "DATA", "POST this, even if it starts with @", func(text string) { s.addData(text, "&") })
	o.Value("data-urlencode", "DATA", "POST [NAME=]TEXT or [NAME]@FILE, encoded", func(text string) { s.addData(s.urlEncoded(text), "&") })
	o.Value("json", "DATA", "POST this or @FILE as JSON", func(text string) {
		s.isJSON = true
		s.addData(s.textOrFile(text), "")
	})
	toggle(o, &s.dataInQuery, "G,get", "put the data in the query, and send GET")
	o.Value("F,form", "NAME=TEXT", "POST a multipart form; @FILE uploads, <FILE reads", func(field string) { s.addPart(field, false) })
	o.Value("form-string", "NAME=TEXT", "the same, with the text taken as it is", func(field string) { s.addPart(field, true) })
	appending(o, &s.uploads, "T,upload-file", "FILE", "PUT a file")
}

func (s *settings) declareOutput(o *cli.Options) {
	appending(o, &s.outputs, "o,output", "FILE", "write the next URL's body here")
	o.Flag("O,remote-name", "write it to the file that the URL names", func() { s.outputs = append(s.outputs, remoteName) })
	toggle(o, &s.allRemoteNames, "remote-name-all", "-O for every URL")
	toggle(o, &s.nameFromHeader, "J,remote-header-name", "with -O, prefer the name that the server gives")
	toggle(o, &s.remoteTime, "R,remote-time", "give the file the server's time")
	o.String(&s.outputFolder, "output-dir", "FOLDER", "where -o and -O write")
	toggle(o, &s.createFolders, "create-dirs", "make the output's folders")
	toggle(o, &s.removeOnError, "remove-on-error", "remove the output file after an error")
	o.Value("C,continue-at", "OFFSET", "resume from here, or with - from the file's end", func(text string) {
		s.resumeAt = resumeAtEnd
		if text != "-" {
			s.resumeAt = int64(s.number("-C", text, 0))
		}
	})
	toggle(o, &s.include, "i,include,show-headers", "print the response's headers too")
	o.String(&s.headerFile, "D,dump-header", "FILE", "write the headers here")
	o.Value("w,write-out", "FORMAT", "then print this, with %{http_code} and the like", func(text string) {
		if strings.HasPrefix(text, "@") {
			text = strings.NewReplacer("\r", "", "\n", "").Replace(s.textOrFile(text))
		}
		s.writeOut = text
	})
	toggle(o, &s.silent, "s,silent", "print no errors or warnings")
	toggle(o, &s.showErrors, "S,show-error", "print errors even with -s")
	toggle(o, &s.verbose, "v,verbose", "print the headers of both sides on stderr")
	toggle(o, &s.fail, "f,fail", "fail with 22 and no body at a status of 400 or more")
	toggle(o, &s.failWithBody, "fail-with-body", "the same, but print the body")
	toggle(o, &s.failEarly, "fail-early", "stop at the first URL that fails")
}

func (s *settings) declareTransfer(o *cli.Options) {
	toggle(o, &s.follow, "L,location", "follow redirects, each of which the policy must allow")
	o.Flag("location-trusted", "the same, sending -u to other hosts too", func() { s.follow, s.trustRedirects = true, true })
	o.Value("max-redirs", "N", "follow at most N, or -1 for any number", func(text string) { s.maxRedirects = s.number("--max-redirs", text, -1) })
	for _, status := range []int{web.MovedPermanently, web.Found, web.SeeOther} {
		o.Flag("post"+strconv.Itoa(status), "keep to POST after that status", func() { s.keepsPost[status] = true })
	}
	o.String(&s.protocols, "proto", "LIST", "the schemes to use, such as =https")
	o.String(&s.redirectProtocols, "proto-redir", "LIST", "the same for redirects")
	s.seconds(o, &s.maxTime, "m,max-time", "the time for each transfer")
	s.seconds(o, &s.connectTime, "connect-timeout", "the time for connecting")
	o.Value("max-filesize", "BYTES", "fail if the body is larger", func(text string) {
		s.maxFileSize = units.MustParse(s.Call, strings.ToUpper(text), "option --max-filesize: is badly used here", 0)
	})
	o.Value("retry", "N", "try again after a timeout, 408, 429 or a passing 5xx", func(text string) { s.retries = s.number("--retry", text, 0) })
	s.seconds(o, &s.retryDelay, "retry-delay", "the wait before each retry, which otherwise doubles from 1")
	s.seconds(o, &s.retryMaxTime, "retry-max-time", "start no retry after this time")
	toggle(o, &s.retryAllErrors, "retry-all-errors", "retry after any error but a refusal")
	toggle(o, &s.retryIfRefused, "retry-connrefused", "retry if the server cannot be reached")
}

// declareFixed declares the options about what the host decides.
func declareFixed(c *cli.Call, o *cli.Options) {
	o.Flag("h", "", o.Help)
	o.Flag("V,version", "", func() {
		c.Out.String("curl " + version + " (leash), compatible with the usual command of that name\nProtocols: http https\n")
		c.Exit(0)
	})
	o.NoEffect("k,insecure", "accepted, but TLS is verified all the same")
	o.NoEffect("#,progress-bar,no-progress-meter", "there is no progress meter")
	o.NoEffect("N,no-buffer", "output is never held back")
	o.NoEffect("q,disable,basic,http1.1,http2,1,tlsv1,tlsv1.0,tlsv1.1,tlsv1.2,no-keepalive,tcp-nodelay,no-styled-output", "")
	o.NoEffect("path-as-is", "accepted, but the path is sent as it was checked")
	o.Unsupported("x,proxy", "noproxy", "U,proxy-user", "socks5", "socks5-hostname", "resolve", "connect-to", "unix-socket", "interface",
		"4,ipv4", "6,ipv6", "cacert", "capath", "E,cert", "key", "tlsv1.3", "0,http1.0", "http2-prior-knowledge", "http3",
		"c,cookie-jar", "K,config", "n,netrc", "netrc-file", "digest", "ntlm", "negotiate", "anyauth", "aws-sigv4", "Z,parallel", ":,next",
		"limit-rate", "Y,speed-limit", "y,speed-time", "z,time-cond", "etag-save", "etag-compare", "trace", "trace-ascii", "stderr", "raw", "request-target")
}

func (s *settings) seconds(o *cli.Options, target *time.Duration, names, help string) {
	o.Value(names, "SECONDS", help, func(text string) {
		length, valid := web.ParseSeconds(text)
		if !valid {
			s.Usagef("option --%s: expected a proper numerical parameter", names[strings.LastIndexByte(names, ',')+1:])
		}
		*target = length
	})
}

func (s *settings) number(option, text string, least int) int {
	n, err := strconv.Atoi(text)
	if err != nil || n < least {
		s.Usagef("option %s: expected a proper numerical parameter", option)
	}
	return n
}

func (s *settings) warn(sentence string) {
	if !s.silent {
		s.Stderrf("Warning: %s\n", sentence)
	}
}

// allowsScheme reads a list such as "=https" or "-all,+http".
func allowsScheme(list, scheme string) bool {
	allowed := true
	for item := range strings.SplitSeq(strings.ToLower(list), ",") {
		name := strings.TrimLeft(item, "=+-")
		if name == scheme || name == "all" {
			allowed = !strings.HasPrefix(item, "-")
		} else if strings.HasPrefix(item, "=") {
			allowed = false
		}
	}
	return allowed
}
