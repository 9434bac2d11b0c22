package unzip

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/zipformat"
)

func totals(files []*zip.File) (plain, packed uint64) {
	for _, f := range files {
		plain, packed = plain+f.UncompressedSize64, packed+f.CompressedSize64
	}
	return plain, packed
}

// method names a member's compression in one of two spellings.
func method(f *zip.File, stored, deflated string) string {
	switch f.Method {
	case zip.Store:
		return stored
	case zip.Deflate:
		return deflated + string("NXFS"[f.Flags>>1&3])
	}
	return fmt.Sprintf("u%03d", f.Method)
}

func (u *unzipper) listAll(files []*zip.File) {
	plain, packed := totals(files)
	head := "  Length      Date    Time    Name\n---------  ---------- -----   ----\n"
	foot := fmt.Sprintf("---------%21s-------\n%9d%21[1]s", "", plain)
	if u.verbose {
		head = " Length   Method    Size  Cmpr    Date    Time   CRC-32   Name\n--------  ------  ------- ---- ---------- ----- --------  ----\n"
		foot = fmt.Sprintf("--------          -------  ---%28s-------\n%8d         %8d %3d%%%28[1]s", "", plain, packed, zipformat.Percent(plain, packed))
	}
	if u.quiet < 2 {
		u.Out.String(head)
	}
	for _, f := range files {
		when, name := zipformat.Modified(f, u.zone).Format("2006-01-02 15:04"), printable(f.Name, "")
		if u.verbose {
			u.Out.Printf("%8d  %-7s%8d %3d%% %s %08x  %s\n", f.UncompressedSize64, method(f, "Stored", "Defl:"), f.CompressedSize64,
				zipformat.Percent(f.UncompressedSize64, f.CompressedSize64), when, f.CRC32, name)
		} else {
			u.Out.Printf("%9d  %s   %s\n", f.UncompressedSize64, when, name)
		}
	}
	if u.quiet < 2 {
		u.Out.String(foot + countFiles(len(files)) + "\n")
	}
	if len(files) == 0 {
		u.Status = noMatch
	}
}

// Zipinfo is the zipinfo command.
func Zipinfo(c *cli.Call) {
	u, o := newUnzipper(c, "List a zip archive's members, or those that match.")
	var form byte
	var header, footer, sortableTime bool
	o.Number = func(digits string) {
		form = digits[0]
		if digits != "1" && digits != "2" {
			c.Usagef("invalid option -- '%s'", digits)
		}
	}
	cli.Assign(o, &form, 's', "s", "the usual listing; -1 gives only names")
	cli.Assign(o, &form, 'm', "m", "add the saving")
	cli.Assign(o, &form, 'l', "l", "add the compressed size")
	o.Bool(&header, "h", "print the heading")
	o.Bool(&footer, "t", "print the totals")
	o.Bool(&sortableTime, "T", "print times as digits")
	o.Unsupported("v", "z", "M")
	r, info := u.open(o)
	files, rows := u.chosen(r), form != 0 || (!header && !footer) || u.includes != nil
	if form == '1' {
		header, footer = false, false
	} else if rows && form != '2' && u.includes == nil && u.excludes == nil {
		header, footer = true, true
	}
	if header {
		c.Out.Printf("Archive:  %s\nZip file size: %d bytes, number of entries: %d\n", u.archive, info.Size, len(r.File))
	}
	for i := 0; rows && i < len(files); i++ {
		if form != '1' && form != '2' {
			u.describe(files[i], form, sortableTime)
		}
		c.Out.String(printable(files[i].Name, "") + "\n")
	}
	if plain, packed := totals(files); footer {
		c.Out.Printf("%s, %d bytes uncompressed, %d bytes compressed:  %.1f%%\n", countFiles(len(files)), plain, packed, zipformat.Saving(plain, packed))
	}
	u.reportUnmatched(u.Stderrf)
}

func (u *unzipper) describe(f *zip.File, form byte, sortableTime bool) {
	system, version, format := "fat", f.CreatorVersion&0xff, "06-Jan-02 15:04"
	if f.CreatorVersion>>8 == zipformat.UnixCreator {
		system = "unx"
	}
	hasExtra, hasDescriptor := min(len(f.Extra), 1), int(f.Flags>>3&1)
	u.Out.Printf("%s  %d.%d %s %8d %c%c", filemode.String(modeOf(f)), version/10, version%10, system, f.UncompressedSize64,
		contentKind(f), "-xlX"[hasExtra+2*hasDescriptor])
	switch form {
	case 'm':
		u.Out.Printf("%3d%%", zipformat.Percent(f.UncompressedSize64, f.CompressedSize64))
	case 'l':
		u.Out.Printf(" %8d", f.CompressedSize64)
	}
	if sortableTime {
		format = "20060102.150405"
	}
	u.Out.Printf(" %s %s ", method(f, "stor", "def"), zipformat.Modified(f, u.zone).Format(format))
}

// contentKind tells text from binary by a member's start, as the library hides the flag that says so.
func contentKind(f *zip.File) byte {
	content, err := f.Open()
	if err != nil {
		return 'b'
	}
	start, err := io.ReadAll(io.LimitReader(content, 1024))
	if err != nil || len(start) == 0 || modeOf(f).IsSymlink() || bytes.IndexByte(start, 0) >= 0 {
		return 'b'
	}
	return 't'
}
