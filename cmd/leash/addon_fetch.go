package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/leash/leash/internal/addon"
	"github.com/leash/leash/policies"
)

const (
	unknownSize = -1
	// longestSilence ends a download that has stalled.
	longestSilence = time.Minute
)

var errTooLarge = fmt.Errorf("it is larger than %v", policies.Size(addon.MaxSize))

func isURL(source string) bool { return strings.Contains(source, "://") }

func withoutPassword(source string) string {
	if parsed, err := url.Parse(source); err == nil && isURL(source) {
		return parsed.Redacted()
	}
	return source
}

// fetch copies a file or a download, and returns its SHA-256.
func fetch(ctx context.Context, source string, to io.Writer) (sum string, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(longestSilence, func() { cancel(fmt.Errorf("nothing arrived for %v", longestSilence)) })
	defer watchdog.Stop()
	from, size, err := openSource(ctx, source)
	if err != nil {
		return "", err
	}
	defer closeAfter(&err, from.Close)
	if size > addon.MaxSize {
		return "", errTooLarge
	}
	hash, bar := sha256.New(), newProgressBar(size, "fetching")
	defer func() { _ = bar.Finish() }() // it only draws
	copied, err := io.Copy(io.MultiWriter(to, hash, bar, postponing{watchdog}), io.LimitReader(from, addon.MaxSize+1))
	if copied > addon.MaxSize {
		err = errTooLarge
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// postponing restarts a timer at each write.
type postponing struct{ timer *time.Timer }

func (p postponing) Write(data []byte) (int, error) {
	p.timer.Reset(longestSilence)
	return len(data), nil
}

func openSource(ctx context.Context, source string) (_ io.ReadCloser, size int64, _ error) {
	if isURL(source) {
		return download(ctx, source)
	}
	info, err := os.Stat(source)
	if err != nil {
		return nil, 0, fmt.Errorf("%w; give the add-on's zip, from a release or from `make addons`, or its URL", err)
	}
	size = info.Size()
	if size == 0 || !info.Mode().IsRegular() {
		size = unknownSize
	}
	file, err := os.Open(source)
	return file, size, err
}

func download(ctx context.Context, address string) (_ io.ReadCloser, size int64, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, 0, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, 0, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, 0, errors.Join(fmt.Errorf("the server answered %s", response.Status), response.Body.Close())
	}
	return response.Body, response.ContentLength, nil
}

// newProgressBar draws on a terminal, and nowhere else. Without a size it is a spinner.
func newProgressBar(size int64, label string) *progressbar.ProgressBar {
	const redrawAfter = 100 * time.Millisecond
	return progressbar.NewOptions64(size,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(isTerminal(os.Stderr)),
		progressbar.OptionSetDescription(label), progressbar.OptionShowBytes(size > 0),
		progressbar.OptionThrottle(redrawAfter), progressbar.OptionClearOnFinish(),
	)
}
