package pretty

import (
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// trailerKey returns the key of a line such as "Signed-off-by: X", or "".
func trailerKey(line string) string {
	key, _, found := strings.Cut(line, ":")
	key = strings.TrimRight(key, " \t")
	if !found || strings.Trim(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return ""
	}
	return key
}

// Trailers returns the items of a message's last paragraph, if that consists of trailers.
func Trailers(message string) (items []string) {
	_, body := gitobject.SplitSubject(message)
	last := ""
	for line := range strings.Lines(strings.TrimRight(body, textdiff.Space)) {
		last += line
		if textdiff.IsBlank(line) {
			last = ""
		}
	}
	trailers, byGit := 0, false
	for line := range strings.SplitSeq(last, "\n") {
		if len(items) > 0 && strings.TrimLeft(line, " \t") != line {
			items[len(items)-1] += "\n" + line
			continue
		}
		generated := strings.HasPrefix(line, "Signed-off-by: ") || strings.HasPrefix(line, "(cherry picked from commit ")
		if generated || trailerKey(line) != "" {
			trailers++
		}
		items, byGit = append(items, line), byGit || generated
	}
	// Beside a trailer that git wrote, a quarter of the lines is enough.
	if trailers == len(items) || (byGit && 4*trailers >= len(items)) {
		return items
	}
	return nil
}

// FormatTrailers expands %(trailers) with its options.
func FormatTrailers(message, optionList string) string {
	options := map[string]string{"key_value_separator": ": "}
	var keys []string
	for option := range strings.SplitSeq(optionList, ",") {
		name, value, hasValue := strings.Cut(option, "=")
		switch {
		case name == "key":
			keys, options["only"] = append(keys, strings.ToLower(strings.TrimSuffix(value, ":"))), "true"
		case !hasValue:
			options[name] = "true"
		case value != "false" && value != "no":
			options[name] = literal(value)
		}
	}
	var shown []string
	for _, item := range Trailers(message) {
		key := trailerKey(item)
		if (key == "" && options["only"] != "") || (len(keys) > 0 && !slices.Contains(keys, strings.ToLower(key))) {
			continue
		}
		if key != "" && optionList != "" {
			item = formatTrailer(key, item, options)
		}
		shown = append(shown, item)
	}
	if separator, given := options["separator"]; given || len(shown) == 0 {
		return strings.Join(shown, separator)
	}
	return strings.Join(shown, "\n") + "\n"
}

func formatTrailer(key, item string, options map[string]string) string {
	_, value, _ := strings.Cut(item, ":")
	value = strings.TrimSpace(value)
	if options["unfold"] != "" {
		value = strings.Join(strings.Fields(value), " ")
	}
	switch {
	case options["keyonly"] != "":
		return key
	case options["valueonly"] != "":
		return value
	}
	return key + options["key_value_separator"] + value
}

// literal expands %n and %xNN.
func literal(text string) string {
	pieces := strings.Split(strings.ReplaceAll(text, "%n", "\n"), "%x")
	for i, piece := range pieces[1:] {
		if code, err := strconv.ParseUint(piece[:min(len(piece), 2)], 16, 8); err == nil && len(piece) >= 2 {
			pieces[i+1] = string([]byte{byte(code)}) + piece[2:]
		}
	}
	return strings.Join(pieces, "")
}
