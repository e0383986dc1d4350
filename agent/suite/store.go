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

	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	// storeFormat is the version of a store's index. In format 1 a screen stood for the whole check.
	storeFormat = 2
	// mostVariants is how many screens are kept for one statement on one platform.
	mostVariants   = 3
	largestPicture = 16 << 20
)

// baselineStore holds the pixels that a check rests on, on one platform: an index, and its pictures.
type baselineStore struct {
	stem, platform string
	// shared is set for a step of the setup, which each test may expand to another statement.
	shared bool
}

type storeIndex struct {
	Format  int        `json:"format"`
	Screens []baseline `json:"screens"`
}

// storesBusy keeps tests that share a setup from reading a store that another is changing.
var storesBusy sync.RWMutex

func (s baselineStore) prefix() string    { return s.stem + "." + s.platform + "." }
func (s baselineStore) indexPath() string { return s.prefix() + "json" }

func (s baselineStore) picturePath(p *picture) string { return s.prefix() + p.hash + ".jpg" }

var indexFormat = disk.Format{Latest: storeFormat, Strict: true, MaxBytes: 1 << 20, Cure: "restore it, or delete it to record again"}

// read returns the screens, newest first.
func (s baselineStore) read() ([]baseline, error) {
	var index storeIndex
	err := indexFormat.Read(s.indexPath(), &index, func() error { return s.complete(&index) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return index.Screens, err
}

// complete adds to an index what its file does not hold.
func (s baselineStore) complete(index *storeIndex) error {
	if len(index.Screens) == 0 {
		return errors.New(`it lacks "screens"`)
	}
	for i := 0; i < len(index.Screens) && index.Format == 1; i++ {
		index.Screens[i].OfFormat1 = true
	}
	for _, p := range picturesOf(index.Screens) {
		if err := s.fill(p); err != nil {
			return err
		}
	}
	return nil
}

var hashText = regexp.MustCompile(`^[0-9a-f]+$`)

// fill reads the file of a picture that an index names.
func (s baselineStore) fill(p *picture) error {
	if p == nil || !hashText.MatchString(p.hash) {
		return errors.New("a picture has no proper name")
	}
	file, err := os.Open(s.picturePath(p))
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

// replace keeps a screen on which a statement has just held, or with nil none, and drops those of format 1.
func (s baselineStore) replace(statement string, fresh *baseline) error {
	storesBusy.Lock()
	defer storesBusy.Unlock()
	all, err := s.read()
	if err != nil {
		return err
	}
	var screens []baseline
	if fresh != nil {
		earlier := slices.DeleteFunc(about(statement, all), func(p baseline) bool { return p.OfFormat1 })
		screens = append([]baseline{*fresh}, earlier[:min(len(earlier), mostVariants-1)]...)
	}
	if s.shared {
		screens = append(screens, slices.DeleteFunc(all, func(p baseline) bool { return p.Statement == statement })...)
	}
	return s.write(screens)
}

func about(statement string, screens []baseline) []baseline {
	return slices.DeleteFunc(slices.Clone(screens), func(p baseline) bool { return p.Statement != statement })
}

// write leaves a whole store at every moment: new pictures come before the index, and old ones go after it.
func (s baselineStore) write(screens []baseline) error {
	if err := os.MkdirAll(filepath.Dir(s.stem), 0o750); err != nil {
		return fmt.Errorf("cannot save the picture of a check: %w", err)
	}
	wanted := map[string]bool{}
	for _, p := range picturesOf(screens) {
		wanted[s.picturePath(p)] = true
		if err := disk.Save(s.picturePath(p), p.Bytes()); err != nil {
			return err
		}
	}
	index, err := json.MarshalIndent(storeIndex{storeFormat, screens}, "", "  ")
	if len(screens) == 0 {
		err = os.Remove(s.indexPath())
	} else if err == nil {
		err = disk.Save(s.indexPath(), append(index, '\n'))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err = nil
	for _, path := range s.neighbours() {
		if strings.HasPrefix(path, s.prefix()) && strings.HasSuffix(path, ".jpg") && !wanted[path] {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// neighbours lists the files of the step, of every platform.
func (s baselineStore) neighbours() []string {
	entries, _ := os.ReadDir(filepath.Dir(s.stem)) // A test that was never recorded has no folder.
	var paths []string
	for _, entry := range entries {
		if path := filepath.Join(filepath.Dir(s.stem), entry.Name()); strings.HasPrefix(path, s.stem+".") {
			paths = append(paths, path)
		}
	}
	return paths
}

// otherPlatforms are those on which the step has pictures.
func (s baselineStore) otherPlatforms() []string {
	var platforms []string
	for _, path := range s.neighbours() {
		if platform, isIndex := strings.CutSuffix(strings.TrimPrefix(path, s.stem+"."), ".json"); isIndex && platform != s.platform && platform != factsName {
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

func picturesOf(screens []baseline) []*picture {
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
