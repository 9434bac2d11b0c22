package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/leash/leash/engine/internal/history"
	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/record"
	codes "modernc.org/sqlite/lib"
)

// A file up to this size is checked whole when it is opened. In a larger one each content is checked as it is read.
const checkedWhole = 2 << 20

// Update is what a file holds that this process has not seen.
type Update struct {
	// Other is set if it is no database, and then nothing else is. It may be a tar of format 1.
	Other bool
	// Whole is set if Batch is all that the file holds, rather than what was added.
	Whole   bool
	Batch   record.Batch
	Note    []byte
	History history.Index
}

// Read calls adopt if the file has changed since it was last read or written. A missing or empty one has not.
// If adopt fails, the next Read starts afresh.
func (f *File) Read(adopt func(Update) error) (err error) {
	defer func() {
		if err != nil {
			f.rawHead, f.other, err = nil, nil, explained(err)
		}
	}()
	var raw []byte
	info, opened, err := f.reopen()
	if opened {
		// Another file may have been copied over it, so this too can find no database.
		err = f.db.readHead.QueryRow().Scan(&raw)
	}
	switch {
	case codeOf(err) == codes.SQLITE_NOTADB:
		f.rawHead, f.other = nil, info
		return adopt(Update{Other: true})
	case err != nil || !opened:
		return err
	}
	if f.rawHead != nil && bytes.Equal(raw, f.rawHead) {
		return nil
	}
	var update Update
	var now head
	err = f.db.transaction("BEGIN", func() (err error) {
		now, raw, err = f.db.head()
		if err != nil {
			return err
		}
		if f.rawHead == nil && info.Size() <= checkedWhole {
			err = f.checkWhole(now.History)
		}
		if err == nil {
			update, err = f.update(now)
		}
		return err
	})
	if err == nil {
		err = adopt(update)
	}
	f.known, f.rawHead = now, raw
	return err
}

// reopen connects to the file that now has the path, and reports whether there is a database to read.
func (f *File) reopen() (info fs.FileInfo, opened bool, err error) {
	info, err = os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && info.Size() == 0) {
		// A connection to a deleted file stays, so that the next commit can still copy its blocks.
		f.rawHead, f.other = nil, nil
		return nil, false, nil
	}
	switch {
	case err != nil:
		return nil, false, err
	case f.other != nil && os.SameFile(info, f.other) && info.Size() == f.other.Size() && info.ModTime().Equal(f.other.ModTime()):
		return info, false, nil
	case f.rawHead != nil && os.SameFile(info, f.db.identity):
		return info, true, nil
	}
	os.SameFile(info, info) // see connect
	db, err := open(f.path)
	if err != nil {
		return info, false, err
	}
	f.use(db)
	f.rawHead, f.other = nil, nil
	return info, true, nil
}

// Exists reports whether the last Read found a database.
func (f *File) Exists() bool { return f.rawHead != nil }

// IsOther reports whether the last Read found a file that is no database.
func (f *File) IsOther() bool { return f.other != nil }

func (db *database) head() (h head, raw []byte, err error) {
	if err := db.readHead.QueryRow().Scan(&raw); err != nil {
		return h, nil, err
	}
	data, err := unseal(raw)
	if err != nil {
		return h, nil, err
	}
	if json.Unmarshal(data, &h) != nil || !h.History.Valid() {
		return h, nil, damaged(errors.New("its head is malformed"))
	}
	return h, raw, nil
}

// ReadNote returns the note of a state file of this format. other is set if the file is no database.
func ReadNote(path string) (note []byte, other bool, err error) {
	db, err := open(path)
	if err != nil {
		return nil, codeOf(err) == codes.SQLITE_NOTADB, explained(err)
	}
	h, _, err := db.head()
	return h.Note, false, errors.Join(explained(err), db.Close())
}

// update returns what the file has gained since it was last read, or all of it if it does not follow on from that.
func (f *File) update(now head) (Update, error) {
	update := Update{Note: now.Note, History: now.History}
	segments, follows, err := f.db.segmentsAfter(f.known, now)
	if err == nil && (!follows || f.rawHead == nil) {
		update.Whole = true
		if f.known.Segments > 0 || !follows {
			segments, follows, err = f.db.segmentsAfter(head{}, now)
		}
	}
	if err != nil {
		return update, err
	}
	if !follows {
		return update, damaged(errors.New("its checksum does not match"))
	}
	entries, reads, room := map[string]record.Entry{}, map[string]record.Entry{}, f.room
	for _, segment := range segments {
		newEntries, newReads, err := record.Decode(segment, f, &room)
		if err != nil {
			return update, damaged(err)
		}
		for _, e := range newEntries {
			entries[e.Path] = e
		}
		for _, read := range newReads {
			reads[read.Path] = read
		}
	}
	update.Batch = record.Batch{Entries: slices.Collect(maps.Values(entries)), Reads: slices.Collect(maps.Values(reads))}
	return update, nil
}

// segmentsAfter returns the segments that an earlier head did not cover, and whether they lead from it to the present one.
func (db *database) segmentsAfter(earlier, now head) (segments [][]byte, follows bool, err error) {
	rows, err := db.Query("SELECT data FROM segments WHERE number > ? ORDER BY number", earlier.Segments)
	if err != nil {
		return nil, false, err
	}
	chain := earlier.Chain
	for err == nil && len(segments) <= now.Segments && rows.Next() {
		var segment []byte
		err = rows.Scan(&segment)
		segments, chain = append(segments, segment), chained(chain, segment)
	}
	follows = bytes.Equal(chain, now.Chain) && earlier.Segments+len(segments) == now.Segments
	return segments, follows, errors.Join(err, rows.Err(), rows.Close())
}

func (f *File) checkWhole(index history.Index) error {
	var verdict string
	if err := f.db.QueryRow("PRAGMA integrity_check(1)").Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return damaged(errors.New(verdict))
	}
	records, err := column[[]byte](f.db, "SELECT summary FROM calls UNION ALL SELECT steps FROM calls WHERE steps NOT NULL")
	if err != nil {
		return err
	}
	if len(records) != index.Count+len(index.Costs) {
		return damaged(errors.New("its history is not whole"))
	}
	for _, sealed := range records {
		if _, err := unseal(sealed); err != nil {
			return err
		}
	}
	blocks, err := column[[]byte](f.db, "SELECT CAST(sum || data AS BLOB) FROM blocks")
	for _, sealed := range blocks {
		if len(sealed) < sha256.Size || sha256.Sum256(sealed[sha256.Size:]) != content.Sum(sealed) {
			return damaged(content.ErrDamaged)
		}
	}
	return err
}

// Call returns a call of the history.
func (f *File) Call(number int, withSteps bool) (*history.Call, error) {
	call, err := f.call(number, withSteps)
	return call, explained(err)
}

func (f *File) call(number int, withSteps bool) (*history.Call, error) {
	query := "SELECT summary, NULL FROM calls WHERE number = ?"
	if withSteps {
		query = "SELECT summary, steps FROM calls WHERE number = ?"
	}
	if f.db == nil {
		return nil, fs.ErrClosed
	}
	var summary, steps []byte
	if err := f.db.QueryRow(query, number).Scan(&summary, &steps); err != nil {
		return nil, err
	}
	summary, err := unseal(summary)
	if err != nil {
		return nil, err
	}
	call := &history.Call{}
	if json.Unmarshal(summary, call) != nil || call.Number != number {
		return nil, damaged(errors.New("a call is malformed"))
	}
	if withSteps {
		call.Steps, err = f.decodeSteps(steps)
	}
	return call, err
}

func (f *File) decodeSteps(sealed []byte) ([]record.Step, error) {
	packed, err := unseal(sealed)
	if err != nil {
		return nil, err
	}
	room := f.room
	before, after, err := record.Decode(packed, f, &room)
	if err != nil {
		return nil, damaged(err)
	}
	if !slices.EqualFunc(before, after, func(a, b record.Entry) bool { return a.Path == b.Path }) {
		return nil, damaged(errors.New("a call is malformed"))
	}
	steps := make([]record.Step, len(before))
	for i := range steps {
		steps[i] = record.Step{Before: before[i], After: after[i]}
	}
	return steps, nil
}
