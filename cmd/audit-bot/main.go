// Audit-bot is a security reviewer: a model whose only tool is execute_shell
// under the audit policy. docs/audit-bot.md describes its settings.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"time"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/policies"
)

type settings struct {
	project, languages, reportDir string
	baseURL, model, key           string
	turns, contextBytes           int
}

const howToConfigure = `no model is configured. Point audit-bot at an OpenAI-compatible endpoint:

  export OPENAI_BASE_URL=http://localhost:11434/v1   # the endpoint is sent the project's code
  export OPENAI_MODEL=NAME
  export OPENAI_API_KEY=KEY                          # if it needs one`

func readSettings(getenv func(string) string) (s settings, err error) {
	s = settings{
		project: getenv("PROJECT_DIR"), languages: cmp.Or(getenv("LANGUAGES"), "not given; find out"), reportDir: cmp.Or(getenv("REPORT_DIR"), "."),
		baseURL: getenv("OPENAI_BASE_URL"), model: getenv("OPENAI_MODEL"), key: getenv("OPENAI_API_KEY"),
	}
	number := func(name, fallback string, least int) int {
		n, bad := strconv.Atoi(cmp.Or(getenv(name), fallback))
		if bad != nil || n < least {
			err = errors.Join(err, fmt.Errorf("%s must be a whole number of at least %d", name, least))
		}
		return n
	}
	s.turns, s.contextBytes = number("MAX_TURNS", "80", 10), number("MAX_CONTEXT_BYTES", "200000", 20000)
	if s.baseURL == "" || s.model == "" {
		err = errors.Join(err, errors.New(howToConfigure))
	}
	if s.project == "" {
		err = errors.Join(err, errors.New("set PROJECT_DIR to the folder to review"))
	}
	return s, err
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	s, err := readSettings(os.Getenv)
	if err == nil {
		err = run(ctx, s, os.Stderr)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "audit-bot:", printable.Text(err.Error()))
		os.Exit(1)
	}
}

// run reviews the project and writes a report, even if the review is cut short.
func run(ctx context.Context, s settings, progress io.Writer) (err error) {
	policy, err := policies.Load("audit")
	if err != nil {
		return err
	}
	policy.Execution.MaxOutputBytes = min(policy.Execution.MaxOutputBytes, policies.Size(s.contextBytes/8))
	e, err := engine.New(engine.Config{Policy: policy})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	sandbox, err := e.NewSandbox(engine.SandboxConfig{Mounts: []engine.Mount{{Source: s.project}}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sandbox.Close()) }()
	// The file comes first, so that no review is paid for and then lost.
	name := filepath.Join(s.reportDir, "report_"+time.Now().Format("20060102_150405")+".md")
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	r, err := newReview(ctx, s, sandbox, progress)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	r.conduct(ctx)
	_, err = io.WriteString(file, r.report())
	r.say("wrote %s with %d finding(s)", name, len(r.findings))
	return errors.Join(r.failure, err, file.Close())
}
