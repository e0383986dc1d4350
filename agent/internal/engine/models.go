package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fovea-agent/fovea/agent/calibrate"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// modelBinding is a model, with the way that it is shown the screen.
type modelBinding struct {
	Viewer
	name string
	// caller is set in place of endpoint and client.
	caller        Caller
	endpoint      model.Config
	client        *model.Client
	pointingKnown bool
}

func bindModel(c Config, endpoint model.Config) (*modelBinding, error) {
	if endpoint.OnRetry == nil {
		endpoint.OnRetry = func(cause string, wait time.Duration) {
			c.OnProgress(fmt.Sprintf("%s; asking again in %s", cause, wait.Round(100*time.Millisecond)))
		}
	}
	if endpoint.OnWarning == nil {
		endpoint.OnWarning = c.OnWarning
	}
	client, err := model.New(endpoint)
	if err != nil {
		return nil, err
	}
	if c.MaxCost > 0 && client.Profile().Prices == nil {
		return nil, fmt.Errorf("--max-cost needs the prices of %s, which are unknown: give them with "+
			"--prices IN,CACHED,OUT in dollars per million tokens", client.Name())
	}
	return &modelBinding{
		Viewer: NewViewer(c, client.Profile().Optics), name: client.Name(), endpoint: endpoint, client: client,
		pointingKnown: client.Profile().Known || c.Coords != "",
	}, nil
}

// bindModels sets up the Config's models, without calling any.
func bindModels(c Config) (regular, stronger *modelBinding, err error) {
	if c.Frozen {
		return nil, nil, errors.New("--frozen forbids it")
	}
	if c.caller != nil {
		return &modelBinding{Viewer: CallerViewer(c), name: CallerName, caller: c.caller, pointingKnown: true}, nil, nil
	}
	regular, err = bindModel(c, c.Model)
	if err == nil && c.Escalate != "" {
		endpoint := c.Model
		endpoint.Model, endpoint.RealModel, endpoint.Prices = c.Escalate, "", nil
		stronger, err = bindModel(c, endpoint)
	}
	if err != nil {
		return nil, nil, err
	}
	return regular, stronger, nil
}

// CheckModel reports why no model can be asked under a Config.
func CheckModel(c Config) error {
	_, _, err := bindModels(c)
	return err
}

// UseModel has the next tasks ask another model, or the same with another key.
func (s *Session) UseModel(endpoint model.Config) error {
	config := s.config
	config.Model = endpoint
	regular, stronger, err := bindModels(config)
	if err != nil {
		return BadInput(err)
	}
	if (regular.needsMarks() || stronger.needsMarks()) && !config.Browser.Marks {
		return BadInput(fmt.Errorf("%s points by numbered marks, which this browser does not draw; begin a new task", regular.name))
	}
	s.config.Model, s.regular, s.stronger, s.noModel = endpoint, regular, stronger, nil
	return nil
}

func (m *modelBinding) needsMarks() bool { return m != nil && m.Menu.Marks }

// modelFor returns the model to ask. On an unknown model's first use it finds out how that points.
func (s *Session) modelFor(ctx context.Context, struggling bool) (*modelBinding, error) {
	if s.noModel != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoModel, s.noModel)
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

// calibrating is held by the one Session that is asking a model how it points.
var calibrating = make(chan struct{}, 1)

// calibrate takes the profile that another worker has saved meanwhile, or else finds one.
func (s *Session) calibrate(ctx context.Context, unknown *modelBinding) error {
	select {
	case calibrating <- struct{}{}:
		defer func() { <-calibrating }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if saved, err := bindModel(s.config, unknown.endpoint); err == nil && saved.pointingKnown {
		*unknown = *saved
		return nil
	}
	client := unknown.client
	s.config.OnProgress("checking how " + client.Name() + " points")
	var profile model.Profile
	_, err := s.pay(ctx, 0, &history.Step{}, func() (reply model.Reply, err error) {
		reply.Calls = 1
		profile, reply.Usage, err = calibrate.Quick(ctx, client)
		return reply, err
	})
	if err != nil {
		warning, err := afterFailedProbe(client.Name(), unknown.optics.Units, err)
		if unknown.pointingKnown = err == nil; err == nil {
			s.config.OnWarning(warning)
		}
		return err
	}
	if err := client.SaveProfile(profile); err != nil {
		s.config.OnWarning(err.Error())
	}
	unknown.Viewer = NewViewer(s.config, profile.Optics)
	return nil
}

// afterFailedProbe lets a run go on with a warning if nothing was learned of how a model points,
// and not if its clicks are known to miss.
func afterFailedProbe(name string, assumed overlay.Units, err error) (warning string, stop error) {
	unclear, inconclusive := errors.AsType[*calibrate.InconclusiveError](err)
	switch {
	case inconclusive && unclear.Swapped:
		return "", fmt.Errorf("%s: %w, or give --coords to go on without this check", name, err)
	case inconclusive || model.IsBadReply(err):
		units := map[overlay.Units]string{overlay.Pixels: "in pixels", overlay.Thousandths: "from 0 to 1000", overlay.Fractions: "from 0 to 1"}
		return fmt.Sprintf("%s is taken to point %s: %v", name, units[assumed], err), nil
	}
	return "", err
}

// callModel puts a question to a model, and charges it to step.
func (s *Session) callModel(ctx context.Context, asked *modelBinding, question model.Question, step *history.Step) (model.Reply, error) {
	estimate := 0.0
	if s.Budget.limit > 0 {
		estimate = asked.client.Estimate(question).KnownDollars()
	}
	return s.pay(ctx, estimate, step, func() (model.Reply, error) { return asked.client.Ask(ctx, question) })
}

// pay makes a call if the Budget allows it, and adds its cost to the step and the Session.
func (s *Session) pay(ctx context.Context, estimate float64, step *history.Step, call func() (model.Reply, error)) (reply model.Reply, err error) {
	refusal := s.Budget.spend(ctx, estimate, func() model.Reply {
		began := time.Now()
		reply, err = call()
		step.ModelMillis += millisSince(began)
		return reply
	})
	if refusal != nil {
		return reply, refusal
	}
	step.ModelCalls, step.Usage = step.ModelCalls+reply.Calls, step.Usage.Plus(reply.Usage)
	s.result.ModelCalls, s.result.Usage = s.result.ModelCalls+reply.Calls, s.result.Usage.Plus(reply.Usage)
	return reply, err
}

func millisSince(start time.Time) float64 { return float64(time.Since(start).Microseconds()) / 1000 }
