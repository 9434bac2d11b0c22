package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const (
	keyPrefix    = "LEASH_APIKEY_"
	policySuffix = "_POLICY"
)

// apiKey is a bearer key. An empty policy stands for the server's own.
type apiKey struct{ name, secret, policy string }

// apiKeys reads the keys from an environment. No error holds a secret.
func apiKeys(environment []string) (keys []apiKey, err error) {
	values := map[string]string{}
	for _, pair := range environment {
		variable, value, _ := strings.Cut(pair, "=")
		if name, isKey := strings.CutPrefix(variable, keyPrefix); isKey {
			values[name] = strings.TrimSpace(value) // a file of variables may have CRLF
		}
	}
	validName, owners := regexp.MustCompile(`^\w{1,64}$`), map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := values[name]
		keyName, isPolicy := strings.CutSuffix(name, policySuffix)
		switch {
		case value == "":
			return nil, fmt.Errorf("%s%s is empty", keyPrefix, name)
		case isPolicy && values[keyName] == "":
			return nil, fmt.Errorf("%s%s names a policy, but there is no key %s%s", keyPrefix, name, keyPrefix, keyName)
		case isPolicy:
			continue
		case !validName.MatchString(name):
			return nil, fmt.Errorf("%s%s: a key's name has up to 64 letters, digits and underscores", keyPrefix, name)
		case owners[value] != "":
			return nil, fmt.Errorf("the keys %s and %s are the same", owners[value], name)
		}
		owners[value] = name
		keys = append(keys, apiKey{name, value, values[name+policySuffix]})
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("there is no key: set %sNAME to a long random text, which clients send as a bearer token", keyPrefix)
	}
	return keys, nil
}
