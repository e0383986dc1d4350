package fill

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/fovea-agent/fovea/history/disk"
)

const (
	fieldsFile   = "fields.json"
	fieldsDir    = "fields"
	fieldsFormat = 1
	// Past these numbers, the field or entry that was used least lately is forgotten.
	mostFields  = 200
	mostEntries = 200
)

// usedField is a field that rows have gone into. Some forms offer the last value again for the next.
type usedField struct {
	Page    string `json:"page"`
	Control string `json:"control"`
	// Default is what it held when no row had left its value there.
	Default string `json:"default"`
	// Entries are each worker's from its last saved row on, the latest first.
	Entries []entry `json:"entries"`
	// isCurrent is set once this run has looked at it, as a default may change from day to day.
	isCurrent bool
}

// entry is a value that went into a field.
type entry struct {
	Worker int    `json:"worker"`
	Digest string `json:"digest"`
	// isOfThisRow is set until its worker's row ends.
	isOfThisRow bool
}

// digestOf is the same for a value in another case, or with a mask's punctuation.
func digestOf(value string) string {
	essence := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, value)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(essence)))
}

func (f usedField) isOf(s step) bool {
	return strings.TrimSuffix(f.Page, "/") == strings.TrimSuffix(s.Page, "/") && f.Control == s.Recorded.Control()
}

func (f usedField) took(value string) bool {
	digest := digestOf(value)
	return slices.ContainsFunc(f.Entries, func(e entry) bool { return e.Digest == digest })
}

// fieldHistory is what a site's fields have held. The workers share it, and later runs inherit it:
// through their folder, which may be moved, or through the state folder if theirs is new.
type fieldHistory struct {
	paths []string

	mu sync.Mutex
	// fields is replaced and never altered, as are its entries.
	fields []usedField
}

// storedFields is a fieldHistory on the disk.
type storedFields struct {
	Format int         `json:"format"`
	Fields []usedField `json:"fields"`
}

func openFieldHistory(dir, stateDir, address string) (*fieldHistory, error) {
	site, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	shared := filepath.Join(stateDir, fieldsDir, fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(site.Host))))
	h := &fieldHistory{paths: []string{shared, filepath.Join(dir, fieldsFile)}}
	for _, path := range h.paths {
		var stored storedFields
		err := disk.Format{Latest: fieldsFormat, Cure: "delete it, and the form's defaults are read again"}.Read(path, &stored)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
		for _, f := range stored.Fields {
			h.merge(f)
		}
	}
	if os.MkdirAll(filepath.Dir(shared), 0o700) != nil { // A fill with --out needs no state folder.
		h.paths = h.paths[1:]
	}
	return h, nil
}

// merge keeps the entries of both files, since either may be the later.
func (h *fieldHistory) merge(f usedField) {
	i := slices.IndexFunc(h.fields, func(known usedField) bool { return known.Page == f.Page && known.Control == f.Control })
	if i < 0 {
		h.fields = append(h.fields, f)
		return
	}
	known := &h.fields[i]
	known.Entries = append(known.Entries, slices.DeleteFunc(f.Entries, func(e entry) bool { return slices.Contains(known.Entries, e) })...)
}

// save does not wait for the disk, which would slow each row.
func (h *fieldHistory) save() (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, path := range h.paths {
		err = errors.Join(err, disk.Replace(path, func(w io.Writer) error {
			return json.NewEncoder(w).Encode(storedFields{fieldsFormat, h.fields})
		}))
	}
	return err
}

func (h *fieldHistory) read() []usedField {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.fields
}

func (h *fieldHistory) find(s step) (_ usedField, isKnown bool) {
	for _, f := range h.read() {
		if f.isOf(s) {
			return f, true
		}
	}
	return usedField{}, false
}

func (h *fieldHistory) change(s step, change func(*usedField)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	f, others := usedField{Page: s.Page, Control: s.Recorded.Control()}, slices.Clone(h.fields)
	if i := slices.IndexFunc(others, func(f usedField) bool { return f.isOf(s) }); i >= 0 {
		f = others[i]
		others = slices.Delete(others, i, i+1)
	}
	change(&f)
	h.fields = inFront(f, others, mostFields)
}

// noteFirstSight takes what a field holds for its default, unless a row may have left it there.
func (h *fieldHistory) noteFirstSight(s step, value string, wasEntered bool) {
	h.change(s, func(f *usedField) {
		if !f.isCurrent && !wasEntered {
			f.Default = value
		}
		f.isCurrent = true
	})
}

func (h *fieldHistory) noteEntry(s step, worker int, value string) {
	h.change(s, func(f *usedField) { f.Entries = inFront(entry{worker, digestOf(value), true}, f.Entries, mostEntries) })
}

// endRow forgets the worker's values that a saved row has replaced.
func (h *fieldHistory) endRow(worker int, isSaved bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.fields = slices.Clone(h.fields)
	for i, f := range h.fields {
		replaces := isSaved && slices.ContainsFunc(f.Entries, func(e entry) bool { return e.Worker == worker && e.isOfThisRow })
		var kept []entry
		for _, e := range f.Entries {
			if e.Worker != worker {
				kept = append(kept, e)
			} else if e.isOfThisRow || !replaces {
				kept = append(kept, entry{Worker: worker, Digest: e.Digest})
			}
		}
		h.fields[i].Entries = kept
	}
}
