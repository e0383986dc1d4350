package controls

import (
	"path/filepath"
	"slices"
)

// Give adds a file that a person has chosen to those that can be uploaded, in place of any of its name.
func (c *Controls) Give(path string) {
	others := slices.DeleteFunc(slices.Clone(c.files), func(other string) bool { return filepath.Base(other) == filepath.Base(path) && !isFolder(other) })
	files := slices.Concat(others, []string{path})
	c.window.Update(func() { c.files = files })
}

// Files are those that can be uploaded by now.
func (c *Controls) Files() Files { return c.files }
