package calibrate

import (
	"bytes"
	"encoding/json"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
)

// gutter is stated here, so that the simulation does not lean on the mapping under test.
var gutter = image.Pt(32, 16)

// scale turns a point of a picture into a simulated model's coordinates.
type scale func(p point, picture image.Point) point

func inPixels(p point, _ image.Point) point { return p }

func spanning(whole float64) scale {
	return func(p point, picture image.Point) point {
		return point{p.x * whole / float64(picture.X), p.y * whole / float64(picture.Y)}
	}
}

func times(gain float64) scale {
	return func(p point, _ image.Point) point { return point{p.x * gain, p.y * gain} }
}

func shrunkTo(side float64) scale {
	return func(p point, picture image.Point) point { return times(min(1, side/float64(picture.X)))(p, picture) }
}

func swapped(s scale) scale {
	return func(p point, picture image.Point) point {
		p = s(p, picture)
		return point{p.y, p.x}
	}
}

// simulated is a model that finds every target, and reports it with noise on its own scale.
type simulated struct {
	scale scale
	// noise gives the standard deviation in pixels, by the instructions. It is 1 if nil.
	noise func(instructions string) float64
	// wild is how many of the points in each reply are anywhere at all.
	wild int
}

func (m simulated) script(t *testing.T) func(modeltest.Request) modeltest.Reply {
	random := rand.New(rand.NewPCG(1, 2))
	return func(r modeltest.Request) modeltest.Reply {
		config, err := jpeg.DecodeConfig(bytes.NewReader(r.Pictures()[0]))
		if err != nil {
			t.Error(err)
		}
		picture := image.Pt(config.Width, config.Height)
		page, content := defaultScreen, picture
		if strings.Contains(r.Instructions(), "Rulers") {
			content = picture.Sub(gutter)
		}
		if strings.Contains(r.Instructions(), "trained to point") {
			page = page.Add(gutter)
		}
		noise := 1.0
		if m.noise != nil {
			noise = m.noise(r.Instructions())
		}

		var points []map[string]any
		for i, target := range targetsListed(r.Text(), page) {
			p := times(float64(content.X)/float64(page.X))(target.centre(), picture)
			p = point{p.x + random.NormFloat64()*noise, p.y + random.NormFloat64()*noise}
			if i < m.wild {
				p = point{random.Float64() * float64(picture.X), random.Float64() * float64(picture.Y)}
			}
			p = m.scale(p, picture)
			points = append(points, map[string]any{"label": target.label, "x": p.x, "y": p.y})
		}
		answer, err := json.Marshal(map[string]any{"points": points})
		if err != nil {
			t.Error(err)
		}
		return modeltest.Reply{Text: string(answer)}
	}
}

// targetsListed finds the screen that has every target of the list.
func targetsListed(list string, page image.Point) []control {
	for number := range uint64(30) {
		listed := slices.DeleteFunc(newScreen(page, number).targets, func(c control) bool {
			return !strings.Contains(list, c.String())
		})
		if len(listed) == strings.Count(list, "\n") {
			return listed
		}
	}
	return nil
}

func clientOf(t *testing.T, script func(modeltest.Request) modeltest.Reply) *model.Client {
	t.Helper()
	server := modeltest.Serve(script)
	t.Cleanup(server.Close)
	client, err := model.New(model.Config{Model: "mystery-vl", BaseURL: server.URL, Key: "sk-test"})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func always(reply modeltest.Reply) func(modeltest.Request) modeltest.Reply {
	return func(modeltest.Request) modeltest.Reply { return reply }
}
