package model

import (
	"image"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/overlay"
)

func TestProfilesMatchByName(t *testing.T) {
	type facts struct {
		units         overlay.Units
		maxSide       int
		grid          bool
		known, priced bool
	}
	for model, want := range map[string]facts{
		"gpt-6.1-terra":                      {overlay.Pixels, 6000, true, true, true},
		"openai/GPT-6-luna":                  {overlay.Pixels, 6000, true, true, true},
		"gpt-6.2-sol-pro":                    {overlay.Pixels, 6000, true, true, false},
		"gpt-5.4-mini":                       {overlay.Pixels, 1568, true, true, false},
		"claude-opus-4-6":                    {overlay.Pixels, 1568, true, true, false},
		"anthropic/claude-opus-4.7":          {overlay.Pixels, 2576, true, true, false},
		"models/gemini-3-flash":              {overlay.Thousandths, 1568, true, false, false},
		"openai.gpt-6-luna":                  {overlay.Pixels, 6000, true, true, true},
		"global.anthropic.claude-sonnet-5-5": {overlay.Pixels, 2576, true, true, true},
		"qwen.qwen3-vl-235b-a22b":            {overlay.Thousandths, 1568, false, true, false},
		"qwen3-vl:8b":                        {overlay.Thousandths, 1568, false, true, false},
		"Qwen/Qwen2.5-VL-7B-Instruct":        {overlay.Pixels, 1568, false, true, false},
		"moonshotai/kimi-k2.5":               {overlay.Fractions, 1568, true, true, false},
		"gpt-oss-20b":                        {overlay.Pixels, 1568, true, false, false},
		"mystery":                            {overlay.Pixels, 1568, true, false, false},
	} {
		p := mustNew(t, Config{Model: model, Key: testKey}).Profile()
		if got := (facts{p.Optics.Units, p.Optics.MaxSide, p.Optics.Style.Grid, p.Known, p.Prices != nil}); got != want {
			t.Errorf("%s: got %+v, want %+v", model, got, want)
		}
	}
}

func TestNoPictureIsLargerThanItsProviderLeavesAlone(t *testing.T) {
	const azure, router = "https://acme.openai.azure.com", "https://openrouter.ai"
	desktop, tablet, large := image.Pt(1920, 1080), image.Pt(768, 1024), image.Pt(3840, 2160)
	for _, c := range []struct {
		model, base string
		screen      image.Point
		shortSide   int
	}{
		{"gpt-4.1", "", desktop, 768}, {"gpt-4o", "", tablet, 768}, {"gpt-5", "", desktop, 768}, {"o3", "", tablet, 768},
		{"gpt-4.1", "", image.Pt(1280, 720), 736}, {DefaultModel, "", desktop, 1096},
		{"prod", azure, desktop, 768}, {"claude-sonnet-5", azure, desktop, 1096},
		{"openai/gpt-6-luna", router, large, 1150},
	} {
		size := mustNew(t, Config{Model: c.model, BaseURL: c.base, Key: testKey}).Profile().Optics.View(c.screen).Size()
		if min(size.X, size.Y) != c.shortSide {
			t.Errorf("%s at %q gets %v of %v", c.model, c.base, size, c.screen)
		}
	}
}

func TestASavedProfileIsPrivateAndBelongsToItsEndpointAndModel(t *testing.T) {
	config := Config{Model: "../mystery", BaseURL: "http://localhost:9/v1", ProfileDir: filepath.Join(t.TempDir(), "profiles")}
	optics := overlay.Optics{Style: overlay.Style{Labels: true, GridStep: 50}, Units: overlay.Pixels, MaxSide: 900, MaxShortSide: 700, Gain: 0.8}
	first := mustNew(t, config)
	if err := first.SaveProfile(Profile{Optics: optics}); err != nil {
		t.Fatal(err)
	}
	respelled, elsewhere, another := config, config, config
	respelled.BaseURL, elsewhere.BaseURL, another.Model = "http://LOCALHOST:9/v1/", "http://localhost:10/v1", "other"
	for _, c := range []*Client{first, mustNew(t, respelled)} {
		if got := c.Profile(); got != (Profile{Optics: optics, Known: true}) {
			t.Errorf("got %+v", got)
		}
	}
	if mustNew(t, elsewhere).Profile().Known || mustNew(t, another).Profile().Known {
		t.Error("the profile spread")
	}
	files, err := os.ReadDir(config.ProfileDir)
	if err != nil || len(files) != 1 {
		t.Fatalf("got %v, %v", files, err)
	}
	if info, err := files[0].Info(); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestADamagedProfileIsNamedWithTheCure(t *testing.T) {
	config := Config{Key: testKey, ProfileDir: t.TempDir()}
	path := mustNew(t, config).ProfilePath()
	for _, text := range []string{``, `{"coords":`, `{}`, `{"coords":"miles","overlay":"none"}`, `{"coords":"pixels","overlay":"none","gain":-1}`} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), "delete "+path) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
