package controls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/dom"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

const mostFolderFiles = 10_000

// folderFile is one of a folder's files, by a path that begins with that folder's name.
type folderFile struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
}

// findFolder returns the path of one of Files by its base name, or of a folder in one by its path there, or "".
func (paths Files) findFolder(name string) string {
	local := filepath.Clean(filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")))
	for _, given := range paths {
		if absolute, err := filepath.Abs(given); err == nil && filepath.Base(given) == local && isFolder(absolute) {
			return absolute
		}
	}
	for _, given := range paths {
		root, err := os.OpenRoot(given)
		if err != nil {
			continue
		}
		info, err := root.Lstat(local)
		_ = root.Close() // It was only read.
		if absolute, absErr := filepath.Abs(filepath.Join(given, local)); cmp.Or(err, absErr) == nil && info.IsDir() && local != "." {
			return absolute
		}
	}
	return ""
}

// Has reports whether an upload can name a file or a folder so.
func (paths Files) Has(name string) bool {
	_, err := paths.Find(name)
	return err == nil || paths.findFolder(name) != ""
}

// listFolder refuses links, which Chrome would follow out of the folder.
func listFolder(folder string) (files []folderFile, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, entry.IsDir():
			return err
		case !entry.Type().IsRegular():
			return fmt.Errorf("%q in it is a link or a special file", name)
		case len(files) == mostFolderFiles:
			return fmt.Errorf("it has over %d files", mostFolderFiles)
		}
		info, err := entry.Info()
		if err == nil {
			files = append(files, folderFile{path.Join(filepath.Base(folder), name), info.Size()})
		}
		return err
	})
	if err == nil && len(files) == 0 {
		return nil, errors.New("it has no files")
	}
	return files, err
}

// carryFolder is carry for a folder, which only Chrome itself can read. The page gets it only if Chrome
// has found what is here: an attached one may be on another machine.
func (p performer) carryFolder(ctx context.Context, f *page.Frame, folder givenFile) error {
	want, err := listFolder(folder.path)
	if err != nil {
		return page.Refuse("the folder %q cannot be given: %s", folder.name, p.window.Quote(err.Error(), 300))
	}
	id, err := page.Inspect[int](ctx, f, "newFolderCarrier", page.Empty{})
	if err != nil {
		return err
	}
	defer f.ReleaseHandles()
	input, err := (&page.Element{Frame: f, ID: id}).Handle(ctx)
	if err != nil {
		return err
	}
	if err := devtools.Send(f.Session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: []string{folder.path}, ObjectID: input}).Err(ctx); err != nil {
		return err
	}
	got, err := page.Inspect[[]folderFile](ctx, f, "carriedFiles", page.Empty{})
	byPath := func(a, b folderFile) int { return strings.Compare(a.Path, b.Path) }
	slices.SortFunc(want, byPath)
	if slices.SortFunc(got, byPath); err == nil && !slices.Equal(got, want) {
		return page.Refuse("Chrome cannot read the folder %q as it is here; one on another machine, or a snap or flatpak, may not see it", folder.name)
	}
	return err
}
