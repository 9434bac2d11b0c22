// Package leash is a policy-enforced shell for AI agents. It has no code of its
// own: run cmd/leash, or import the engine package.
package leash
