// Package redact keeps values from the host's environment out of logs and listings.
package redact

import (
	"slices"
	"strings"
)

const (
	mark = "[REDACTED]"
	// shortest is the length from which a secret is looked for inside other text.
	// Replacing every "1" or "on" would leave nothing readable.
	shortest = 4
)

// Redactor replaces secrets.
type Redactor struct {
	secrets  []string
	replacer *strings.Replacer
}

// New returns a redactor of the secrets.
func New(secrets []string) *Redactor {
	// The longest go first, in case one holds another.
	secrets = slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= shortest {
			pairs = append(pairs, secret, mark)
		}
	}
	return &Redactor{secrets, strings.NewReplacer(pairs...)}
}

// Value returns text without the secrets.
func (r *Redactor) Value(text string) string {
	if text != "" && slices.Contains(r.secrets, text) {
		return mark
	}
	return r.replacer.Replace(text)
}
