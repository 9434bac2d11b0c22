package bridge

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/printable"
	"github.com/spf13/afero"
)

// output is a result, with its blocks sorted by kind. Each text ends with a newline.
type output struct {
	text, structured string
	binaries         []binary
}

type binary struct {
	mimeType string
	data     []byte
}

func outputOf(result *mcp.CallToolResult) (o output) {
	var compact bytes.Buffer
	if result.StructuredContent != nil && json.Compact(&compact, result.RawStructuredContent) == nil {
		o.structured = compact.String() + "\n"
	}
	var text strings.Builder
	line := func(block string) {
		if block != "" {
			text.WriteString(strings.TrimSuffix(block, "\n") + "\n")
		}
	}
	encoded := func(mimeType, block string) {
		data, err := base64.StdEncoding.DecodeString(block)
		if err != nil {
			line(block)
			return
		}
		o.binaries = append(o.binaries, binary{mimeType, data})
	}
	for _, content := range result.Content {
		switch c := content.(type) {
		case mcp.TextContent:
			line(c.Text)
		case mcp.ImageContent:
			encoded(c.MIMEType, c.Data)
		case mcp.AudioContent:
			encoded(c.MIMEType, c.Data)
		case mcp.ResourceLink:
			line(c.URI)
		case mcp.EmbeddedResource:
			switch r := c.Resource.(type) {
			case mcp.TextResourceContents:
				line(r.Text)
			case mcp.BlobResourceContents:
				encoded(r.MIMEType, r.Blob)
			}
		}
	}
	o.text = text.String()
	return o
}

func (o output) asError() error {
	message := strings.TrimSuffix(o.text, "\n")
	if o.structured != "" && !strings.Contains(o.text, strings.TrimSpace(o.structured)) {
		message = strings.TrimSuffix(o.text+o.structured, "\n")
	}
	if message == "" {
		message = "the tool failed without saying why"
	}
	return errors.New(message)
}

// print gives stdout one thing alone, so that it can be redirected or piped. A structured result stands for the
// text, which is meant to be its copy. Text beside an image goes to stderr, and further images go to files.
func (o output) print(p *proc.Process, command string) error {
	toFile := p.File(1) != nil && p.File(1).Disk() != nil
	main, rest := o.text, o.binaries
	if o.structured != "" {
		main = o.structured
	}
	if len(rest) > 0 && (o.structured == "" || toFile) {
		_ = p.WriteString(2, main) // it is only an aside
		main, rest = string(rest[0].data), rest[1:]
	}
	for _, b := range rest {
		const randomLetters = 8
		name := fmt.Sprintf("/tmp/%s-%s", command, strings.ToLower(rand.Text()[:randomLetters]))
		if err := afero.WriteFile(p.FS(), name, b.data, 0o644); err != nil {
			return err
		}
		p.Warn(fmt.Sprintf("%s: a further block (%s) is in %s", command, printable.Line(b.mimeType), name))
	}
	return p.WriteString(1, main)
}
