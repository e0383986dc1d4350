// Package miniwob serves the tasks of a MiniWoB++ folder, which score themselves.
package miniwob

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/cmd/bench/eval/trial"
	"github.com/fovea-agent/fovea/history"
)

const startLimit = time.Minute

// Suite is every task of a folder, at one seed.
type Suite struct {
	files fs.FS
	core  []byte
	names []string
	seed  int
	// reader is the Chrome that learns what each page will ask. It starts on first use.
	reader *browser.Browser
}

// Open reads the benchmark's miniwob/html folder.
func Open(folder string, seed int) (*Suite, error) {
	s := &Suite{files: os.DirFS(folder), seed: seed}
	var err error
	if s.core, err = fs.ReadFile(s.files, "core/core.js"); err != nil {
		return nil, fmt.Errorf("%s: %w: give the folder miniwob/html of MiniWoB++", folder, err)
	}
	pages, err := fs.Glob(s.files, "miniwob/*.html")
	for _, page := range pages {
		s.names = append(s.names, strings.TrimSuffix(path.Base(page), ".html"))
	}
	return s, err
}

// Names lists the tasks in alphabetical order.
func (s *Suite) Names() []string { return s.names }

// Begin serves a task's page for one attempt.
func (s *Suite) Begin(ctx context.Context, name string) (trial.Trial, error) {
	utterance, err := s.utterance(ctx, name)
	if err != nil {
		return trial.Trial{}, err
	}
	e := s.serve(name)
	judge := func(context.Context, history.Result) (trial.Verdict, error) { return e.verdict(utterance) }
	return trial.Trial{Task: utterance, URL: e.url, Judge: judge, Close: e.server.Close}, nil
}

// Check proves that a task starts, and asks the same thing each time.
func (s *Suite) Check(ctx context.Context, name string) error {
	first, err := s.utterance(ctx, name)
	if err != nil {
		return err
	}
	second, err := s.utterance(ctx, name)
	if err == nil && (first == "" || first != second) {
		return fmt.Errorf("the page asked %q, then %q", first, second)
	}
	return err
}

// utterance loads an episode that nobody plays, because fovea needs its task before it opens a page.
func (s *Suite) utterance(ctx context.Context, name string) (string, error) {
	if s.reader == nil {
		options := browser.Options{Chrome: os.Getenv("FOVEA_CHROME"), Headless: true, Viewport: image.Pt(1280, 720)}
		reader, err := browser.Open(ctx, options)
		if err != nil {
			return "", err
		}
		s.reader = reader
	}
	e := s.serve(name)
	defer e.server.Close()
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	if err := s.reader.Start(ctx, e.url); err != nil {
		return "", err
	}
	select {
	case utterance := <-e.utterance:
		// The second load is the closing page, which keeps no animation running beside the attempt.
		return utterance, s.reader.Start(ctx, e.url)
	case <-ctx.Done():
		return "", errors.Join(errors.New("the page did not start its episode"), ctx.Err())
	}
}

// Close ends the suite's Chrome.
func (s *Suite) Close() error {
	if s.reader == nil {
		return nil
	}
	return s.reader.Close()
}
