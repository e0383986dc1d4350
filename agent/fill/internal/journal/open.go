package journal

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/shard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
)

// Open locks dir, reads what earlier runs left there, and records the sheet. Errors that the user
// can mend match agent.ErrInput. The caller must call Close.
func Open(dir string, s *sheet.Sheet, o Options) (*Journal, error) {
	o.Shard = o.Shard.OrWhole()
	group, err := findGroups(s, &o)
	if err != nil {
		return nil, engine.BadInput(err)
	}
	key, err := findKey(s, o.Key)
	if err == nil && o.Rows.spans != nil && !slices.ContainsFunc(s.Rows, func(row sheet.Row) bool { return o.Rows.holds(row.Number) }) {
		err = fmt.Errorf("--rows selects nothing: the sheet has %s", english.Plural(len(s.Rows), "row", ""))
	}
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, engine.BadInput(err)
	}
	op := &opening{dir: dir, sheet: s, options: o, key: key, group: group, past: past{rows: map[rowID]*pastRow{}}, isDefault: isDefault(dir, s, o)}
	if op.isDefault {
		turn, err := awaitTurn(dir)
		if err != nil {
			return nil, err
		}
		defer turn.Close()
	}
	held, err := claim(dir)
	if err != nil {
		return nil, err
	}
	l, err := op.open()
	for _, j := range op.past.logs {
		if err != nil || j != l.log {
			j.file.Close()
		}
	}
	if err != nil {
		return nil, errors.Join(err, held.Close())
	}
	l.lock = held
	return l, nil
}

// opening is an Open in progress, once the folder is locked.
type opening struct {
	dir        string
	isDefault  bool
	sheet      *sheet.Sheet
	options    Options
	key, group int

	past past
	// own is the folder's real journal, or nil, and running are those of the shards at work.
	own     *logFile
	running []*logFile
	// form is nil if there is no state folder.
	form  *form
	notes []string
}

func (op *opening) open() (*Journal, error) {
	if err := op.readLogs(); err != nil {
		return nil, err
	}
	if err := op.openForm(); err != nil {
		return nil, err
	}
	if op.form != nil {
		defer op.form.index.Close()
	}
	c := matchRows(hashSheet(op.sheet, op.key), &op.past)
	c.name(op.options.Shard.Count, op.group)
	if err := errors.Join(op.markSentElsewhere(c), op.markReported(c)); err != nil {
		return nil, err
	}
	head, err := op.describe(c)
	if err != nil {
		return nil, err
	}
	if err := op.check(c, head); err != nil {
		return nil, engine.BadInput(err)
	}
	j, err := op.logToWrite()
	if err != nil {
		return nil, err
	}
	if err := op.record(j, c, head); err != nil {
		return nil, err
	}
	if stale := filepath.Join(op.dir, dryJournalFile); !op.options.DryRun && exists(stale) {
		if err := os.Remove(stale); err != nil {
			return nil, fmt.Errorf("cannot clear away a dry run: %w", err)
		}
	}
	if err := op.keepSheet(j.home); err != nil {
		return nil, err
	}
	l := newJournal(op.dir, j, c, op.options)
	if op.group >= 0 {
		if err := l.joinGroups(c, op.group, op.options); err != nil {
			return nil, err
		}
	}
	if l.notes = append(op.notes, l.notes...); op.form == nil || op.options.DryRun {
		return l, nil
	}
	if l.ledger, err = op.form.register(j, &op.past, c); err == nil {
		err = l.ledger.reserve(l.taken)
	}
	if err != nil {
		l.ledger.close()
		return nil, err
	}
	return l, nil
}

func (op *opening) openForm() error {
	if op.options.StateDir == "" {
		return nil
	}
	state, err := filepath.Abs(op.options.StateDir)
	if err == nil {
		err = os.MkdirAll(formDir(state, op.options.URL), 0o700)
	}
	if err != nil {
		// A container may have no place to write but --out, and then has no other fills either.
		op.notes = append(op.notes, fmt.Sprintf("Only this folder will know which rows were sent, since the state folder cannot be written: %v.", err))
		return nil
	}
	op.form, err = openForm(state, op.options.URL)
	return err
}

// keepSheet copies a sheet that the results in home will replace.
func (op *opening) keepSheet(home string) error {
	given, _ := os.Stat(op.sheet.Path) // What is not there is the same as no file.
	for _, name := range []string{resultsFile, workbookFile} {
		if results, _ := os.Stat(filepath.Join(home, name)); !os.SameFile(given, results) {
			continue
		}
		content, err := os.ReadFile(op.sheet.Path)
		if err != nil {
			return err
		}
		kept := filepath.Join(home, fmt.Sprintf("given-%.4x%s", digest(content), filepath.Ext(name)))
		op.notes = append(op.notes, fmt.Sprintf("The new results will replace %s, which is kept as %s.", name, kept))
		return disk.Save(kept, content)
	}
	return nil
}

func (op *opening) readLogs() error {
	if op.isDefault {
		parts, err := partsOf(filepath.Dir(op.dir))
		if err != nil {
			return fmt.Errorf("cannot list the other shards: %w", err)
		}
		for _, part := range slices.DeleteFunc(parts, func(part string) bool { return part == op.dir }) {
			if err := op.readPart(part); err != nil {
				return err
			}
		}
	}
	path, flag := filepath.Join(op.dir, journalFile), os.O_RDWR
	if !exists(path) {
		return nil
	}
	if op.options.DryRun {
		flag = os.O_RDONLY
	}
	var err error
	op.own, err = op.past.open(path, op.dir, flag)
	return err
}

func (op *opening) readPart(dir string) error {
	// Whether it runs is asked first: if it does not, its journal is complete.
	held, err := lock(dir)
	isRunning := errors.Is(err, errBusy)
	if err == nil {
		err = held.Close()
	}
	if err != nil && !isRunning {
		return err
	}
	j, err := op.past.open(filepath.Join(dir, journalFile), dir, os.O_RDONLY)
	if err == nil && isRunning && j.sheet != nil {
		op.running = append(op.running, j)
	}
	return err
}

// describe returns the record that a copy of the sheet would begin with.
func (op *opening) describe(c *matching) (*sheetRecord, error) {
	s, o := op.sheet, op.options
	head := &sheetRecord{
		File: filepath.Base(s.Path), Tab: s.Name, Workbook: s.Workbook, Separator: s.Separator, Columns: s.Columns,
		Key: c.keyName(), Group: o.Group, Task: o.Task, Shards: o.Shard.Count, Rows: len(s.Rows),
	}
	text, err := json.Marshal(head)
	content, all := sha256.New(), sha256.New()
	all.Write(text)
	content.Write(appendTexts(nil, s.Columns...))
	for i, row := range s.Rows {
		text = appendTexts(text[:0], row.Cells...)
		content.Write(text)
		text = fmt.Appendf(appendTexts(text, s.Written(row)...), "%d %x %v", row.Line, c.rows[i].id, c.rows[i].marks)
		all.Write(text)
	}
	head.Content, head.Digest = fmt.Sprintf("%.12x", content.Sum(nil)), fmt.Sprintf("%.12x", all.Sum(nil))
	head.Shard, head.Version, head.Undoes, head.HasNumbers = o.Shard.Index, 1, s.Undoes, s.Workbook
	head.Source, head.Encoding = s.Digest, s.Encoding
	if latest := op.past.latest; latest != nil {
		if head.Version = latest.Version; latest.Digest != head.Digest {
			head.Version++
		}
	}
	return head, err
}

// splitsLike reports whether two runs agree on the rows, and on the shard of each.
func (s *sheetRecord) splitsLike(other *sheetRecord) bool {
	return s.Content == other.Content && s.Key == other.Key && s.Group == other.Group && s.Shards == other.Shards
}

// check refuses a run that could send a row for the second time.
func (op *opening) check(c *matching, head *sheetRecord) error {
	for _, j := range op.running {
		if !j.sheet.splitsLike(head) {
			return fmt.Errorf("the fill in %s is still running, %s; let it finish, or stop it", j.home, advice.OtherSplit)
		}
	}
	if err := c.checkReading(head); err != nil {
		return err
	}
	for _, a := range c.earlier {
		if len(a.now) == 0 && c.isLatest(a.rows[0]) && slices.ContainsFunc(a.rows, func(row *pastRow) bool { return row.sent }) {
			return fmt.Errorf("%s holds the fill of a sheet that has no column in common with this one; %s", op.dir, advice.NewFolder)
		}
	}
	switch own := op.own; {
	case own == nil:
	case own.sheet == nil && exists(filepath.Join(op.dir, resultsFile)) && !exists(filepath.Join(op.dir, dryJournalFile)):
		return fmt.Errorf("%s has lost its content, so fovea cannot tell which rows were sent; restore the file", own.file.Name())
	case own.size > 0 && formAddress(own.url) != formAddress(op.options.URL):
		return fmt.Errorf("%s holds a fill that starts at %s; give that --url to resume it, or another --out", op.dir, own.url)
	case own.sheet != nil && own.sheet.Group != "" && head.Group == "" && op.past.hasSent():
		return fmt.Errorf("%s %s %q; give that again, or each line that is left becomes a form of its own", op.dir, advice.WasGrouped, own.sheet.Group)
	case own.sheet != nil && !op.isDefault:
		return op.checkShard(c, own.sheet, head)
	}
	return nil
}

// checkShard is for a folder that cannot see what the other shards have sent. Each row must stay in its shard.
func (op *opening) checkShard(c *matching, before, now *sheetRecord) error {
	const cure = `merge the shards' folders with "fovea report DIR... --out ALL", and go on with --out ALL and no --shard`
	switch {
	case before.shard() == shard.Whole && now.shard() != shard.Whole:
		return fmt.Errorf("%s was filled without --shard, and other shards would not know what it has sent; go on without --shard", op.dir)
	case before.shard() != now.shard():
		return fmt.Errorf("%s was filled with --shard %s; give each shard a folder of its own, or %s", op.dir, before.shard(), cure)
	case now.shard() == shard.Whole:
		return nil
	case before.Key != now.Key, before.Group != now.Group:
		return fmt.Errorf("another --key or --group would move rows to shards that do not know what was sent; keep it, or %s", cure)
	case now.Key != "" && now.Group == "":
		return nil
	}
	hasMoved := slices.ContainsFunc(c.rows, func(who identity) bool { return who.was != nil && who.was.Shard != who.Shard })
	hasGone := slices.ContainsFunc(c.earlier, func(a *alignment) bool {
		return slices.ContainsFunc(a.rows, func(row *pastRow) bool { return !row.kept })
	})
	if hasMoved || hasGone {
		return fmt.Errorf("rows or columns have changed, which without --key moves rows to shards that do not know what was sent; %s", cure)
	}
	return nil
}

// logToWrite returns the real journal, or for a dry run an empty one beside it.
func (op *opening) logToWrite() (*logFile, error) {
	switch {
	case op.options.DryRun && op.own != nil:
		home := filepath.Join(op.dir, dryDir)
		if err := os.MkdirAll(home, 0o700); err != nil {
			return nil, fmt.Errorf("cannot create the folder for the dry run: %w", err)
		}
		return op.past.open(filepath.Join(home, dryJournalFile), home, os.O_RDWR|os.O_CREATE|os.O_TRUNC)
	case op.options.DryRun:
		return op.past.open(filepath.Join(op.dir, dryJournalFile), op.dir, os.O_RDWR|os.O_CREATE|os.O_TRUNC)
	case op.own != nil:
		return op.own, nil
	}
	return op.past.open(filepath.Join(op.dir, journalFile), op.dir, os.O_RDWR|os.O_CREATE)
}

// record adds to j whatever it lacks to give this shard's results by itself.
func (op *opening) record(j *logFile, c *matching, head *sheetRecord) error {
	if err := j.begin(op.options.URL); err != nil {
		return err
	}
	if j.sheet == nil || j.sheet.Version != head.Version || j.sheet.Digest != head.Digest || j.sheet.Shard != head.Shard {
		if err := j.setUndoAside(); err != nil {
			return err
		}
		j.add(record{Sheet: head})
		for i, row := range op.sheet.Rows {
			j.add(record{Row: copyOf(op.sheet, row, c.rows[i])})
		}
	}
	for _, who := range c.rows {
		s, source := op.past.stateOf(who.id)
		if own := j.states[who.id]; who.Shard != head.Shard || source == nil || own.turn == s.turn && own.status == s.status {
			continue
		}
		attempt, err := source.attempt(who.id)
		if err != nil {
			return err
		}
		// The cost stays with the journal that paid it.
		attempt.ModelCalls, attempt.Usage = 0, history.Usage{}
		attempt.Picture = rebase(attempt.Picture, source.home, j.home)
		attempt.rebase(source.home, j.home)
		j.add(record{Attempt: &attempt})
	}
	return j.commit()
}

// rebase returns a path that is relative to from as it is seen from to.
func rebase(path, from, to string) string {
	if path == "" {
		return ""
	}
	path = filepath.Join(from, filepath.FromSlash(path))
	if relative, err := filepath.Rel(to, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
