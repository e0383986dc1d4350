package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/overlay"
)

// factsName stands in the name of a check's facts where that of its pixels has the platform.
const factsName = "facts"

// proof is what a statement was found to rest on.
type proof struct {
	// For are the values that it was recorded with, of which the facts may not follow all.
	For map[string]string `json:"for,omitempty"`
	fact.Set
	// Pixels is set if it rests on a picture too, which each platform has for itself.
	Pixels bool `json:"pixels,omitempty"`
}

// serves reports whether the facts have a slot for each value that is not as it was. One that the statement
// does not name plays no part in facts that say no more than the statement does.
func (p proof) serves(statement string, values map[string]string) bool {
	var texts strings.Builder
	p.Map(func(text string) string {
		texts.WriteString(text)
		return text
	})
	saysMore := p.Pixels || len(p.Facts) == 0 || slices.ContainsFunc(p.Facts, func(f fact.Fact) bool {
		return slices.ContainsFunc(append([]string{f.Message, f.Absent}, f.Shows...), func(text string) bool {
			words := strings.TrimSpace(slot.Blank(text, ""))
			return words != "" && !place.Contains(statement, words)
		})
	})
	for name, value := range p.For {
		matters := saysMore || strings.Contains(statement, slot.Of(name))
		if now, counts := values[name]; counts && matters && now != value && !strings.Contains(texts.String(), slot.Of(name)) {
			return false
		}
	}
	return true
}

// factStore is the file of a check's facts, and a picture of their evidence that only people look at.
type factStore struct {
	stem string
	// shared is set for a step that several tests take, each with its own values.
	shared bool
}

type factFile struct {
	Format    int     `json:"format"`
	Statement string  `json:"statement"`
	Proofs    []proof `json:"proofs"`
}

func (s factStore) path() string        { return s.stem + "." + factsName + ".json" }
func (s factStore) picturePath() string { return s.stem + "." + factsName + ".jpg" }

func (s factStore) read() ([]proof, error) {
	var file factFile
	err := indexFormat.Read(s.path(), &file, func() error {
		isEmpty := func(p proof) bool {
			return !p.Pixels && p.IsEmpty() || slices.ContainsFunc(p.Facts, func(f fact.Fact) bool { return len(f.Shows)+len(f.Message)+len(f.Absent) == 0 })
		}
		if len(file.Proofs) == 0 || slices.ContainsFunc(file.Proofs, isEmpty) {
			return errors.New("it has a proof or a fact that says nothing")
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return file.Proofs, err
}

// add takes the place of the proof for the same values, and unless the store is shared of all others.
func (s factStore) add(statement string, fresh proof, evidence *overlay.Frame) error {
	storesBusy.Lock()
	defer storesBusy.Unlock()
	proofs, err := s.read()
	if err != nil {
		return err
	}
	proofs = append(slices.DeleteFunc(proofs, func(p proof) bool { return !s.shared || maps.Equal(p.For, fresh.For) }), fresh)
	slices.SortStableFunc(proofs, func(a, b proof) int { return strings.Compare(fmt.Sprint(a.For), fmt.Sprint(b.For)) })
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := errors.Join(os.MkdirAll(filepath.Dir(s.stem), 0o750), encoder.Encode(factFile{storeFormat, statement, proofs})); err != nil {
		return fmt.Errorf("cannot save the facts of a check: %w", err)
	}
	return errors.Join(disk.Save(s.picturePath(), evidence.Bytes()), disk.Save(s.path(), text.Bytes()))
}

// storedCheck is all that has been stored for a step.
type storedCheck struct {
	facts   factStore
	pixels  baselineStore
	proofs  []proof
	screens []baseline
	// template has all its slots, and values tell this use of the step from others.
	template string
	values   map[string]string
}

func (j *job) loadCheck(step plannedStep) (c storedCheck, err error) {
	c.facts, c.pixels = factStore{step.stem, step.shared}, j.storeOf(step)
	c.template, c.values = step.Text, map[string]string{}
	given := step.variables(j.given)
	lasting := strings.NewReplacer(given[UniqueName], slot.Of(UniqueName), given[originName], slot.Of(originName))
	for name, value := range given {
		if name != UniqueName && name != originName && (slices.Contains(slot.Names(step.Text), name) || slices.Contains(step.entered, name)) {
			c.values[name] = j.secrets.RedactOwn(lasting.Replace(value))
		}
	}
	storesBusy.RLock()
	defer storesBusy.RUnlock()
	if c.proofs, err = c.facts.read(); err == nil {
		c.screens, err = c.pixels.read()
	}
	return c, err
}

// serving returns the proof that was recorded with the step's values, or else those that follow them.
func (c storedCheck) serving() []proof {
	if own := slices.IndexFunc(c.proofs, func(p proof) bool { return maps.Equal(p.For, c.values) }); own >= 0 {
		return c.proofs[own : own+1]
	}
	return slices.DeleteFunc(slices.Clone(c.proofs), func(p proof) bool { return !p.serves(c.template, c.values) })
}
