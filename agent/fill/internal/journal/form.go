package journal

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"go.etcd.io/bbolt"

	"github.com/fovea-agent/fovea/history/disk"
)

// The state folder has ledgers/FORM for each form's address, with a ledger for each journal.
const (
	ledgersDir = "ledgers"
	indexFile  = "index.db"
	// earlierFile lists the default folders that are older than the ledgers. In ledgersDir it is empty,
	// and says that each form has its list.
	earlierFile = "earlier.txt"
	// indexedColumns is how many columns of a sheet are indexed, those with the most values first.
	indexedColumns = 3
)

// indexBucket has keys made of a cell's value and the name of a ledger that holds it. With them, a
// fill reads only the ledgers that have to do with its sheet.
var indexBucket = []byte("values")

// form is the ledgers of one address. One fill at a time has it open, while that fill starts.
type form struct {
	dir   string
	index *bbolt.DB
}

func formDir(stateDir, address string) string {
	return filepath.Join(stateDir, ledgersDir, fmt.Sprintf("%x", digest([]byte(formAddress(address)))))
}

// openForm needs the form's folder to exist.
func openForm(stateDir, address string) (*form, error) {
	if err := listEarlierFills(stateDir); err != nil {
		return nil, fmt.Errorf("cannot look for earlier fills: %w", err)
	}
	f := &form{dir: formDir(stateDir, address)}
	var err error
	if f.index, err = bbolt.Open(filepath.Join(f.dir, indexFile), 0o600, &bbolt.Options{Timeout: openingTime}); err != nil {
		return nil, fmt.Errorf("cannot tell which rows this form has had: %w; to forget them, delete %s", err, f.dir)
	}
	if err := f.adoptEarlierFills(); err != nil {
		return nil, errors.Join(err, f.index.Close())
	}
	return f, nil
}

// ledgerName differs for a folder that was copied, and for one that was deleted and made again.
func ledgerName(j *logFile) string { return fmt.Sprintf("%x", digest(appendTexts(nil, j.id, j.home))) }

// register brings the journal's ledger up to date. p is the journal's past, and now, if not nil, has
// the sheet that was added since that was read.
func (f *form) register(j *logFile, p *past, now *matching) (*ledger, error) {
	name := ledgerName(j)
	l, err := openLedger(filepath.Join(f.dir, name), j)
	if err != nil {
		return nil, err
	}
	var values []cellHash
	if l.log.sheet == nil {
		for _, rows := range p.bySheet() {
			cells := make([][]cellHash, len(rows))
			for i, row := range rows {
				cells[i] = row.cells
			}
			values = append(values, valuesToIndex(rows[0].sheet, cells)...)
		}
	}
	if now != nil && (l.log.sheet == nil || l.log.sheet.Digest != j.sheet.Digest) {
		values = append(values, valuesToIndex(j.sheet, now.cells)...)
	}
	// The index goes first, since a ledger that has the sheet is taken to be in it.
	if err = f.addToIndex(name, values); err == nil {
		err = l.follow(j)
	}
	if err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

// fileValue stands in the index for a sheet's name and format.
func fileValue(file string, isWorkbook bool) cellHash {
	return hashCell(fmt.Sprint("file\x00", stem(file), isWorkbook)).value()
}

func valuesToIndex(s *sheetRecord, rows [][]cellHash) []cellHash {
	var columns [][]cellHash
	for column := range s.Columns {
		columns = append(columns, distinctValues(rows, column))
	}
	slices.SortStableFunc(columns, func(a, b []cellHash) int { return cmp.Compare(len(b), len(a)) })
	values := []cellHash{fileValue(s.File, s.Workbook)}
	for _, column := range columns[:min(len(columns), indexedColumns)] {
		if 2*len(column) > len(columns[0]) { // One of few values, such as a country, would lead to every ledger.
			values = append(values, column...)
		}
	}
	return values
}

// distinctValues returns those of a column's filled cells, sorted.
func distinctValues(rows [][]cellHash, column int) []cellHash {
	values := make([]cellHash, 0, len(rows))
	for _, cells := range rows {
		if cells[column] != 0 {
			values = append(values, cells[column].value())
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func indexKey(value cellHash, name string) []byte {
	return append(binary.BigEndian.AppendUint64(nil, uint64(value)), name...)
}

func (f *form) addToIndex(name string, values []cellHash) error {
	const perTransaction = 100_000 // A transaction is held in memory, and is quick only for keys in order.
	slices.Sort(values)
	for part := range slices.Chunk(values, perTransaction) {
		err := f.index.Update(func(tx *bbolt.Tx) error {
			bucket, err := tx.CreateBucketIfNotExists(indexBucket)
			for i := 0; err == nil && i < len(part); i++ {
				err = bucket.Put(indexKey(part[i], name), nil)
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", f.index.Path(), err)
		}
	}
	return nil
}

// ledgersWith returns the names of those that have one of the values.
func (f *form) ledgersWith(values []cellHash) ([]string, error) {
	names := map[string]bool{}
	err := f.index.View(func(tx *bbolt.Tx) error {
		bucket := tx.Bucket(indexBucket)
		if bucket == nil {
			return nil
		}
		cursor := bucket.Cursor()
		for _, value := range values {
			prefix := indexKey(value, "")
			for key, _ := cursor.Seek(prefix); bytes.HasPrefix(key, prefix); key, _ = cursor.Next() {
				names[string(key[len(prefix):])] = true
			}
		}
		return nil
	})
	return slices.Sorted(maps.Keys(names)), err
}

// listEarlierFills sorts the default folders by their forms, once for a state folder.
func listEarlierFills(stateDir string) error {
	done := filepath.Join(stateDir, ledgersDir, earlierFile)
	turn := flock.New(filepath.Join(stateDir, ledgersDir, lockFile))
	defer turn.Close()
	if err := turn.Lock(); err != nil || exists(done) {
		return err
	}
	lists := map[string][]byte{}
	paths, _ := fs.Glob(os.DirFS(stateDir), fillsDir+"/*/*/*/"+journalFile) // The pattern is valid.
	for _, path := range paths {
		dir := formDir(stateDir, startPageOf(filepath.Join(stateDir, path)))
		lists[dir] = fmt.Appendln(lists[dir], path)
	}
	for dir, list := range lists {
		if err := errors.Join(os.MkdirAll(dir, 0o700), disk.Save(filepath.Join(dir, earlierFile), list)); err != nil {
			return err
		}
	}
	return disk.Save(done, nil)
}

// adoptEarlierFills gives a ledger to each journal on the form's list.
func (f *form) adoptEarlierFills() error {
	list := filepath.Join(f.dir, earlierFile)
	paths, err := os.ReadFile(list)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	for path := range strings.Lines(string(paths)) {
		if path = filepath.Join(f.dir, "..", "..", strings.TrimSpace(path)); err == nil && exists(path) {
			err = f.adopt(path)
		}
	}
	if err != nil {
		return err
	}
	return os.Remove(list)
}

func (f *form) adopt(path string) error {
	p := past{rows: map[rowID]*pastRow{}}
	j, err := p.open(path, filepath.Dir(path), os.O_RDONLY)
	if err != nil {
		return err
	}
	defer j.file.Close()
	if j.sheet == nil {
		return nil
	}
	l, err := f.register(j, &p, nil)
	l.close()
	return err
}
