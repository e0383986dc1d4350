package suite

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/fovea-agent/fovea/agent/internal/engine"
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
	// config.URL, which is home if the setup needs a page.
	home, page string
	// given are the test's variables. vars are those of the step in hand, whose flow may add to them.
	given, vars action.Variables
	secrets     *guard.Secrets
	scenario
	platform string
	// login is nil for a test that starts without one.
	login *login
}

// plan finds every mistake that can be found without a browser.
func plan(paths []string, options Options) (files []*File, jobs []*job, err error) {
	if files, err = loadAll(paths, options.Config.Secrets); err != nil {
		return nil, nil, err
	}
	for _, f := range files {
		f.banners = sync.OnceValue(f.optionalSteps)
	}
	matching, checked := 0, map[string]bool{}
	for _, file := range files {
		shared := &login{}
		for _, test := range file.runs() {
			if !options.selects(file, test) {
				continue
			}
			if matching++; !options.Shard.Holds(matching - 1) {
				continue
			}
			j, err := newJob(file, test, options, checked)
			if err == nil && file.logsIn(test) {
				if j.login = shared; shared.job == nil {
					shared.job, err = newJob(file, file.loginTest(), options, checked)
				}
			}
			if err != nil {
				return nil, nil, err
			}
			j.number, jobs = len(jobs), append(jobs, j)
		}
	}
	if matching == 0 {
		return nil, nil, options.noMatch(files)
	}
	return files, jobs, nil
}

func (o Options) selects(file *File, test Test) bool {
	isWanted := func(tag string) bool {
		return slices.ContainsFunc(o.Tags, func(wanted string) bool { return strings.EqualFold(tag, strings.TrimPrefix(wanted, "@")) })
	}
	return strings.Contains(strings.ToLower(test.Name), strings.ToLower(o.Name)) && (len(o.Tags) == 0 || slices.ContainsFunc(file.tagsOf(test), isWanted))
}

func (o Options) noMatch(files []*File) error {
	if len(o.Tags) == 0 {
		return fmt.Errorf("no test has %q in its name; check --name", o.Name)
	}
	var tags []string
	for _, file := range files {
		for _, test := range file.Tests {
			tags = append(tags, file.tagsOf(test)...)
		}
	}
	wanted := "the tag " + strings.Join(o.Tags, " or ")
	if o.Name != "" {
		wanted += fmt.Sprintf(" and %q in its name", o.Name)
	}
	slices.Sort(tags)
	return fmt.Errorf("no test has %s; the tests' tags are: %s", wanted, cmp.Or(strings.Join(slices.Compact(tags), ", "), "none"))
}

// newJob adds to checked the stems whose recordings it has found to be sound.
func newJob(file *File, test Test, options Options, checked map[string]bool) (*job, error) {
	j := &job{file: file, test: test, scenario: file.scenario(test)}
	if file.whySkipped(test) != "" {
		j.given = file.anyVariables(test)
		return j, nil
	}
	if err := j.prepare(options); err != nil {
		return nil, err
	}
	return j, j.checkRecordings(checked)
}

// SecretNames are those that the test files at some paths name. What is wrong with a file is left for Run to tell.
func SecretNames(paths ...string) (names []string) {
	files, _ := loadAll(paths, nil)
	for _, f := range files {
		if f != nil {
			names = append(names, f.Secrets...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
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
	c.Browser.ProfileDir, c.Browser.WatchesMessages = "", true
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
	return nil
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
	vars, mistake := j.file.variables(j.test, originOf(site), NewUnique())
	if mistake != nil {
		return errors.New(mistake.cause)
	}
	page := site
	if j.test.URL != "" {
		if page, err = site.Parse(vars.Fill(j.test.row.escapeIn(j.test.URL))); err != nil {
			return err
		}
		page = rebase(page, filed, elsewhere)
	}
	if page.Host == "" {
		return errors.New("the test has no start page; put a line such as url: http://localhost:3000 at the top of the file, or pass --url")
	}
	if site.Host == "" {
		site = page
		if vars, mistake = j.file.variables(j.test, originOf(site), vars[UniqueName]); mistake != nil {
			return errors.New(mistake.cause)
		}
	}
	j.given, j.vars, j.home, j.page = vars, vars, site.String(), page.String()
	if j.config.URL = j.page; slices.ContainsFunc(flatten(j.setup), plannedStep.needsPage) {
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
func (j *job) checkRecordings(checked map[string]bool) error {
	for _, step := range j.all() {
		var err error
		switch key := step.stem + j.platform; {
		case checked[key]:
		case step.Kind == Do, step.Kind == Read:
			checked[key] = true
			_, err = loadRecording(step)
		case step.Kind == Check, step.Kind == See:
			checked[key] = true
			_, err = j.loadCheck(step)
		}
		if err != nil {
			return mistakeAt(j.file.Path, step.Line, string(step.Kind), err)
		}
	}
	return nil
}

func (j *job) storeOf(step plannedStep) baselineStore {
	return baselineStore{stem: step.stem, platform: j.platform, shared: step.shared}
}
