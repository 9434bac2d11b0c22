// Package wget is the wget command, for plain downloads.
package wget

import (
	"io"
	"strings"
	"time"

	"github.com/leash/leash/internal/httpwire"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
	"github.com/leash/leash/tools/internal/web"
)

// Of several statuses the lowest counts, except that the generic one gives way to any other, and a refusal to none.
const (
	statusGeneric = 1
	statusUsage   = 2
	statusFile    = 3
	statusNetwork = 4
	statusTLS     = 5
	statusLogin   = 6
	statusServer  = 8
	statusRefused = int(httpwire.Refused)
)

const (
	defaultTries     = 20
	defaultRedirects = 20
	defaultWaitRetry = 10 * time.Second
)

// settings holds the command line.
type settings struct {
	*cli.Call
	document, folder, list                             string
	method, user, password                             string
	headers                                            web.Headers
	body                                               []web.Piece
	quiet, terse, showHeaders, spider                  bool
	noClobber, resume, nameFromHeader, keepErrorBodies bool
	keepOwnTime, retryIfRefused                        bool
	tries, maxRedirects                                int
	readTime, connectTime, waitRetry                   time.Duration
	// shared is the one output of -O.
	shared io.Writer
}

// Main is wget.
func Main(c *cli.Call) {
	c.FailStatus = statusUsage
	s := &settings{Call: c, tries: defaultTries, maxRedirects: defaultRedirects, waitRetry: defaultWaitRetry}
	s.headers = web.Headers{{Name: "User-Agent", Value: "Wget/1.21.3"}, {Name: "Accept", Value: "*/*"}, {Name: "Accept-Encoding", Value: "identity"}}
	o := c.Options("[OPTION]... URL...", "Download from the URLs that the policy allows; `leash-help` lists them.")
	s.declareOutput(o)
	s.declareRequest(o)
	urls := o.Parse()
	c.FailStatus = statusGeneric
	if s.list != "" {
		urls = append(urls, strings.Fields(strings.TrimPrefix(string(c.MustRead(s.list)), "\ufeff"))...)
	}
	if len(urls) == 0 {
		c.Usagef("missing URL")
	}
	s.openDocument()
	for _, url := range urls {
		s.noteStatus(s.download(url))
	}
}

func (s *settings) noteStatus(status int) {
	isGraver := status > statusGeneric && status < s.Status && s.Status != statusRefused
	if status == statusRefused || isGraver || (status != 0 && s.Status <= statusGeneric) {
		s.Status = status
	}
}

func (s *settings) declareOutput(o *cli.Options) {
	o.String(&s.document, "O,output-document", "FILE", "write everything here; - is standard output")
	o.String(&s.folder, "P,directory-prefix", "FOLDER", "save files here")
	o.String(&s.list, "i,input-file", "FILE", "download the URLs in this file too")
	o.Bool(&s.quiet, "q,quiet", "print nothing")
	o.Bool(&s.terse, "no-verbose", "print one line for each file (-nv)")
	o.Bool(&s.noClobber, "no-clobber", "skip a file that exists (-nc)")
	o.Value("n", "", "", func(letter string) {
		s.terse, s.noClobber = s.terse || letter == "v", s.noClobber || letter == "c"
		if letter != "v" && letter != "c" && letter != "d" {
			s.Unsupported("option '-n" + letter + "'")
		}
	})
	o.Bool(&s.showHeaders, "S,server-response", "print the response's headers")
	o.Bool(&s.spider, "spider", "only check that the file exists")
	o.Bool(&s.resume, "c,continue", "get the rest of a file")
	o.Bool(&s.nameFromHeader, "content-disposition", "use the name that the server gives")
	o.Bool(&s.keepErrorBodies, "content-on-error", "save the body of an error too")
	o.Bool(&s.keepOwnTime, "no-use-server-timestamps", "do not give a file the server's time")
	o.NoEffect("v,verbose,show-progress,no-directories,no-hsts,no-cookies,no-config,auth-no-challenge", "")
	o.Value("progress", "", "", func(string) {})
	o.NoEffect("no-check-certificate", "accepted, but TLS is verified all the same")
	o.Flag("h", "", o.Help)
	o.Flag("V", "", o.Version)
	o.Unsupported("r,recursive", "m,mirror", "p,page-requisites", "k,convert-links", "l,level", "N,timestamping", "x,force-directories", "b,background",
		"o,output-file", "a,append-output", "e,execute", "A,accept", "R,reject", "load-cookies", "save-cookies", "limit-rate", "w,wait",
		"ca-certificate", "certificate", "no-proxy", "4,inet4-only", "6,inet6-only", "compression", "trust-server-names", "save-headers")
}

func (s *settings) declareRequest(o *cli.Options) {
	setHeader := func(name, value string) {
		s.headers = append(s.headers.Without(name), web.Header{Name: name, Value: strings.TrimSpace(value)})
	}
	o.Value("header", "HEADER", "add a header", func(line string) {
		name, value, found := strings.Cut(line, ":")
		if !found || strings.ContainsAny(line, "\r\n") {
			s.Fatalf("--header: Invalid header %s.", cli.QuoteValue(line))
		}
		setHeader(name, value)
	})
	o.Value("U,user-agent", "TEXT", "the User-Agent header", func(text string) { setHeader("User-Agent", text) })
	o.Value("referer", "URL", "the Referer header", func(text string) { setHeader("Referer", text) })
	o.String(&s.user, "user,http-user", "NAME", "the user, for basic authentication")
	o.String(&s.password, "password,http-password", "TEXT", "the password")
	o.String(&s.method, "method", "METHOD", "the method to send")
	o.Value("post-data,body-data", "TEXT", "send this body, by POST unless --method says", func(text string) { s.body = []web.Piece{{Text: text}} })
	o.Value("post-file,body-file", "FILE", "the same, from a file", func(name string) { s.body = []web.Piece{{File: name}} })
	o.Value("t,tries", "N", "try a broken download N times; 0 or inf is no limit", func(text string) {
		s.tries = units.MustCount(s.Call, strings.Replace(text, "inf", "0", 1), "--tries: Invalid number", 0)
	})
	o.Bool(&s.retryIfRefused, "retry-connrefused", "try again if the server cannot be reached")
	o.Value("max-redirect", "N", "follow at most N redirects", func(text string) {
		s.maxRedirects = units.MustCount(s.Call, text, "--max-redirect: Invalid number", 0)
	})
	s.seconds(o, "T,timeout", "both of the next two", &s.connectTime, &s.readTime)
	s.seconds(o, "connect-timeout", "the time for connecting", &s.connectTime)
	s.seconds(o, "read-timeout", "the longest wait for the server", &s.readTime)
	s.seconds(o, "waitretry", "the longest wait between tries", &s.waitRetry)
}

func (s *settings) seconds(o *cli.Options, names, help string, targets ...*time.Duration) {
	o.Value(names, "SECONDS", help, func(text string) {
		length, valid := web.ParseSeconds(strings.TrimSuffix(text, "s"))
		if !valid {
			s.Fatalf("Invalid time period %s", cli.QuoteValue(text))
		}
		for _, target := range targets {
			*target = length
		}
	})
}

// openDocument empties the file of -O before anything is fetched, as wget does.
func (s *settings) openDocument() {
	_, missing := sys.Stat(s.document)
	switch {
	case s.document == "-":
		s.shared = sys.Stdout
	case s.document == "" || s.resume || s.spider:
	case s.noClobber && missing == nil:
		s.logf("File %s already there; not retrieving.\n", cli.QuoteValue(s.document))
		s.Exit(statusGeneric)
	default:
		file, err := sys.Create(s.document)
		s.Check(s.document, err)
		s.shared = file
	}
}

// logf prints unless -q is given.
func (s *settings) logf(format string, args ...any) {
	if !s.quiet {
		s.Stderrf(format, args...)
	}
}

// detailf prints unless -q or -nv is given.
func (s *settings) detailf(format string, args ...any) {
	if !s.terse {
		s.logf(format, args...)
	}
}
