package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/fovea-agent/fovea/agent/calibrate"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// seat is a model, with the way that it is shown the screen and the actions that it is offered.
type seat struct {
	client        *model.Client
	optics        overlay.Optics
	menu          action.Menu
	pointingKnown bool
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
	s := &seat{client: client, menu: menu, pointingKnown: client.Profile().Known || c.Coords != ""}
	s.adopt(client.Profile().Optics, c)
	return s, nil
}

// adopt takes a profile's optics, apart from what the Config overrides, and words the instructions
// and the schema to suit both.
func (s *seat) adopt(optics overlay.Optics, c Config) {
	if c.Overlay != nil {
		optics.Style = *c.Overlay
	}
	optics.Style.GridStep = cmp.Or(c.GridStep, optics.Style.GridStep)
	optics.Units = cmp.Or(c.Coords, optics.Units)
	s.optics = optics
	s.menu.Marks, s.menu.Fractional = optics.Style.Marks, optics.Units == overlay.Fractions
	if s.menu.Data = nil; c.Schema != nil {
		s.menu.Data = c.Schema.Strict()
	}
	s.instructions, s.schema = s.render("instructions.txt"), s.menu.Schema()
	if c.Clerk != nil {
		s.instructions += "\n" + c.Clerk.Rules()
	}
}

// browserMenu offers the keys and the files that the Config allows.
func (c *Config) browserMenu() action.Menu {
	menu := action.Menu{Keys: c.Keys}
	for _, path := range c.Browser.Files {
		menu.Files = append(menu.Files, filepath.Base(path))
	}
	return menu
}

// takeSeats sets up the Config's models, without calling any.
func (s *Session) takeSeats() error {
	c := s.config
	if c.Frozen {
		return errors.New("--frozen forbids it")
	}
	menu := c.browserMenu()
	menu.MaxActions, menu.Rows = c.MaxActions, c.Clerk != nil
	for _, own := range c.Actions {
		menu.Own = append(menu.Own, own.offer)
	}
	regular, err := newSeat(c, c.Model, menu)
	if err != nil {
		return err
	}
	if c.Escalate != "" {
		endpoint := c.Model
		endpoint.Model, endpoint.Prices = c.Escalate, nil
		if s.stronger, err = newSeat(c, endpoint, menu); err != nil {
			return err
		}
	}
	s.regular = regular
	s.config.Browser.Marks = regular.menu.Marks || (s.stronger != nil && s.stronger.menu.Marks)
	return nil
}

func (s *Session) errNoModel() error { return fmt.Errorf("%w: %w", ErrNoModel, s.noModel) }

// seatFor returns the model to ask. On an unknown model's first use it finds out how that points.
func (s *Session) seatFor(ctx context.Context, struggling bool) (*seat, error) {
	if s.noModel != nil {
		return nil, s.errNoModel()
	}
	chosen := s.regular
	if struggling && s.stronger != nil {
		chosen = s.stronger
	}
	if chosen.pointingKnown {
		return chosen, nil
	}
	chosen.pointingKnown = true
	return chosen, s.calibrate(ctx, chosen)
}

func (s *Session) calibrate(ctx context.Context, unknown *seat) error {
	client := unknown.client
	s.config.OnProgress("checking how " + client.Name() + " points")
	profile, usage, err := calibrate.Quick(ctx, client)
	s.charge(&history.Step{}, model.Reply{Usage: usage, Calls: 1})
	if _, inconclusive := errors.AsType[*calibrate.InconclusiveError](err); inconclusive || model.IsBadReply(err) {
		s.config.OnWarning(fmt.Sprintf("%s is taken to point in pixels: %v", client.Name(), err))
		return nil
	}
	if err != nil {
		return err
	}
	if err := client.SaveProfile(profile); err != nil {
		s.config.OnWarning(err.Error())
	}
	unknown.adopt(profile.Optics, s.config)
	return nil
}
