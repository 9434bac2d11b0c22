package file

import (
	"fmt"
	"strings"
	"time"

	"github.com/leash/leash/internal/strftime"
)

// content reads fields of a file's start. Past its end they are zero.
type content string

func (c content) slice(at, size int) string { return string(c[min(at, len(c)):min(at+size, len(c))]) }

func (c content) big(at, size int) (n int) {
	for _, b := range []byte(c.slice(at, size)) {
		n = n<<8 | int(b)
	}
	return n
}

func (c content) little(at, size int) (n int) {
	for i, b := range []byte(c.slice(at, size)) {
		n |= int(b) << (8 * i)
	}
	return n
}

// describeBinary recognises a format by its signature, or returns "".
func describeBinary(data string) (words, mime string) {
	c := content(data)
	for _, format := range [...]struct {
		at                     int
		signature, words, mime string
		details                func(content) string
	}{
		{0, "\x89PNG\r\n\x1a\n", "PNG image data", "image/png", pngDetails},
		{0, "\xff\xd8\xff", "JPEG image data", "image/jpeg", nil},
		{0, "GIF8", "GIF image data", "image/gif", func(c content) string {
			return fmt.Sprintf(", version %s, %d x %d", c.slice(3, 3), c.little(6, 2), c.little(8, 2))
		}},
		{8, "WEBPVP8", "RIFF (little-endian) data, Web/P image", "image/webp", nil},
		{8, "WAVEfmt", "RIFF (little-endian) data, WAVE audio", "audio/x-wav", nil},
		{4, "ftyp", "ISO Media", "video/mp4", nil},
		{0, "%PDF-", "PDF document", "application/pdf", func(c content) string { return ", version " + c.slice(5, 3) }},
		{0, "\x1f\x8b", "gzip compressed data", "application/gzip", gzipDetails},
		{0, "BZh", "bzip2 compressed data", "application/x-bzip2", func(c content) string { return ", block size = " + c.slice(3, 1) + "00k" }},
		{0, "\xfd7zXZ\x00", "XZ compressed data", "application/x-xz", nil},
		{0, "\x28\xb5\x2f\xfd", "Zstandard compressed data (v0.8+)", "application/zstd", nil},
		{0, "7z\xbc\xaf\x27\x1c", "7-zip archive data", "application/x-7z-compressed", nil},
		{0, "PK\x03\x04", "Zip archive data", "application/zip", func(c content) string {
			method := [...]string{"store", "deflate"}[min(c.little(8, 2), 1)]
			return fmt.Sprintf(", at least v%d.%d to extract, compression method=%s", c.big(4, 1)/10, c.big(4, 1)%10, method)
		}},
		{0, "PK\x05\x06", "Zip archive data (empty)", "application/zip", nil},
		{257, "ustar  \x00", "POSIX tar archive (GNU)", "application/x-tar", nil},
		{257, "ustar\x00", "POSIX tar archive", "application/x-tar", nil},
		{0, "!<arch>\n", "current ar archive", "application/x-archive", nil},
		{0, "\x7fELF", "ELF", "application/x-executable", elfDetails},
		{0, "\xcf\xfa\xed\xfe", "Mach-O 64-bit", "application/x-mach-binary", nil},
		{0, "MZ\x90\x00", "MS-DOS or PE32 executable", "application/x-dosexec", nil},
		{0, "\xca\xfe\xba\xbe", "compiled Java class data", "application/x-java-applet", nil},
		{0, "\x00asm\x01\x00\x00\x00", "WebAssembly (wasm) binary module version 0x1 (MVP)", "application/wasm", nil},
		{0, "SQLite format 3\x00", "SQLite 3.x database", "application/vnd.sqlite3", nil},
		{0, "wOF2", "Web Open Font Format (Version 2)", "font/woff2", nil},
		{0, "wOFF", "Web Open Font Format", "font/woff", nil},
		{0, "OggS\x00", "Ogg data", "audio/ogg", nil},
		{0, "-----BEGIN CERTIFICATE-----", "PEM certificate", "text/plain", nil},
		{0, "-----BEGIN RSA PRIVATE", "PEM RSA private key", "text/plain", nil},
	} {
		if c.slice(format.at, len(format.signature)) != format.signature {
			continue
		} else if format.details != nil {
			format.words += format.details(c)
		}
		return format.words, format.mime
	}
	return "", ""
}

func pngDetails(c content) string {
	if c.slice(12, 4) != "IHDR" {
		return ""
	}
	colors := [8]string{0: " grayscale", 2: "/color RGB", 3: " colormap", 4: " gray+alpha", 6: "/color RGBA"}[c.big(25, 1)&7]
	return fmt.Sprintf(", %d x %d, %d-bit%s, %s", c.big(16, 4), c.big(20, 4), c.big(24, 1), colors, [...]string{"non-interlaced", "interlaced"}[c.big(28, 1)&1])
}

func gzipDetails(c content) (details string) {
	const hasExtra, hasName = 4, 8
	if c.big(3, 1)&(hasExtra|hasName) == hasName {
		name, _, _ := strings.Cut(c.slice(10, 256), "\x00")
		details += `, was "` + name + `"`
	}
	if seconds := c.little(4, 4); seconds > 0 {
		details += ", last modified: " + strftime.Format("%c", time.Unix(int64(seconds), 0).UTC())
	}
	details += [8]string{2: ", max compression", 4: ", max speed"}[c.big(8, 1)&7]
	if c.big(9, 1) == 3 {
		details += ", from Unix"
	}
	if len(c) > 10 && len(c) < sampleSize {
		details += fmt.Sprint(", original size modulo 2^32 ", c.little(len(c)-4, 4))
	}
	return details
}

func elfDetails(c content) string {
	read, order := c.little, "LSB"
	if c.big(5, 1) == 2 {
		read, order = c.big, "MSB"
	}
	kind := [8]string{"no file type", "relocatable", "executable", "shared object", "core file"}[read(16, 2)&7]
	machine := map[int]string{3: ", Intel 80386", 40: ", ARM", 62: ", x86-64", 183: ", ARM aarch64", 243: ", UCB RISC-V"}[read(18, 2)]
	return fmt.Sprintf(" %d-bit %s %s%s", 32*c.big(4, 1), order, kind, machine)
}
