package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAnAPIOverMCP(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		token := r.Header.Get("Authorization")
		_, _ = fmt.Fprintf(w, `{"known": %t, "echo": %q, "body": %q}`, token == "Bearer the-hosts-own", token, body)
	}))
	defer server.Close()
	policy := fmt.Sprintf(`{extends: default, network: {allow: [{url: "%s/v1", confirm: [POST], headers: {Authorization: "Bearer ${API_TOKEN}"}}]}}`, server.URL)
	eachRevision(t, func(t *testing.T, revision string) {
		p := newProject(t, "api.yaml", policy)
		p.env = []string{"API_TOKEN=the-hosts-own"}
		s := p.connect(revision, func(question string) string {
			if strings.Contains(question, "POST "+server.URL+"/v1") && strings.HasSuffix(strings.TrimSpace(question), "wanted") {
				return "accept"
			}
			return "decline"
		}, "-p", "api.yaml", "--env", "A="+server.URL)
		s.expect("curl -sSf $A/v1/me | jq -c '[.known, .echo]'", "## STDOUT\n[true,\"[REDACTED]\"]\n\n## EXIT CODE\n0")
		s.expect("curl -s -d wanted $A/v1 | jq -r .body", "## STDOUT\nwanted\n\n## EXIT CODE\n0")
		s.expectParts(arguments{Script: "curl -s -d other $A/v1"}, "## EXIT CODE\n126\n\n## BLOCKED\ncurl: POST ", "network.allow.confirm", "declined")
	})
}
