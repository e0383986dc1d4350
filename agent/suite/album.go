package suite

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	// albumFormat is the version of an album's index.
	albumFormat = 1
	// mostVariants is how many screens are kept for one statement on one platform.
	mostVariants   = 3
	largestPicture = 16 << 20
)

// album holds the screens on which a check held, on one platform: an index, and its pictures.
type album struct {
	stem, platform string
	// shared is set for a step of the setup, which each test may expand to another statement.
	shared bool
}

type albumIndex struct {
	Format  int     `json:"format"`
	Screens []proof `json:"screens"`
}

// albumsBusy keeps tests that share a setup from reading an album that another is changing.
var albumsBusy sync.RWMutex

func (a album) prefix() string    { return a.stem + "." + a.platform + "." }
func (a album) indexPath() string { return a.prefix() + "json" }

func (a album) picturePath(p *picture) string { return a.prefix() + p.hash + ".jpg" }

// load returns the screens, newest first.
func (a album) load() ([]proof, error) {
	albumsBusy.RLock()
	defer albumsBusy.RUnlock()
	return a.read()
}

var indexFormat = disk.Format{Latest: albumFormat, Strict: true, MaxBytes: 1 << 20, Cure: "restore it, or delete it to record again"}

func (a album) read() ([]proof, error) {
	var index albumIndex
	err := indexFormat.Read(a.indexPath(), &index, func() error { return a.complete(&index) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return index.Screens, err
}

// complete adds to an index what its file does not hold.
func (a album) complete(index *albumIndex) error {
	if len(index.Screens) == 0 {
		return errors.New(`it lacks "screens"`)
	}
	for _, p := range picturesOf(index.Screens) {
		if err := a.fill(p); err != nil {
			return err
		}
	}
	return nil
}

var hashText = regexp.MustCompile(`^[0-9a-f]+$`)

// fill reads the file of a picture that an index names.
func (a album) fill(p *picture) error {
	if p == nil || !hashText.MatchString(p.hash) {
		return errors.New("a picture has no proper name")
	}
	file, err := os.Open(a.picturePath(p))
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, largestPicture))
	if err != nil {
		return err
	}
	if hash(data) != p.hash {
		return fmt.Errorf("%s is not the picture that was stored", filepath.Base(file.Name()))
	}
	p.Frame, err = overlay.NewFrame(data)
	return err
}

// add keeps a screen on which the model has just confirmed a statement: as what varies in a
// screen that is there already if it can, and otherwise as a new one.
func (a album) add(statement string, seen view, verdict engine.Verdict) error {
	fresh := newProof(statement, seen, verdict)
	albumsBusy.Lock()
	defer albumsBusy.Unlock()
	all, err := a.read()
	if err != nil {
		return err
	}
	screens := about(statement, all)
	learnt := false
	for i := 0; i < len(screens) && !learnt; i++ {
		if learnt, err = screens[i].learn(fresh, seen); err != nil {
			return err
		}
	}
	if !learnt {
		screens = append([]proof{fresh}, screens[:min(len(screens), mostVariants-1)]...)
	}
	if a.shared {
		screens = append(screens, slices.DeleteFunc(all, func(p proof) bool { return p.Statement == statement })...)
	}
	return a.write(screens)
}

func about(statement string, screens []proof) []proof {
	return slices.DeleteFunc(slices.Clone(screens), func(p proof) bool { return p.Statement != statement })
}

// write leaves a whole album at every moment: new pictures come before the index, and old ones go after it.
func (a album) write(screens []proof) error {
	if err := os.MkdirAll(filepath.Dir(a.stem), 0o750); err != nil {
		return fmt.Errorf("cannot save the picture of a check: %w", err)
	}
	wanted := map[string]bool{}
	for _, p := range picturesOf(screens) {
		wanted[a.picturePath(p)] = true
		if err := disk.Save(a.picturePath(p), p.Bytes()); err != nil {
			return err
		}
	}
	index, err := json.MarshalIndent(albumIndex{albumFormat, screens}, "", "  ")
	if err == nil {
		err = disk.Save(a.indexPath(), append(index, '\n'))
	}
	if err != nil {
		return err
	}
	for _, path := range a.neighbours() {
		if strings.HasPrefix(path, a.prefix()) && strings.HasSuffix(path, ".jpg") && !wanted[path] {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// neighbours lists the files of the step, of every platform.
func (a album) neighbours() []string {
	entries, _ := os.ReadDir(filepath.Dir(a.stem)) // A test that was never recorded has no folder.
	var paths []string
	for _, entry := range entries {
		if path := filepath.Join(filepath.Dir(a.stem), entry.Name()); strings.HasPrefix(path, a.stem+".") {
			paths = append(paths, path)
		}
	}
	return paths
}

// otherPlatforms are those on which the step has pictures.
func (a album) otherPlatforms() []string {
	var platforms []string
	for _, path := range a.neighbours() {
		if platform, isIndex := strings.CutSuffix(strings.TrimPrefix(path, a.stem+"."), ".json"); isIndex && platform != a.platform {
			platforms = append(platforms, platform)
		}
	}
	return platforms
}

// picture is a frame, which an index names by its hash.
type picture struct {
	*overlay.Frame
	hash string
}

func pictureOf(frame *overlay.Frame) *picture { return &picture{frame, hash(frame.Bytes())} }

func (p *picture) MarshalText() ([]byte, error) { return []byte(p.hash), nil }

func (p *picture) UnmarshalText(text []byte) error {
	p.hash = string(text)
	return nil
}

func picturesOf(screens []proof) []*picture {
	var pictures []*picture
	for _, screen := range screens {
		pictures = append(append(pictures, screen.Picture), screen.Vanished...)
	}
	return pictures
}

// boxes are regions of a screen. An index has them on one line, as "200x40+10+20 16x16+0+0".
type boxes []image.Rectangle

const boxFormat = "%dx%d+%d+%d"

func (b boxes) MarshalText() ([]byte, error) {
	texts := make([]string, len(b))
	for i, box := range b {
		texts[i] = fmt.Sprintf(boxFormat, box.Dx(), box.Dy(), box.Min.X, box.Min.Y)
	}
	return []byte(strings.Join(texts, " ")), nil
}

func (b *boxes) UnmarshalText(text []byte) error {
	for word := range strings.FieldsSeq(string(text)) {
		var w, h, x, y uint16
		if _, err := fmt.Sscanf(word, boxFormat, &w, &h, &x, &y); err != nil {
			return fmt.Errorf("%.40q is not a box", word)
		}
		*b = append(*b, image.Rect(0, 0, int(w), int(h)).Add(image.Pt(int(x), int(y))))
	}
	return nil
}
