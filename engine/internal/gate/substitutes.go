package gate

import (
	"slices"
	"strings"
)

// substitutes lists what to use in place of commands that agents reach for. The advice starts with the command that it needs.
var substitutes = []struct{ missing, use, purpose string }{
	{"perl", "sed -i", "for `perl -pi`"},
	{"perl ruby", "awk", "for other one-liners"},
	{"vi vim nvim nano emacs ed ex", "sed -i", "to edit a line"},
	{"vi vim nvim nano emacs ed ex", "apply_patch", "to edit more"},
	{"node", "jq", "for JSON"},
	{"ag ack", "rg", ""},
	{"fd fdfind locate gfind", "find", ""},
	{"bat batcat", "cat", ""},
	{"exa eza", "ls", ""},
	{"gsed sd", "sed", ""},
	{"ggrep pcregrep pcre2grep", "grep -P", ""},
	{"mawk", "awk", ""},
	{"wget http", "curl", ""},
	{"rsync", "cp -a", ""},
	{"colordiff delta sdiff", "diff", ""},
	{"md5", "md5sum", ""},
	{"openssl", "sha256sum", "for a digest"},
	{"7z 7za", "unzip", ""},
	{"dc", "bc", ""},
	{"top htop pstree", "ps", ""},
	{"killall", "pkill", ""},
	{"pidof", "pgrep", ""},
	{"zsh dash ksh ash fish", "bash", ""},
	{"shellcheck", "bash -n", "to check the syntax"},
	{"man info", "leash-help NAME", ""},
}

// substituteFor names the allowed commands that do a missing one's job, or returns "".
func (r *Rules) substituteFor(name string) string {
	var advice []string
	for _, s := range substitutes {
		command, _, _ := strings.Cut(s.use, " ")
		program := r.programs[command]
		if program != nil && program.Forbidden == "" && slices.Contains(strings.Fields(s.missing), name) {
			advice = append(advice, strings.TrimSpace("`"+s.use+"` "+s.purpose))
		}
	}
	return strings.Join(advice, ", or ")
}
