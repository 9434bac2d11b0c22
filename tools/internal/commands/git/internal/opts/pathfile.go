package opts

import (
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/quote"
)

// PathFile declares --pathspec-from-file, whose paths join those after "--".
func (p *Parser) PathFile() {
	p.String(&p.pathFile, "pathspec-from-file")
	p.Bool(&p.pathFileHasNuls, "pathspec-file-nul")
}

// ParseWithPathFile is Parse for a command that has declared PathFile.
func (p *Parser) ParseWithPathFile(args []string) Operands {
	operands := p.Parse(args)
	if p.pathFile == "" {
		return operands
	}
	data, err := cli.ReadInput(p.pathFile)
	if err != nil {
		fail.Fatalf("could not open '%s' for reading: %v", p.pathFile, err)
	}
	end := "\n"
	if p.pathFileHasNuls {
		end = "\x00"
	}
	for line := range strings.SplitSeq(strings.TrimSuffix(string(data), end), end) {
		if !p.pathFileHasNuls {
			line = strings.TrimSuffix(line, "\r")
			if unquoted, _, isQuoted := quote.Cut(line); isQuoted {
				line = unquoted
			}
		}
		if len(data) > 0 {
			operands.Paths, operands.Dashes = append(operands.Paths, line), true
		}
	}
	return operands
}
