package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/fovea-agent/fovea/agent/action"
	"github.com/fovea-agent/fovea/agent/calibrate"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// seat is a model, with the way that it is shown the screen and the actions that it is offered.
type seat struct {
	client *model.Client
	optics overlay.Optics
	menu   action.Menu
	// instructions and schema are the same in every request, so that a provider can cache them.
	instructions string
	schema       []byte
}

func newSeat(c Config, endpoint model.Config, menu action.Menu) (*seat, error) {
	if endpoint.OnRetry == nil {
		endpoint.OnRetry = retryNotice(c.OnProgress)
	}
	client, err := model.New(endpoint)
	if err != nil {
		return nil, err
	}
	if c.MaxCost > 0 && client.Profile().Prices == nil {
		return nil, fmt.Errorf("--max-cost needs the prices of %s, which are unknown: give them with "+
			"--prices IN,CACHED,OUT in dollars per million tokens", client.Name())
	}
	s := &seat{client: client, menu: menu}
	s.adopt(client.Profile().Optics, c)
	return s, nil
}

// adopt takes a profile's optics, apart from what the Config overrides.
func (s *seat) adopt(optics overlay.Optics, c Config) {
	if c.Overlay != nil {
		optics.Style = *c.Overlay
	}
	optics.Style.GridStep = cmp.Or(c.GridStep, optics.Style.GridStep)
	optics.Units = cmp.Or(c.Coords, optics.Units)
	s.optics = optics
	s.menu.Marks, s.menu.Fractional = optics.Style.Marks, optics.Units == overlay.Fractions
	s.instructions, s.schema = s.render("instructions.txt"), s.menu.Schema()
}

// learnCoordinates finds out, with one call, how each unknown model points, and remembers that.
func (r *run) learnCoordinates(ctx context.Context) error {
	for _, s := range []*seat{r.regular, r.stronger} {
		if s == nil {
			continue
		}
		if !s.client.Profile().Known && r.config.Coords == "" {
			if err := r.calibrate(ctx, s); err != nil {
				return err
			}
		}
		r.config.Browser.Marks = r.config.Browser.Marks || s.menu.Marks
	}
	return nil
}

func (r *run) calibrate(ctx context.Context, s *seat) error {
	r.config.OnProgress("checking how " + s.client.Name() + " points")
	profile, usage, err := calibrate.Quick(ctx, s.client)
	r.charge(&history.Step{}, model.Reply{Usage: usage, Calls: 1})
	if _, inconclusive := errors.AsType[*calibrate.InconclusiveError](err); inconclusive || isBadReply(err) {
		r.config.OnWarning(fmt.Sprintf("%s is taken to point in pixels: %v", s.client.Name(), err))
		return nil
	}
	if err != nil {
		return err
	}
	if err := s.client.SaveProfile(profile); err != nil {
		r.config.OnWarning(err.Error())
	}
	s.adopt(profile.Optics, r.config)
	return nil
}
