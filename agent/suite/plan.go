package suite

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
)

// job is a test, with all that it needs to run.
type job struct {
	file *File
	test Test
	// number is its place among the tests that run, from 0.
	number int
	config engine.Config
	// home is the file's url, and page where the test's own steps begin. The browser starts at
	// config.URL, which is home if there is a setup.
	home, page string
	vars       action.Variables
	secrets    *guard.Secrets
	setup      []plannedStep
	steps      []plannedStep
	platform   string
}

// plan finds every mistake that can be found without a browser.
func plan(paths []string, options Options) (files []*File, jobs []*job, err error) {
	if files, err = loadAll(paths, options.Config.Secrets); err != nil {
		return nil, nil, err
	}
	matching := 0
	for _, file := range files {
		for _, test := range file.Tests {
			if !strings.Contains(strings.ToLower(test.Name), strings.ToLower(options.Name)) {
				continue
			}
			if matching++; !options.Shard.Holds(matching - 1) {
				continue
			}
			j := &job{file: file, test: test, number: len(jobs), setup: file.setupSteps(test), steps: file.ownSteps(test)}
			if err := j.prepare(options); err != nil {
				return nil, nil, err
			}
			jobs = append(jobs, j)
		}
	}
	if matching == 0 {
		return nil, nil, fmt.Errorf("no test has %q in its name; check --name", options.Name)
	}
	return files, jobs, nil
}

// loadAll reports the first mistake of each file.
func loadAll(paths []string, secrets []guard.Secret) ([]*File, error) {
	paths, err := findFiles(paths)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, secret := range secrets {
		names = append(names, secret.Name())
	}
	var files []*File
	for _, path := range paths {
		file, loadErr := Load(path, names...)
		files, err = append(files, file), errors.Join(err, loadErr)
	}
	return files, err
}

func (j *job) prepare(options Options) (err error) {
	f, c := j.file, options.Config
	c.Yes, c.Verify, c.Person = true, false, nil
	c.Browser.ProfileDir = ""
	c.Browser.Clock = cmp.Or(j.test.Clock, f.Clock, c.Browser.Clock)
	c.Browser.Viewport = cmp.Or(image.Point(j.test.Viewport), image.Point(f.Viewport), c.Browser.Viewport)
	if len(c.Allow) == 0 {
		c.Allow = f.Allow
	}
	c.Browser.Files, c.Secrets = slices.Clone(c.Browser.Files), slices.Clone(c.Secrets)
	for _, name := range f.Files {
		c.Browser.Files = append(c.Browser.Files, filepath.Join(filepath.Dir(f.Path), name))
	}
	for _, name := range f.Secrets {
		secret, err := options.Secret(name)
		if err != nil {
			return f.mistake("secrets", err)
		}
		c.Secrets = append(c.Secrets, secret)
	}
	j.config, j.platform = c, platformOf(c.Browser)
	if err := j.locate(options.Config.URL); err != nil {
		return mistakeAt(f.Path, j.test.Line, "url", err)
	}
	if j.secrets, err = guard.NewSecrets(c.Secrets, j.config.URL); err != nil {
		return err
	}
	if err := c.Browser.Check(); err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	return j.checkRecordings()
}

// locate settles the start pages, and the variables, which hold their origin.
func (j *job) locate(override string) error {
	filed, err := parseAddress(j.file.URL)
	if err != nil {
		return err
	}
	elsewhere, err := parseAddress(override)
	if err != nil {
		return fmt.Errorf("--url: %w", err)
	}
	site := rebase(filed, filed, elsewhere)
	if strings.Trim(elsewhere.Path, "/") != "" {
		site = elsewhere
	}
	vars, mistake := j.file.variables(j.test, originOf(site), newUnique())
	if mistake != nil {
		return errors.New(mistake.cause)
	}
	page := site
	if j.test.URL != "" {
		if page, err = site.Parse(vars.Fill(j.test.URL)); err != nil {
			return err
		}
		page = rebase(page, filed, elsewhere)
	}
	if page.Host == "" {
		return errors.New("the test has no start page; put a line such as url: http://localhost:3000 at the top of the file, or pass --url")
	}
	if site.Host == "" {
		site = page
		if vars, mistake = j.file.variables(j.test, originOf(site), vars[uniqueName]); mistake != nil {
			return errors.New(mistake.cause)
		}
	}
	j.vars, j.home, j.page = vars, site.String(), page.String()
	if j.config.URL = j.page; len(j.setup) > 0 {
		j.config.URL = j.home
	}
	return nil
}

// parseAddress returns the zero URL for no text.
func parseAddress(text string) (*url.URL, error) {
	if text == "" {
		return &url.URL{}, nil
	}
	if err := checkStartPage(text); err != nil {
		return nil, err
	}
	address, err := guard.NormalizeURL(text)
	if err != nil {
		return nil, err
	}
	return url.Parse(address)
}

// rebase moves an address on the origin of from to that of to, if there is one.
func rebase(address, from, to *url.URL) *url.URL {
	moved := *address
	if to.Host != "" && originOf(address) == originOf(from) {
		moved.Scheme, moved.User, moved.Host = to.Scheme, to.User, to.Host
	}
	return &moved
}

func originOf(address *url.URL) string {
	return (&url.URL{Scheme: address.Scheme, Host: address.Host}).String()
}

// platformOf names what, beside the site, decides how a page is drawn.
func platformOf(o browser.Options) string {
	parts := []string{runtime.GOOS}
	if o.Device == "" || o.Viewport != (image.Point{}) {
		parts = append(parts, Viewport(cmp.Or(o.Viewport, browser.DefaultViewport)).String())
	}
	if o.Zoom != 0 && o.Zoom != 1 {
		parts = append(parts, fmt.Sprint("zoom ", o.Zoom))
	}
	if parts = append(parts, o.Device, o.Locale); !o.Headless {
		parts = append(parts, "window")
	}
	return dashed(strings.Join(parts, " "))
}

// checkRecordings refuses one that is damaged or newer, rather than pay to record over it.
func (j *job) checkRecordings() error {
	for _, step := range slices.Concat(j.setup, j.steps) {
		var err error
		if step.Kind == Do {
			_, err = loadRecording(step)
		} else {
			_, err = j.storeOf(step).load()
		}
		if err != nil {
			return mistakeAt(j.file.Path, step.Line, string(step.Kind), err)
		}
	}
	return nil
}

// loadRecording returns nil for a step that has none.
func loadRecording(step plannedStep) (*replay.Recording, error) {
	recording, err := replay.Load(step.recordingPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return recording, err
}

func (j *job) storeOf(step plannedStep) baselineStore {
	return baselineStore{stem: step.stem, platform: j.platform, shared: step.setup}
}
