package traffic

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/fovea-agent/fovea/browser/internal/savefile"
)

// mostAside bounds the downloads of our own that pages have under way at once, each of which takes a tab.
const mostAside = 8

// asideLocked begins a download that is our own work, and counts and is waited for like any other. The work ends it.
func (all *Downloads) asideLocked(name, address string, work func(ctx context.Context, id string, d *download)) {
	id := rand.Text()
	ctx, stop := context.WithCancel(all.window.Life())
	d := all.beginLocked(id, name, address, stop)
	switch {
	case all.running[id] == nil:
	case all.isClosing:
		all.cancelLocked(id, "the browser is closing")
	case all.asides == mostAside:
		all.cancelLocked(id, fmt.Sprintf("%d others were under way", mostAside))
	default:
		all.asides++
		all.making.Go(func() {
			defer stop()
			work(ctx, id, d)
			all.window.Update(func() { all.asides-- })
		})
	}
}

// makeLocked begins the download of a file that we make.
func (all *Downloads) makeLocked(name string, produce func(context.Context) ([]byte, error)) {
	all.asideLocked(name, "", func(ctx context.Context, id string, d *download) {
		content, err := produce(ctx)
		var isWanted bool
		all.window.Update(func() { isWanted, d.whole = all.running[id] != nil && all.growLocked(id, float64(len(content))), true })
		if !isWanted {
			return
		}
		all.save(id, d, func() (string, error) {
			if err != nil {
				return "", err
			}
			return all.store(d.name, content)
		})
	})
}

func (all *Downloads) store(name string, content []byte) (string, error) {
	file, err := all.stage()
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err // The staging folder goes at the end.
	}
	return savefile.Move(file.Name(), all.dir, name)
}

// Keep saves bytes as a download.
func (all *Downloads) Keep(name string, content []byte) {
	all.window.Update(func() { all.makeLocked(name, func(context.Context) ([]byte, error) { return content, nil }) })
}
