// Package store reads and writes state files of format 2: a SQLite database that
// holds a log of changed paths, the history, and contents by their hashes.
// docs/state.md specifies it. Nothing in a file is trusted.
package store

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/leash/leash/engine/internal/history"
	"github.com/leash/leash/internal/content"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const (
	format        = 2
	applicationID = 0x6c736821 // "lsh!"
	// busyMilliseconds is how long to wait for another process that is saving or reading.
	busyMilliseconds = 120_000
	// smallCache is 512 KiB, since a server has many files open, and package content has a cache of its own.
	smallCache = "cache_size(-512)"
)

// tables is the whole schema. A file with any other, such as a view or a trigger, is refused.
var tables = []string{
	"CREATE TABLE blocks (sum BLOB NOT NULL UNIQUE, data BLOB NOT NULL)",
	"CREATE TABLE calls (number INTEGER PRIMARY KEY, summary BLOB NOT NULL, steps BLOB)",
	"CREATE TABLE head (id INTEGER PRIMARY KEY, data BLOB NOT NULL)",
	"CREATE TABLE segments (number INTEGER PRIMARY KEY, data BLOB NOT NULL)",
}

// head is the one row that every commit rewrites.
type head struct {
	Note []byte `json:"note"`
	// Chain hashes the segments in order, so that none can be changed, dropped or added unnoticed.
	Segments int    `json:"segments"`
	Chain    []byte `json:"chain"`
	// Debt estimates the bytes that a compaction would free, and Weight is what it has to exceed.
	Debt    int64         `json:"debt"`
	Weight  int64         `json:"weight"`
	History history.Index `json:"history"`
}

// File is a state file, which need not exist yet. Only ReadBlock may be called concurrently with other methods.
type File struct {
	path string
	// room bounds the memory that what is read from it may take.
	room int64

	known   head   // as last read or written
	rawHead []byte // the same as it is stored; nil if nothing is known
	// other is set while the file is no database, which may make it one of format 1.
	other fs.FileInfo

	mu     sync.Mutex
	db     *database // nil until there is a file
	damage error
}

// database is one open file.
type database struct {
	*sql.DB
	identity            fs.FileInfo
	readHead, readBlock *sql.Stmt
}

// New returns the state file at a path, for an overlay with a quota, without opening it.
func New(path string, quota int64) *File {
	const leastQuota, largestQuota, recordsPerName = 512 << 20, 1 << 60, 4
	return &File{path: path, room: recordsPerName * min(max(quota, leastQuota), largestQuota)}
}

// Path returns the file's path.
func (f *File) Path() string { return f.path }

func (f *File) draftPath() string   { return f.path + ".new" }
func (f *File) journalPath() string { return f.path + "-journal" }

// Companions returns the files that may stand beside a state file.
func (f *File) Companions() []string { return []string{f.lockPath(), f.draftPath(), f.journalPath()} }

func connect(path string, pragmas ...string) (*database, error) {
	identity, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	// Windows reads a file's identity when it is first compared, by when another file may have its name.
	os.SameFile(identity, identity)
	options := url.Values{"mode": {"rw"}}
	options["_pragma"] = append(pragmas, fmt.Sprintf("busy_timeout(%d)", busyMilliseconds), "trusted_schema(off)", "cell_size_check(on)", smallCache)
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	// With one connection, BEGIN and COMMIT are plain statements, and blocks can be read between them.
	db.SetMaxOpenConns(1)
	return &database{DB: db, identity: identity}, nil
}

// open connects to an existing file and checks that it is of this format.
func open(path string) (_ *database, err error) {
	db, err := connect(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = db.Close() // nothing was written
		}
	}()
	var application, version int
	if err := db.QueryRow("SELECT * FROM pragma_application_id, pragma_user_version").Scan(&application, &version); err != nil {
		return nil, err
	}
	if application == applicationID && version > format {
		return nil, fmt.Errorf("it has format version %d, and this leash reads up to version %d: use a newer leash", version, format)
	}
	schema, err := column[string](db, "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY sql")
	if err != nil {
		return nil, err
	}
	if application != applicationID || version != format || !slices.Equal(schema, tables) {
		return nil, damaged(errors.New("it is a database, but not of this format"))
	}
	db.readHead, err = db.Prepare("SELECT data FROM head WHERE id = 1")
	if err != nil {
		return nil, err
	}
	db.readBlock, err = db.Prepare("SELECT data FROM blocks WHERE sum = ? AND length(data) <= ?")
	return db, err
}

func column[T string | []byte](db *database, query string) (values []T, err error) {
	rows, err := db.Query(query)
	if err != nil {
		return nil, err
	}
	for err == nil && rows.Next() {
		var value T
		err = rows.Scan(&value)
		values = append(values, value)
	}
	return values, errors.Join(err, rows.Err(), rows.Close())
}

// transaction runs work between a BEGIN statement and COMMIT, or rolls back.
func (db *database) transaction(begin string, work func() error) error {
	if _, err := db.Exec(begin); err != nil {
		return err
	}
	err := work()
	if err == nil {
		_, err = db.Exec("COMMIT")
	}
	if err != nil {
		_, _ = db.Exec("ROLLBACK") // after some errors SQLite has done so itself
	}
	return err
}

// use makes a database, or none, the one that blocks are read from.
func (f *File) use(db *database) {
	f.mu.Lock()
	old := f.db
	f.db, f.damage = db, nil
	f.mu.Unlock()
	if old != nil {
		_ = old.Close() // no transaction is open
	}
}

// Close closes the file.
func (f *File) Close() { f.use(nil) }

// ReadBlock returns a block's bytes.
func (f *File) ReadBlock(sum content.Sum) (data []byte, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.db == nil {
		return nil, fs.ErrClosed
	}
	err = f.db.readBlock.QueryRow(sum[:], content.BlockSize).Scan(&data)
	if errors.Is(err, sql.ErrNoRows) || (err == nil && sha256.Sum256(data) != sum) {
		err = damaged(content.ErrDamaged)
	}
	if err != nil {
		f.damage = explained(err)
	}
	return data, err
}

// ReadFailure returns why a block could not be read since this was last asked, or nil.
func (f *File) ReadFailure() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	failure := f.damage
	f.damage = nil
	if failure == nil || f.db == nil {
		return failure
	}
	var now []byte
	if f.db.readHead.QueryRow().Scan(&now) == nil && !bytes.Equal(now, f.rawHead) {
		return errors.New("another process changed it meanwhile; try again")
	}
	return failure
}

// ErrDamaged is in the error for a file that cannot be made sense of.
var ErrDamaged = errors.New("it is damaged or not a state file")

// ErrDiskFull is in the error for a save that found no room on the host.
var ErrDiskFull = errors.New("the host's disk is full")

func damaged(cause error) error { return fmt.Errorf("%w: %w", ErrDamaged, cause) }

// codeOf returns SQLite's primary result code, or 0 for another error.
func codeOf(err error) int {
	const primary = 0xff
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & primary
	}
	return 0
}

// explained tells damage and a full disk from SQLite's other errors.
func explained(err error) error {
	switch codeOf(err) {
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB, codes.SQLITE_ERROR, codes.SQLITE_TOOBIG, codes.SQLITE_CONSTRAINT:
		return damaged(err)
	case codes.SQLITE_FULL:
		return ErrDiskFull
	}
	if failure, ok := errors.AsType[*sqlite.Error](err); ok && failure.Code() == codes.SQLITE_IOERR_SHORT_READ {
		return damaged(errors.New("it is cut short"))
	}
	if errors.Is(err, sql.ErrNoRows) {
		return damaged(errors.New("a record is missing"))
	}
	return err
}

// seal puts a checksum before a record.
func seal(data []byte) []byte {
	sum := sha256.Sum256(data)
	return append(sum[:], data...)
}

func unseal(sealed []byte) ([]byte, error) {
	if len(sealed) < sha256.Size || sha256.Sum256(sealed[sha256.Size:]) != [sha256.Size]byte(sealed) {
		return nil, damaged(errors.New("a record does not match its checksum"))
	}
	return sealed[sha256.Size:], nil
}

func chained(chain, segment []byte) []byte {
	h := sha256.New()
	h.Write(chain)
	h.Write(segment)
	return h.Sum(nil)
}
