package fill

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/history/disk"
)

const (
	bookFile   = "learned.json"
	bookFormat = 1
	// Past these numbers, the recipe or sign that was used least lately is forgotten.
	mostRecipes = 200
	mostSigns   = 50
)

// book is what has been learned of a form. The workers share it, and later runs inherit it.
type book struct {
	// path is empty for a book that is not kept.
	path string

	mu    sync.Mutex
	pages bookPages
}

// bookPages is a book as it is stored.
type bookPages struct {
	Format  int       `json:"format"`
	Task    string    `json:"task"`
	Login   *recipe   `json:"login,omitempty"`
	Recipes []*recipe `json:"recipes"`
	Signs   []sign    `json:"signs"`
}

// openBook reads what earlier runs have learned for this task. prepare fits a recipe to the sheet,
// and one that does not fit is left out.
func openBook(path, task string, prepare func(*recipe) error) (*book, error) {
	b := &book{path: path, pages: bookPages{Format: bookFormat, Task: task}}
	var stored bookPages
	err := disk.Format{Latest: bookFormat, Cure: "delete it, and the form is learned again"}.Read(path, &stored)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return b, nil
	case err != nil:
		return nil, err
	case stored.Task != task:
		return b, nil
	}
	unfit := func(r *recipe) bool { return r == nil || len(r.Steps) == 0 || prepare(r) != nil }
	b.pages.Recipes = slices.DeleteFunc(stored.Recipes, unfit)
	b.pages.Signs = slices.DeleteFunc(stored.Signs, func(s sign) bool { return len(s.Lines) == 0 })
	if !unfit(stored.Login) {
		b.pages.Login = stored.Login
	}
	return b, nil
}

func (b *book) read() bookPages {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.pages
}

// write stores a change, which must not alter the slices that readers hold.
func (b *book) write(change func(*bookPages)) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if change(&b.pages); b.path == "" {
		return nil
	}
	return disk.Replace(b.path, func(w io.Writer) error { return json.NewEncoder(w).Encode(b.pages) })
}

// recipeFor returns a recipe that serves the row and has not been tried, or nil.
func (b *book) recipeFor(row sheet.Row, tried []*recipe) *recipe {
	recipes := b.read().Recipes
	for _, r := range recipes {
		if !slices.Contains(tried, r) && r.serves(row) && r.choosesAlikeFor(row, recipes) {
			return r
		}
	}
	return nil
}

// prefer makes a recipe the first to be tried.
func (b *book) prefer(r *recipe) error {
	return b.write(func(p *bookPages) {
		others := slices.DeleteFunc(slices.Clone(p.Recipes), func(other *recipe) bool { return other == r })
		p.Recipes = inFront(r, others, mostRecipes)
	})
}

func (b *book) addSign(s sign) error {
	return b.write(func(p *bookPages) { p.Signs = inFront(s, p.Signs, mostSigns) })
}

func inFront[T any](first T, rest []T, most int) []T {
	return append([]T{first}, rest[:min(len(rest), most-1)]...)
}

// recognise reports whether a reply is a known sign of success.
func (b *book) recognise(reply browser.Reply, row cells) (references []string, saved bool) {
	for _, s := range b.read().Signs {
		if references, saved = s.match(reply, row); saved {
			break
		}
	}
	return references, saved
}
