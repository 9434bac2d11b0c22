package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/leash/leash/engine/internal/history"
	"github.com/leash/leash/internal/record"
)

// A compaction costs what the file holds, so it waits until about as much can be freed.
const (
	leastWeight = 256 << 10
	// segmentDebt stands for the time that each segment adds to loading, and itemWeight for that which a path or a block adds to a compaction.
	segmentDebt = 2 << 10
	itemWeight  = 64
)

// Commit is what one call adds to a file.
type Commit struct {
	Changed record.Batch
	// All returns the whole overlay, if the file has to be made or compacted.
	All  func() record.Batch
	Note []byte
	// History has been trimmed. Its unsaved calls are written.
	History *history.History
	// Freed estimates the bytes of content that are no longer needed.
	Freed int64
	// Compact asks for a compaction now.
	Compact bool
}

// Commit writes all of c, or nothing. The caller holds the lock, and has read the file under it.
func (f *File) Commit(c Commit) error {
	w := &writer{file: f, db: f.db, head: f.known}
	var err error
	if f.Exists() {
		err = w.db.transaction("BEGIN IMMEDIATE", func() error { return w.write(c) })
	} else {
		err = f.create(w, c)
	}
	if err != nil {
		return explained(err)
	}
	f.known, f.rawHead, f.other = w.head, w.rawHead, nil
	for _, block := range w.blocks.used {
		block.SavedIn(f)
	}
	return nil
}

// create builds a new file beside the path and swaps it in, so that a crash leaves what was there or all of the new.
func (f *File) create(w *writer, c Commit) (err error) {
	draft := f.draftPath()
	for _, stale := range []string{draft, f.journalPath()} {
		if err := os.Remove(stale); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = os.Remove(draft) // the next attempt does so too
		}
	}()
	w.db, err = connect(draft, "auto_vacuum(full)", "journal_mode(memory)")
	if err != nil {
		return err
	}
	w.head, c.Compact = head{}, true
	err = w.db.transaction("BEGIN", func() error {
		statements := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, format)
		for _, table := range tables {
			statements += "; " + table
		}
		if _, err := w.db.Exec(statements); err != nil {
			return err
		}
		return w.write(c)
	})
	if err := errors.Join(err, w.db.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft, f.path); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(f.path)); err == nil {
		_, _ = folder.Sync(), folder.Close() // Windows cannot, and has no need to
	}
	db, err := open(f.path)
	if err == nil {
		f.use(db)
	}
	return err
}

// writer is one transaction.
type writer struct {
	file    *File
	db      *database
	head    head
	rawHead []byte
	blocks  blockWriter
}

func (w *writer) write(c Commit) (err error) {
	if err := w.blocks.start(w.db); err != nil {
		return err
	}
	defer w.blocks.finish()
	h := &w.head
	h.Note, h.History = c.Note, c.History.Index
	h.Debt += c.Freed + segmentDebt + int64(len(c.Changed.Entries)+len(c.Changed.Reads))*itemWeight
	if err := w.writeHistory(c.History); err != nil {
		return err
	}
	if c.Compact || h.Debt > max(leastWeight, h.Weight) {
		err = w.compact(c.All(), c.History)
	} else {
		err = w.appendSegment(c.Changed)
	}
	if err != nil {
		return err
	}
	data, err := json.Marshal(h)
	if err != nil {
		return err
	}
	w.rawHead = seal(data)
	_, err = w.db.Exec("REPLACE INTO head VALUES (1, ?)", w.rawHead)
	return err
}

// encode stores the blocks of two lists, and returns the record that names them.
func (w *writer) encode(first, second []record.Entry) ([]byte, error) {
	if err := errors.Join(w.blocks.add(first), w.blocks.add(second)); err != nil {
		return nil, err
	}
	return record.Encode(first, second)
}

func (w *writer) appendSegment(batch record.Batch) error {
	segment, err := w.encode(batch.Entries, batch.Reads)
	if err != nil {
		return err
	}
	w.head.Segments, w.head.Chain = w.head.Segments+1, chained(w.head.Chain, segment)
	_, err = w.db.Exec("INSERT INTO segments VALUES (?, ?)", w.head.Segments, segment)
	return err
}

func sidesOf(steps []record.Step) (before, after []record.Entry) {
	before, after = make([]record.Entry, len(steps)), make([]record.Entry, len(steps))
	for i, step := range steps {
		before[i], after[i] = step.Before, step.After
	}
	return before, after
}

func (w *writer) writeHistory(h *history.History) error {
	firstNew := h.Last - len(h.Unsaved) + 1
	if _, err := w.db.Exec("DELETE FROM calls WHERE number < ? OR number >= ?", h.First(), firstNew); err != nil {
		return err
	}
	if earlier := w.file.known.History.FirstKept(); earlier != h.FirstKept() {
		if _, err := w.db.Exec("UPDATE calls SET steps = NULL WHERE number >= ? AND number < ?", earlier, h.FirstKept()); err != nil {
			return err
		}
	}
	for _, call := range h.Unsaved {
		summary, err := json.Marshal(call)
		if err != nil {
			return err
		}
		var steps []byte
		if call.Steps != nil {
			steps, err = w.encode(sidesOf(call.Steps))
			if err != nil {
				return err
			}
			steps = seal(steps)
		}
		if _, err := w.db.Exec("INSERT INTO calls VALUES (?, ?, NULLIF(?, x''))", call.Number, seal(summary), steps); err != nil {
			return err
		}
	}
	return nil
}

// compact replaces all segments by one, and deletes the blocks that neither it nor the history names.
func (w *writer) compact(all record.Batch, h *history.History) error {
	if _, err := w.db.Exec("DELETE FROM segments"); err != nil {
		return err
	}
	w.head.Segments, w.head.Chain, w.head.Debt = 0, nil, 0
	if err := w.appendSegment(all); err != nil {
		return err
	}
	items := len(all.Entries) + len(all.Reads)
	for number := h.FirstKept(); number <= h.Last; number++ {
		call, err := h.Get(number, true)
		if err != nil {
			return err
		}
		before, after := sidesOf(call.Steps)
		if err := errors.Join(w.blocks.add(before), w.blocks.add(after)); err != nil {
			return err
		}
		items += len(call.Steps)
	}
	w.head.Weight = int64(items+len(w.blocks.needed)) * itemWeight
	return w.blocks.deleteOthers()
}
