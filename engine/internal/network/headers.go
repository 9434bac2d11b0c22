package network

import (
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// connectionHeaders are about one hop. With Connection, a script could have a proxy drop an injected header.
var connectionHeaders = []string{
	"Connection", "Keep-Alive", "Proxy-Connection", "Proxy-Authorization", "Te", "Trailer", "Transfer-Encoding", "Upgrade", "Expect",
}

// overridingHeaders make common servers act on another method, host or path than the one that was checked.
var overridingHeaders = []string{
	"X-Http-Method-Override", "X-Http-Method", "X-Method-Override", "X-Original-Url", "X-Rewrite-Url", "X-Forwarded-Host", "Forwarded",
}

// usualName spells a header's name as servers compare it, many of which read an underscore as a hyphen.
func usualName(name string) string {
	return http.CanonicalHeaderKey(strings.ReplaceAll(name, "_", "-"))
}

// overriding returns a header of the script's that would get around the allowlist, or "".
func overriding(headers http.Header) string {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if slices.Contains(overridingHeaders, usualName(name)) {
			return name
		}
	}
	return ""
}

// inject puts the policy's headers in place of the script's, and returns the names of those that gave way.
func inject(headers http.Header, injected map[string]string) (replaced []string) {
	for name, value := range injected {
		for own := range headers {
			if usualName(own) == usualName(name) {
				delete(headers, own)
				replaced = append(replaced, own)
			}
		}
		headers.Set(name, value)
	}
	slices.Sort(replaced)
	return replaced
}

// keepDecodable takes out of Accept-Encoding what leash could not look into.
func keepDecodable(headers http.Header) {
	var kept []string
	for item := range strings.SplitSeq(strings.Join(headers.Values("Accept-Encoding"), ","), ",") {
		name, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(item)), ";")
		if name == "identity" || decoders[name] != nil {
			kept = append(kept, strings.TrimSpace(item))
		}
	}
	headers.Del("Accept-Encoding")
	if len(kept) > 0 {
		headers.Set("Accept-Encoding", strings.Join(kept, ", "))
	}
}

// isPublic reports whether a header only chooses a format. Redacting its value, such as application/json, would damage responses.
func isPublic(name string) bool {
	return strings.HasPrefix(name, "Accept") || strings.HasSuffix(name, "-Version") || name == "Content-Type" || name == "User-Agent"
}

// secretsIn returns what must not come back of some injected headers, in the forms in which servers usually echo it.
func secretsIn(headers map[string]string, fromEnvironment []string) []string {
	var plain, forms []string
	for name, value := range headers {
		for _, secret := range fromEnvironment {
			if strings.Contains(value, secret) {
				plain = append(plain, secret)
			}
		}
		if !isPublic(name) {
			plain = append(append(plain, value), credentialsIn(name, value)...)
		}
	}
	for _, secret := range plain {
		quoted := strconv.Quote(secret)
		quoted = quoted[1 : len(quoted)-1]
		forms = append(forms, secret, quoted, strings.ReplaceAll(quoted, "/", `\/`), url.QueryEscape(secret), url.PathEscape(secret))
	}
	slices.Sort(forms)
	return slices.DeleteFunc(slices.Compact(forms), func(form string) bool { return form == "" })
}

// credentialsIn returns the parts of a header's value that are of use on their own.
func credentialsIn(name, value string) (parts []string) {
	if name == "Cookie" {
		cookies, _ := http.ParseCookie(value) // the whole value is a secret in any case
		for _, cookie := range cookies {
			parts = append(parts, cookie.Value)
		}
		return parts
	}
	scheme, token, hasScheme := strings.Cut(value, " ")
	if !hasScheme || !strings.HasSuffix(name, "Authorization") {
		return nil
	}
	parts = append(parts, strings.TrimSpace(token))
	decoded, err := base64.StdEncoding.DecodeString(parts[0])
	if err == nil && strings.EqualFold(scheme, "Basic") {
		user, password, _ := strings.Cut(string(decoded), ":")
		if password == "" {
			password = user // some services take their key as the user's name
		}
		parts = append(parts, string(decoded), password)
	}
	return parts
}
