package archive

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/cli"
)

// The sizes of the ustar format, and where the fields of a header start.
const (
	blockSize, recordSize      = 512, 20 * 512
	longestName, longestFolder = 100, 155

	modeAt, sumAt, typeAt, folderAt = 100, 148, 156, 345
)

// tarWriter writes the very bytes that git does, so that an archive's checksum is the same. archive/tar's differ.
type tarWriter struct {
	out     *cli.Writer
	time    int64
	written int
}

func (w *tarWriter) write(data []byte) {
	w.out.Bytes(data)
	padding := -len(data) & (blockSize - 1)
	w.out.Repeat(0, padding)
	w.written += len(data) + padding
}

type header struct {
	name, folder, link string
	kind               byte
	mode               int
}

func (w *tarWriter) entry(h header, data []byte) {
	field := func(text string, size int) string { return text + strings.Repeat("\x00", size-len(text)) }
	const noNumber, ownerSize = "0000000\x00", 32
	block := make([]byte, blockSize)
	copy(block, h.name)
	copy(block[modeAt:], fmt.Sprintf("%07o\x00%s%[2]s%011[3]o\x00%011o\x00        ", h.mode, noNumber, len(data), w.time))
	copy(block[typeAt:], string(h.kind)+field(h.link, longestName)+"ustar\x0000"+strings.Repeat(field("root", ownerSize), 2)+noNumber+noNumber)
	copy(block[folderAt:], h.folder)
	sum := 0
	for _, b := range block {
		sum += int(b)
	}
	copy(block[sumAt:], fmt.Sprintf("%07o\x00", sum))
	w.write(block)
	w.write(data)
}

// record is a line of an extended header, which begins with its own length.
func record(key, value string) string {
	line := " " + key + "=" + value + "\n"
	return strconv.Itoa(len(line)+len(strconv.Itoa(len(line)+len(strconv.Itoa(len(line)))))) + line
}

func (w *tarWriter) comment(text string) {
	w.entry(header{name: "pax_global_header", kind: 'g', mode: 0o666}, []byte(record("comment", text)))
}

func (w *tarWriter) add(name string, e gitobject.Entry, data []byte) {
	h, extended := header{name: name, kind: '5', mode: 0o775}, ""
	if len(name) > longestName {
		slash := max(strings.LastIndexByte(name[:min(len(name)-1, longestFolder)], '/'), 0)
		h.folder, h.name = name[:slash], name[slash+1:]
		if slash == 0 || len(h.name) > longestName {
			h.folder, h.name, extended = "", e.ID.String()+".data", record("path", name)
		}
	}
	switch e.Mode {
	case gitobject.ModeFile:
		h.kind, h.mode = '0', 0o664
	case gitobject.ModeExecutable:
		h.kind = '0'
	case gitobject.ModeLink:
		h.kind, h.mode, h.link, data = '2', 0o777, string(data), nil
		if len(h.link) > longestName {
			h.link, extended = "see "+e.ID.String()+".paxheader", extended+record("linkpath", h.link)
		}
	}
	if extended != "" {
		w.entry(header{name: e.ID.String() + ".paxheader", kind: 'x', mode: 0o666}, []byte(extended))
	}
	w.entry(h, data)
}

// finish writes two empty blocks, and fills the last record.
func (w *tarWriter) finish() {
	w.write(make([]byte, 2*blockSize))
	w.out.Repeat(0, (recordSize-w.written%recordSize)%recordSize)
}
