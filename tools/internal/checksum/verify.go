package checksum

import (
	"crypto/sha1"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// claim is a line of a checksum list.
type claim struct{ algorithm, sum, name string }

func (s *Summer) parseClaim(line string) (claim, bool) {
	line, escaped := strings.CutPrefix(strings.TrimLeft(line, " \t"), `\`)
	k := claim{algorithm: s.Algorithm}
	tag, rest, _ := strings.Cut(line, "(")
	tag = strings.TrimSpace(tag)
	if strings.Contains(rest, ")") && (tag == s.Algorithm || ((s.Name == "cksum" || s.Name == "shasum") && NewHash(tag) != nil)) {
		end := strings.LastIndexByte(rest, ')')
		k = claim{tag, strings.TrimLeft(rest[end+1:], " \t="), rest[:end]}
	} else if i := strings.IndexAny(line, " \t"); i > 0 && i+1 < len(line) {
		k.sum, k.name = line[:i], line[i+1:]
		if len(k.name) > 1 && (k.name[0] == ' ' || k.name[0] == '*') {
			k.name = k.name[1:]
		}
	}
	if escaped {
		k.name = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r").Replace(k.name)
	}
	sum, err := hex.DecodeString(k.sum)
	if s.Name == "shasum" && len(k.sum) > 2*sha1.Size { // it goes by the length
		k.algorithm = "SHA" + strconv.Itoa(4*len(k.sum))
	}
	h := NewHash(k.algorithm)
	return k, err == nil && h != nil && len(sum) == h.Size()
}

// The outcomes of a line.
const (
	malformed = iota
	unreadable
	different
	matching
	skipped
)

func (s *Summer) verify(f sys.File, list string) error {
	data, err := f.ReadAll()
	if list == "-" {
		list = "standard input"
	}
	var counts [skipped + 1]int
	for i, line := range lines.All(data, '\n') {
		text := strings.TrimSuffix(string(line), "\r")
		if text == "" || text[0] == '#' {
			continue
		}
		if k, ok := s.parseClaim(text); ok && (k.name != "-" || f != sys.Stdin) {
			counts[s.test(k)]++
			continue
		}
		counts[malformed]++
		if s.chatter == 'w' {
			s.Warnf("%s: %d: improperly formatted %s checksum line", cli.QuoteIfNeeded(list), i+1, s.Algorithm)
		}
	}
	if err == nil {
		s.summarize(counts, cli.QuoteIfNeeded(list))
	}
	return err
}

func (s *Summer) test(k claim) (outcome int) {
	sum, verdict := "", "OK"
	f, err := cli.OpenInput(k.name)
	if err == nil {
		sum, err = digest(k.algorithm, f)
		f.Release()
	}
	outcome = matching
	switch {
	case err == sys.ENOENT && s.ignoreMissing:
		return skipped
	case err != nil:
		s.Warnf("%s: %v", cli.QuoteIfNeeded(k.name), err)
		outcome, verdict = unreadable, "FAILED open or read"
	case !strings.EqualFold(sum, k.sum):
		outcome, verdict = different, "FAILED"
	}
	if name, mark := escape(k.name); strings.Contains(k.name, "\n") {
		k.name = mark + name
	}
	if s.chatter != 's' && (s.chatter != 'q' || outcome != matching) {
		s.Out.String(k.name + ": " + verdict + "\n")
	}
	return outcome
}

func (s *Summer) summarize(counts [skipped + 1]int, list string) {
	if counts == [skipped + 1]int{malformed: counts[malformed]} {
		s.Errorf("%s: no properly formatted checksum lines found", list)
		return
	}
	if counts[unreadable]+counts[different] > 0 || counts[matching] == 0 || (s.strict && counts[malformed] > 0) {
		s.Status = 1
	}
	if s.chatter == 's' {
		return
	}
	for i, words := range [...][3]string{
		malformed:  {"line is", "lines are", "improperly formatted"},
		unreadable: {"listed file", "listed files", "could not be read"},
		different:  {"computed checksum", "computed checksums", "did NOT match"},
	} {
		if counts[i] > 0 {
			s.Warnf("WARNING: %d %s %s", counts[i], words[min(counts[i]-1, 1)], words[2])
		}
	}
	if s.ignoreMissing && counts[matching] == 0 {
		s.Warnf("%s: no file was verified", list)
	}
}
