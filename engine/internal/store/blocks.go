package store

import (
	"database/sql"
	"errors"

	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/record"
)

// blockWriter stores the blocks that one transaction's records name.
type blockWriter struct {
	db           *database
	find, insert *sql.Stmt
	needed       map[content.Sum]bool
	used         []*content.Block
}

func (w *blockWriter) start(db *database) (err error) {
	w.db, w.needed = db, map[content.Sum]bool{}
	w.find, err = db.Prepare("SELECT count(*) FROM blocks WHERE sum = ?")
	if err != nil {
		return err
	}
	w.insert, err = db.Prepare("INSERT INTO blocks VALUES (?, ?)")
	return err
}

func (w *blockWriter) finish() {
	_, _ = w.find.Close(), w.insert.Close() // closing a statement writes nothing
}

func (w *blockWriter) add(entries []record.Entry) error {
	for _, e := range entries {
		for _, c := range e.Contents() {
			for _, block := range c.Blocks() {
				if block == nil {
					continue
				}
				if err := w.addBlock(block); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (w *blockWriter) addBlock(block *content.Block) error {
	sum, err := block.Sum()
	if err != nil {
		return err
	}
	w.used = append(w.used, block)
	if w.needed[sum] {
		return nil
	}
	w.needed[sum] = true
	var copies int
	if err := w.find.QueryRow(sum[:]).Scan(&copies); err != nil || copies > 0 {
		return err
	}
	data, err := block.Bytes()
	if err == nil {
		_, err = w.insert.Exec(sum[:], data)
	}
	return err
}

// deleteOthers deletes every block that this transaction has not been given.
func (w *blockWriter) deleteOthers() error {
	sums, err := column[[]byte](w.db, "SELECT sum FROM blocks")
	if err != nil {
		return err
	}
	remove, err := w.db.Prepare("DELETE FROM blocks WHERE sum = ?")
	if err != nil {
		return err
	}
	for _, sum := range sums {
		needed := len(sum) == len(content.Sum{}) && w.needed[content.Sum(sum)]
		if !needed && err == nil {
			_, err = remove.Exec(sum)
		}
	}
	return errors.Join(err, remove.Close())
}
