package ui

import (
	"context"
	"slices"

	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser/slot"
)

type replayRequest struct {
	Name    string
	Secrets typedSecrets
	// Files are as a task's.
	Files []string
}

func (s *Server) startReplay(ctx context.Context, r replayRequest) (asked taskStarted, err error) {
	dir, _, err := s.closedRun(r.Name)
	if err != nil {
		return asked, err
	}
	config, err := s.config(ctx, false)
	if err != nil {
		return asked, err
	}
	secrets, files, err := replay.Needs(dir)
	if err != nil {
		return asked, err
	}
	if config.Browser.Files, err = s.withAttached(config.Browser.Files, r.Files); err != nil {
		return asked, err
	}
	if files = slices.DeleteFunc(files, config.Browser.CanUpload); len(files) > 0 {
		asked.Files = files
	}
	config.URL, config.Secrets = "", secretsIn(slot.List(secrets), config.Secrets)
	for _, name := range secrets {
		if len(secretsIn(slot.Of(name), config.Secrets)) > 0 {
			continue
		}
		if secret, err := r.Secrets.find(name); err == nil {
			config.Secrets = append(config.Secrets, secret)
		} else {
			asked.Missing = append(asked.Missing, name)
		}
	}
	if asked.Missing != nil || asked.Files != nil {
		return asked, nil
	}
	again, err := replay.Prepare(dir, config)
	if err != nil {
		return asked, err
	}
	again.Config.Secrets = withReserve(again.Config.Secrets, s.options.Config.Secrets)
	return asked, s.start(replayJob, again.Task, func(ctx context.Context, j *job) {
		(&conversation{job: j, config: again.Config}).run(ctx, again.Task, &again)
	})
}
