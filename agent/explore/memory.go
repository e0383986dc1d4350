package explore

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
)

const memoryFile = "explored.json"

var memoryFormat = disk.Format{Latest: 1, Cure: "delete it, or choose another folder with --out"}

// memory is what an exploration leaves for the next in its folder.
type memory struct {
	Format int    `json:"format"`
	URL    string `json:"url"`
	// Visits and Pictures count the run folders and the findings' pictures, so that none is overwritten.
	Visits   int                 `json:"visits"`
	Pictures int                 `json:"pictures"`
	Sections map[string]progress `json:"sections"`
	Findings []remembered        `json:"findings"`
}

// remembered is a finding, and the way to it.
type remembered struct {
	sighting
	Path []leg `json:"path"`
}

// openFolder goes on in a folder that holds an exploration of the same address, and claims a fresh one otherwise.
func openFolder(out, address string) (dir string, kept memory, err error) {
	if out != "" {
		if err := memoryFormat.Read(filepath.Join(out, memoryFile), &kept); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", kept, err
		}
	}
	if kept.URL == address && kept.Sections != nil {
		dir, err = filepath.Abs(out)
		return dir, kept, err
	}
	if dir, err = history.ClaimDir(history.OutDir(out), runsDir, picturesDir, testFile, recordingsDir, memoryFile); err != nil {
		err = fmt.Errorf("create the run folder: %w; choose another folder with --out", err)
	}
	return dir, memory{Format: memoryFormat.Latest, URL: address, Sections: map[string]progress{}}, err
}

// recall lines the earlier findings up for a second look, in place of what the map has seen of them.
func (e *explorer) recall() {
	var old []*suspect
	for _, found := range e.memory.Findings {
		s := &suspect{sighting: found.sighting, isOld: true}
		for _, way := range found.Path {
			s.screen = &screen{leg: way, parent: s.screen}
		}
		if s.screen != nil {
			old = append(old, s)
		}
	}
	e.suspects = slices.Concat(old, slices.DeleteFunc(e.suspects, func(s *suspect) bool { return slices.ContainsFunc(old, s.repeats) }))
	e.memory.Findings = nil
}

// remember keeps the progress, and the findings that are not known to be gone.
func (e *explorer) remember() error {
	for _, s := range e.sections {
		for _, f := range s.flows {
			if f.isJudged && f.stopped == "" {
				s.Tried = append(s.Tried, f.name)
			}
		}
		e.memory.Sections[s.key()] = s.progress
	}
	for _, s := range e.suspects {
		if s.standing != confirmed && (!s.isOld || s.standing == gone) {
			continue
		}
		found := remembered{sighting: s.sighting}
		for _, on := range s.screen.path() {
			way := on.leg
			way.Start = e.secrets.Redact(way.Start)
			found.Path = append(found.Path, way)
		}
		e.memory.Findings = append(e.memory.Findings, found)
	}
	return disk.ReplaceJSON(filepath.Join(e.result.RunDir, memoryFile), e.memory)
}
