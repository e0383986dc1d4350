package model

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/overlay"
)

// builtInProfiles is a list of layers. Each layer that matches a model's name sets its own
// fields over those of the layers before it.
//
//go:embed profiles.json
var builtInProfiles []byte

// Profile is how a model sees and points, and what it costs.
type Profile struct {
	Optics overlay.Optics
	// Prices is nil when they are unknown.
	Prices *Prices
	// Known is true if the profile is built in or saved, and false if Optics is a guess.
	Known bool
}

// traits are the facts about a model that only its requests depend on.
type traits struct {
	// Maker is empty for a model that no profile names.
	Maker string `json:"maker"`
	// Closed models run at their makers' and in a few clouds only.
	Closed         bool    `json:"closed"`
	NoReasoning    bool    `json:"no_reasoning"`
	Original       bool    `json:"original"`
	CacheMarks     bool    `json:"cache_marks"`
	Patch          int     `json:"patch"`
	TokensPerPatch float64 `json:"tokens_per_patch"`
}

// The makers whose models are asked in ways of their own.
const (
	openAIMaker    = "openai"
	anthropicMaker = "anthropic"
)

type storedOptics struct {
	Coords       string  `json:"coords"`
	Overlay      string  `json:"overlay"`
	GridStep     int     `json:"grid_step,omitzero"`
	MaxSide      int     `json:"max_side"`
	MaxPixels    int     `json:"max_pixels"`
	MaxShortSide int     `json:"max_short_side,omitzero"`
	Gain         float64 `json:"gain,omitzero"`
}

type builtInProfile struct {
	traits
	storedOptics
	Prices *Prices `json:"prices"`
	Known  bool    `json:"known"`
}

// savedProfile names its endpoint and model for whoever opens the file.
type savedProfile struct {
	Endpoint string `json:"endpoint"`
	Model    string `json:"model"`
	storedOptics
}

// vendorPrefix is Bedrock's, as in "us.anthropic.".
var vendorPrefix = regexp.MustCompile(`^([a-z]+\.|us-gov\.)+`)

// lookUp ignores case and a vendor's prefix, as in "openai/gpt-6-luna" and "openai.gpt-5.5".
func lookUp(model string) (builtInProfile, error) {
	name := vendorPrefix.ReplaceAllString(path.Base(strings.ToLower(model)), "")
	profile := builtInProfile{storedOptics: storedOptics{Overlay: overlay.DefaultStyle.String()}}
	var layers []json.RawMessage
	err := json.Unmarshal(builtInProfiles, &layers)
	for _, layer := range layers {
		var head struct{ Match []string }
		err = errors.Join(err, json.Unmarshal(layer, &head))
		for _, pattern := range head.Match {
			matched, patternErr := path.Match(pattern, name)
			err = errors.Join(err, patternErr)
			if matched {
				err = errors.Join(err, json.Unmarshal(layer, &profile))
			}
		}
	}
	return profile, err
}

// within lowers the limits on pictures to those of the provider, which would shrink them unseen.
func (b builtInProfile) within(p provider, d dialect) builtInProfile {
	// Below detail "original", OpenAI's limits are 2,048 px and 2,500 patches.
	const highSide, highPixels = 2048, 2_400_000
	if b.Original && !d.original {
		b.MaxSide, b.MaxPixels = min(b.MaxSide, highSide), min(b.MaxPixels, highPixels)
	}
	b.MaxShortSide = cmp.Or(b.MaxShortSide, p.maxShortSide)
	return b
}

func (s storedOptics) optics() (overlay.Optics, error) {
	units, err := overlay.ParseUnits(s.Coords)
	if err != nil {
		return overlay.Optics{}, err
	}
	style, err := overlay.ParseStyle(s.Overlay)
	if err != nil {
		return overlay.Optics{}, err
	}
	if min(s.GridStep, s.MaxSide, s.MaxPixels, s.MaxShortSide) < 0 || s.Gain < 0 {
		return overlay.Optics{}, errors.New("a number is negative")
	}
	style.GridStep = cmp.Or(s.GridStep, style.GridStep)
	return overlay.Optics{Style: style, Units: units, MaxSide: s.MaxSide, MaxPixels: s.MaxPixels, MaxShortSide: s.MaxShortSide, Gain: s.Gain}, nil
}

// profilePath is keyed by endpoint too, since it is the provider that rescales pictures.
func (c Config) profilePath() string {
	sum := sha256.Sum256([]byte(c.BaseURL + "\n" + c.Model))
	return filepath.Join(c.ProfileDir, fmt.Sprintf("%x.json", sum[:8]))
}

// loadProfile puts the saved optics and the configured prices over the built-in ones.
func (c Config) loadProfile(builtIn builtInProfile) (Profile, error) {
	optics, err := builtIn.optics()
	profile := Profile{Optics: optics, Prices: cmp.Or(c.Prices, builtIn.Prices), Known: builtIn.Known}
	if err != nil || c.ProfileDir == "" {
		return profile, err
	}
	data, err := os.ReadFile(c.profilePath())
	if errors.Is(err, fs.ErrNotExist) {
		return profile, nil
	}
	if err != nil {
		return Profile{}, fmt.Errorf("read the saved profile of %s: %w", c.Model, err)
	}
	var saved savedProfile
	if err = json.Unmarshal(data, &saved); err == nil {
		profile.Optics, err = saved.optics()
	}
	if err != nil {
		return Profile{}, fmt.Errorf("the saved profile of %s is damaged (%w): delete %s, then run fovea calibrate",
			c.Model, err, c.profilePath())
	}
	profile.Known = true
	return profile, nil
}

// Profile returns the model's profile: saved, built in, or safe defaults.
func (c *Client) Profile() Profile {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.profile
}

// ProfilePath returns the file that SaveProfile writes, or "" without a Config.ProfileDir.
func (c *Client) ProfilePath() string {
	if c.config.ProfileDir == "" {
		return ""
	}
	return c.config.profilePath()
}

// SaveProfile makes p's optics those of this client, even if the file cannot be written, and
// of later clients for the same endpoint and model. Prices are not saved: they go stale.
func (c *Client) SaveProfile(p Profile) error {
	c.mu.Lock()
	c.profile.Optics, c.profile.Known = p.Optics, true
	c.mu.Unlock()
	if c.config.ProfileDir == "" {
		return nil
	}
	o := p.Optics
	data, err := json.MarshalIndent(savedProfile{c.config.BaseURL, c.config.Model, storedOptics{
		Coords: string(cmp.Or(o.Units, overlay.Pixels)), Overlay: o.Style.String(), GridStep: o.Style.GridStep,
		MaxSide: o.MaxSide, MaxPixels: o.MaxPixels, MaxShortSide: o.MaxShortSide, Gain: o.Gain,
	}}, "", "  ")
	if err == nil {
		err = os.MkdirAll(c.config.ProfileDir, 0o700)
	}
	if err == nil {
		err = disk.Save(c.config.profilePath(), append(data, '\n'))
	}
	if err != nil {
		return fmt.Errorf("save the profile of %s: %w", c.config.Model, err)
	}
	return nil
}
