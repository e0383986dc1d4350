package journal

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
)

// Each line opens with a checksum of its rest and of all the lines before it, so that a line
// that was changed or lost is noticed.
const (
	sumFormat = `{"sum":"%08x",`
	sumLength = len(`{"sum":"00000000",`)
)

// logFile is an open file of records, and what they add up to.
type logFile struct {
	file *os.File
	// home is the folder of the results.
	home    string
	url     string
	id      string
	updates bool
	// sheet is the last whole copy of the sheet, or nil. Its rows begin at rowsAt.
	sheet  *sheetRecord
	rowsAt int64
	// partial is a copy that lacks some of its rows, which begin at partialAt.
	partial   *sheetRecord
	partialAt int64
	missing   int

	states     map[rowID]state
	updated    time.Time
	modelCalls int
	usage      history.Usage

	// size and sum are those of the whole lines, each with its newline.
	lines int
	size  int64
	sum   uint32
	// out is nil for a journal that is only read. It keeps its first error, and so does broken.
	out    *bufio.Writer
	broken error
}

// state is a row's last attempt. The rest of that stays on the disk.
type state struct {
	status    Status
	turn      int
	at        int64
	length    int
	progress  *Progress
	isSettled bool
	lacksFile bool
}

// yieldsTo reports whether later takes the place of s. Nothing unsaves a row.
func (s state) yieldsTo(later state) bool {
	return s.status != Saved && (later.status == Saved || later.turn >= s.turn) || s.lacksFile && later.status == Saved && later.turn > s.turn
}

// openLog reads a journal, and shows each record to see, which may be nil.
func openLog(path, home string, flag int, see func(*logFile, record)) (*logFile, error) {
	file, err := os.OpenFile(path, flag, 0o600)
	if err != nil {
		return nil, engine.BadInput(fmt.Errorf("cannot open the journal: %w", err))
	}
	j := &logFile{file: file, home: home, states: map[rowID]state{}}
	if err := j.read(see); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return j, nil
}

func (j *logFile) read(see func(*logFile, record)) error {
	lines := bufio.NewReaderSize(j.file, 1<<16)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		isLast := errors.Is(err, io.EOF)
		if !isLast && err != nil {
			return fmt.Errorf("cannot read the journal: %w", err)
		}
		line = bytes.TrimSuffix(line, []byte("\n"))
		var r record
		isJSON := json.Unmarshal(line, &r) == nil
		if err := (disk.Format{Latest: format}).Check(j.file.Name(), r.Format); err != nil {
			return engine.BadInput(err)
		}
		switch {
		case isJSON && j.continuesWith(line) && j.expects(r):
		case isLast:
			return nil // A kill tore the line, so nothing was sent after it.
		default:
			return engine.BadInput(fmt.Errorf("line %d of %s is damaged, so fovea cannot tell which rows were sent; "+
				"restore the file, or %s", number, j.file.Name(), advice.RestElsewhere))
		}
		if j.note(r, line); see != nil {
			see(j, r)
		}
		if isLast {
			return nil
		}
	}
}

func (j *logFile) sumWith(body []byte) uint32 { return crc32.Update(j.sum, crc32.IEEETable, body) }

func (j *logFile) continuesWith(line []byte) bool {
	return len(line) > sumLength && bytes.HasPrefix(line, fmt.Appendf(nil, sumFormat, j.sumWith(line[sumLength:])))
}

func (j *logFile) expects(r record) bool {
	switch {
	case j.size == 0:
		return r.Format > 0 && r == record{Format: r.Format, URL: r.URL, ID: r.ID}
	case r.Sheet != nil:
		return r.Row == nil && r.Sheet.Rows >= 0 && r.Sheet.Shard >= 1 && r.Sheet.Shard <= r.Sheet.Shards
	case r.Row != nil:
		return j.partial != nil && len(r.Row.Cells)+len(r.Row.Hashes) == len(j.partial.Columns) &&
			(r.Row.Written == nil || len(r.Row.Written) == len(r.Row.Cells))
	}
	return r.Updates != nil || r.Attempt != nil && j.sheet != nil && r.Attempt.Status.isValid()
}

// note takes account of the next line, which comes without its newline.
func (j *logFile) note(r record, line []byte) {
	at := j.size
	j.lines++
	j.size, j.sum = at+int64(len(line))+1, j.sumWith(line[sumLength:])
	switch {
	case r.Sheet != nil:
		j.partial, j.partialAt, j.missing = r.Sheet, j.size, r.Sheet.Rows
	case r.Row != nil:
		j.missing--
	case r.Attempt != nil:
		a := r.Attempt
		if next := (state{a.Status, a.Turn, at, len(line), a.Progress, a.IsSettled, a.LacksFile}); j.states[a.ID].yieldsTo(next) {
			j.states[a.ID] = next
		}
		j.updated, j.modelCalls, j.usage = a.Time, j.modelCalls+a.ModelCalls, j.usage.Plus(a.Usage)
	case r.Updates != nil:
		j.updates = *r.Updates
	default:
		j.url, j.id = r.URL, r.ID
	}
	if j.partial != nil && j.missing == 0 {
		j.sheet, j.rowsAt, j.partial = j.partial, j.partialAt, nil
	}
}

// begin readies the journal for more records. It cuts off a torn line.
func (j *logFile) begin(url string) error {
	info, err := j.file.Stat()
	if err != nil {
		return j.fail(err)
	}
	j.out = bufio.NewWriterSize(io.NewOffsetWriter(j.file, min(j.size, info.Size())), 1<<16)
	switch {
	case info.Size() < j.size: // The last line lacks only its newline.
		err = j.out.WriteByte('\n')
	case info.Size() > j.size:
		err = j.file.Truncate(j.size)
	}
	if err == nil && j.size == 0 {
		j.add(record{Format: format, URL: url, ID: rand.Text()})
		err = syncFolders(filepath.Dir(j.file.Name()))
	}
	return j.fail(err)
}

// syncFolders makes a new file in dir outlast a loss of power, and dir itself, which may be as new.
func syncFolders(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // A folder cannot be synced there.
	}
	for first := true; ; first, dir = false, filepath.Dir(dir) {
		folder, err := os.Open(dir)
		if err == nil {
			err = errors.Join(folder.Sync(), folder.Close())
		}
		// The folders above may be other people's, and some file systems sync none.
		if first && err != nil && !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
			return err
		}
		if dir == filepath.Dir(dir) {
			return nil
		}
	}
}

// add appends a record. Only after commit is it sure to be on the disk, or an error known.
func (j *logFile) add(r record) {
	text, err := json.Marshal(r)
	if j.fail(err) != nil {
		return
	}
	line := append(fmt.Appendf(nil, sumFormat, j.sumWith(text[1:])), text[1:]...)
	if _, err := j.out.Write(append(line, '\n')); j.fail(err) == nil {
		j.note(r, line)
	}
}

func (j *logFile) commit() error {
	if j.broken != nil || j.fail(j.out.Flush()) != nil {
		return j.broken
	}
	return j.fail(j.file.Sync())
}

// fail returns the first write error there has been. After one, the file's end is in doubt.
func (j *logFile) fail(err error) error {
	if j.broken == nil && err != nil {
		j.broken = fmt.Errorf("cannot write the journal: %w; mend that, and %s", err, advice.RunAgain)
	}
	return j.broken
}

// records streams the journal again from an offset.
func (j *logFile) records(from int64) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		lines := bufio.NewReaderSize(io.NewSectionReader(j.file, from, math.MaxInt64-from), 1<<16)
		for at := from; at < j.size; {
			var r record
			line, err := lines.ReadBytes('\n')
			if err == nil || errors.Is(err, io.EOF) {
				err = json.Unmarshal(line, &r)
			}
			if at += int64(len(line)); !yield(r, rereadError(err)) || err != nil {
				return
			}
		}
	}
}

// rows streams the rows of the last copy of the sheet.
func (j *logFile) rows() iter.Seq2[*rowRecord, error] {
	return func(yield func(*rowRecord, error) bool) {
		for r, err := range j.records(j.rowsAt) {
			if r.Row == nil && err == nil || !yield(r.Row, err) {
				return
			}
		}
	}
}

// attempt returns a row's last attempt, which is Pending if there was none.
func (j *logFile) attempt(id rowID) (attemptRecord, error) {
	s, tried := j.states[id]
	r := record{Attempt: &attemptRecord{ID: id, Status: Pending}}
	if !tried {
		return *r.Attempt, nil
	}
	line := make([]byte, s.length)
	_, err := j.file.ReadAt(line, s.at)
	if err == nil {
		err = json.Unmarshal(line, &r)
	}
	return *r.Attempt, rereadError(err)
}

func rereadError(err error) error {
	if err != nil {
		return fmt.Errorf("cannot read the journal again: %w", err)
	}
	return nil
}
