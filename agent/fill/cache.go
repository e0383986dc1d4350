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
	cacheFormat = 2
	// Past these numbers, the recipe or pattern that was used least lately is forgotten.
	mostRecipes  = 200
	mostPatterns = 50
)

// recipeCache is what has been learned of a form. The workers share it, and later runs inherit it.
type recipeCache struct {
	// path is empty for a cache that is not kept.
	path string

	// isProven is set if the file has what a real run has learned, for any task.
	isProven bool

	mu     sync.Mutex
	stored learned
}

// learned is a cache as it is stored.
type learned struct {
	Format   int              `json:"format"`
	Task     string           `json:"task"`
	Login    *recipe          `json:"login,omitempty"`
	Recipes  []*recipe        `json:"recipes"`
	Patterns []successPattern `json:"signs"`
	Kind     recordKind       `json:"kind,omitempty"`
	Absence  absence          `json:"absence,omitzero"`
}

// openCache reads what earlier runs have learned for this task. prepare fits a recipe to the sheet,
// and one that does not fit is left out.
func openCache(path, task string, prepare func(*recipe) error) (*recipeCache, error) {
	c := &recipeCache{path: path, stored: learned{Format: cacheFormat, Task: task}}
	var stored learned
	err := disk.Format{Latest: cacheFormat, Cure: "delete it, and the form is learned again"}.Read(path, &stored)
	c.isProven = slices.ContainsFunc(stored.Recipes, func(r *recipe) bool { return r != nil && !r.IsDry })
	switch {
	case errors.Is(err, os.ErrNotExist):
		return c, nil
	case err != nil:
		return nil, err
	case stored.Task != task:
		return c, nil
	}
	unfit := func(r *recipe) bool { return r == nil || len(r.Steps) == 0 || prepare(r) != nil }
	c.stored.Recipes = slices.DeleteFunc(stored.Recipes, unfit)
	c.stored.Patterns = slices.DeleteFunc(stored.Patterns, func(s successPattern) bool { return len(s.Lines) == 0 })
	c.stored.Kind, c.stored.Absence = stored.Kind, stored.Absence
	if !unfit(stored.Login) {
		c.stored.Login = stored.Login
	}
	return c, nil
}

func (c *recipeCache) read() learned {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stored
}

// write stores a change, which must not alter the slices that readers hold.
func (c *recipeCache) write(change func(*learned)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.stored)
	if c.path == "" {
		return nil
	}
	return disk.Replace(c.path, func(w io.Writer) error { return json.NewEncoder(w).Encode(c.stored) })
}

// recipeFor returns a recipe that serves the row and has not been tried, or nil.
func (c *recipeCache) recipeFor(row sheet.Row, tried []*recipe) *recipe {
	recipes := c.read().Recipes
	for _, r := range recipes {
		if !slices.Contains(tried, r) && r.serves(row) && r.choosesAlikeFor(row, recipes) {
			return r
		}
	}
	return nil
}

// prefer makes a recipe the first to be tried. It takes the place of a dry run's that serves the same row.
func (c *recipeCache) prefer(r *recipe) error {
	return c.write(func(p *learned) {
		others := slices.DeleteFunc(slices.Clone(p.Recipes), func(other *recipe) bool {
			return other == r || other.IsDry && !r.IsDry && other.serves(r.recorded)
		})
		p.Recipes = inFront(r, others, mostRecipes)
	})
}

func (c *recipeCache) addPattern(s successPattern) error {
	return c.write(func(p *learned) { p.Patterns = inFront(s, p.Patterns, mostPatterns) })
}

func inFront[T any](first T, rest []T, most int) []T {
	return append([]T{first}, rest[:min(len(rest), most-1)]...)
}

// recognise reports whether a reply is a known pattern of success.
func (c *recipeCache) recognise(reply browser.Reply, row cells) (references []string, saved bool) {
	for _, s := range c.read().Patterns {
		references, saved = s.match(reply, row)
		if saved {
			break
		}
	}
	return references, saved
}
