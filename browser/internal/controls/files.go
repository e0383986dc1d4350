package controls

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/dom"

	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// largestSentFile bounds a file that an attached Chrome has to keep in its memory.
const largestSentFile = 100 << 20

// Files are the paths of the only files that can be uploaded, or of folders that hold them.
type Files []string

// givenFile is one of them.
type givenFile struct {
	name, path string
	size       int64
	isFolder   bool
}

// Check reports the files that could not be uploaded.
func (paths Files) Check() error {
	var problems []error
	pathOf := map[string]string{}
	for _, path := range paths {
		if isFolder(path) {
			continue
		}
		file, err := statFile(path)
		switch earlier, taken := pathOf[file.name]; {
		case err != nil:
			problems = append(problems, fmt.Errorf("--file %s: %w; give the path of a file that you can read", path, err))
		case taken:
			problems = append(problems, fmt.Errorf("--file %s has the same name as --file %s; rename one, since uploads go by name", path, earlier))
		default:
			pathOf[file.name] = path
		}
	}
	return errors.Join(problems...)
}

func statFile(path string) (givenFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return givenFile{}, errors.Unwrap(err)
	}
	// Opening a pipe would block, so this comes first.
	if !info.Mode().IsRegular() {
		return givenFile{}, errors.New("not a regular file")
	}
	opened, err := os.Open(path)
	if err != nil {
		return givenFile{}, errors.Unwrap(err)
	}
	absolute, err := filepath.Abs(path)
	return givenFile{name: filepath.Base(path), path: absolute, size: info.Size()}, errors.Join(err, opened.Close())
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

var errNotGiven = errors.New("is not a file that was given")

// Find returns the path of the file that an upload names: one of Files by its base name, or one
// in a folder of Files by its path there, with either kind of slash. No name leads out of a folder.
func (paths Files) Find(name string) (path string, err error) {
	if i := slices.IndexFunc(paths, func(path string) bool { return filepath.Base(path) == name && !isFolder(path) }); i >= 0 {
		return paths[i], nil
	}
	err = fmt.Errorf("%q %w", name, errNotGiven)
	for _, folder := range slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isFolder(path) }) {
		if path, err = findIn(folder, name); err == nil {
			return path, nil
		}
	}
	return "", err
}

func findIn(folder, name string) (string, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", err
	}
	defer root.Close()
	local := filepath.Clean(filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")))
	path := filepath.Join(folder, local)
	if _, err = root.Stat(local); err != nil {
		err = errors.Unwrap(err)
	} else {
		_, err = statFile(path)
	}
	if err != nil {
		return "", fmt.Errorf("%q is not a file in %s (%w); give its path within that folder", name, folder, err)
	}
	return path, nil
}

func (p performer) givenFile(name string) (givenFile, error) {
	path, err := p.files.Find(name)
	if folder := p.files.findFolder(name); err != nil && folder != "" {
		return givenFile{name: filepath.Base(folder), path: folder, isFolder: true}, nil
	}
	if errors.Is(err, errNotGiven) {
		return givenFile{}, page.Refuse("%q is not a file that was given. %s", p.window.Quote(name, 100), p.files.describe())
	} else if err != nil {
		return givenFile{}, page.Refuse("%s", p.window.Quote(err.Error(), 400))
	}
	file, err := statFile(path)
	if err != nil {
		return file, page.Refuse("%q can no longer be read: %v", name, err)
	}
	return file, nil
}

func (paths Files) describe() string {
	if len(paths) == 0 {
		return "No file was given; the user can give one with --file."
	}
	var names []string
	for _, path := range paths {
		name := fmt.Sprintf("%q", filepath.Base(path))
		if isFolder(path) {
			name = "the folder " + name
		}
		names = append(names, name)
	}
	return "These can be given with `upload`: " + strings.Join(names, ", ") + "."
}

// carry brings a file into a document's js/inspect, out of the page's reach, and checks that
// Chrome can read it.
func (p performer) carry(ctx context.Context, f *page.Frame, file givenFile) error {
	if file.isFolder {
		return p.carryFolder(ctx, f, file)
	}
	id, err := page.Inspect[int](ctx, f, "newCarrier", page.Empty{})
	if err != nil {
		return err
	}
	if err := p.send(ctx, &page.Element{Frame: f, ID: id}, file); err != nil {
		return err
	}
	switch size, err := page.Inspect[int64](ctx, f, "carriedSize", page.Empty{}); {
	case err != nil, size == file.size:
		return err
	case p.window.Chrome.Confined:
		return page.Refuse("Chrome cannot read %q: it is a snap or flatpak, which sees only some folders. "+
			"The user can move the file into their Downloads folder, or name another browser with --chrome", file.name)
	}
	return page.Refuse("Chrome cannot read %q", file.name)
}

func (p performer) send(ctx context.Context, carrier *page.Element, file givenFile) error {
	defer carrier.Frame.ReleaseHandles()
	input, err := carrier.Handle(ctx)
	switch {
	case err != nil:
		return err
	case !p.window.Chrome.Attached: // That may be on another machine, where the path means something else.
		return devtools.Send(carrier.Frame.Session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: []string{file.path}, ObjectID: input}).Err(ctx)
	case file.size > largestSentFile:
		return page.Refuse("%q is over %d MB, which is the most that can be uploaded with --cdp", file.name, largestSentFile>>20)
	}
	content, err := os.Open(file.path)
	if err != nil {
		return page.Refuse("%q can no longer be read: %v", file.name, errors.Unwrap(err))
	}
	defer content.Close()
	err = chrome.SendFile(ctx, carrier.Frame.Session, input, file.name, io.LimitReader(content, file.size))
	if errors.Is(err, page.ErrNoAnswer) {
		return page.Refuse("%q did not reach the attached Chrome within %s; the connection is too slow for a file of its size", file.name, p.window.Limits.Action)
	}
	return err
}
