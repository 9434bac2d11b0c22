package httpserver

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// After this long the server forgets what a silent client said of itself. Its session goes on.
	sessionMemory = time.Hour
	maxSessions   = 10_000
)

var errNoSession = refusal{http.StatusNotFound, "there is no such session; initialize a new one"}

// sessions makes one key's session ids. Each is signed with the key, so it holds after a restart and on every replica.
type sessions struct {
	secret []byte
	// remembered counts those that are in memory.
	remembered atomic.Int64

	mu sync.Mutex
	// closed and closedEarlier hold the latest that their clients have ended.
	closed, closedEarlier map[string]bool
}

func (s *sessions) sign(random string) string {
	const signatureBytes = 16
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte("session " + random))
	return random + "-" + hex.EncodeToString(mac.Sum(nil)[:signatureBytes])
}

func (s *sessions) isOpen(id string) bool {
	random, _, _ := strings.Cut(id, "-")
	signed := hmac.Equal([]byte(id), []byte(s.sign(random)))
	s.mu.Lock()
	defer s.mu.Unlock()
	return signed && !s.closed[id] && !s.closedEarlier[id]
}

func (s *sessions) close(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed == nil || len(s.closed) == maxSessions {
		s.closed, s.closedEarlier = map[string]bool{}, s.closed
	}
	s.closed[id] = true
}

// Generate, Validate and Terminate are mcp-go's SessionIdManager.
func (s *sessions) Generate() string { return s.sign(rand.Text()) }

func (s *sessions) Validate(id string) (isTerminated bool, err error) { return !s.isOpen(id), nil }

// Terminate does nothing, because mcp-go also calls it for a session that is only idle.
func (s *sessions) Terminate(string) (isNotAllowed bool, err error) { return false, nil }
