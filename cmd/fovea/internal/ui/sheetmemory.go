package ui

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

const (
	mostRemembered = 200
	// mostShownBefore is how many of a file's fills its page shows. Past runs has them all.
	mostShownBefore = 3
)

// sheetSetup is what the person has said about a file.
type sheetSetup struct {
	sheetChoice
	URL    string `json:"url"`
	Task   string `json:"task"`
	Key    string `json:"key"`
	Group  string `json:"group"`
	ByHand bool   `json:"byHand"`
}

func (s sheetSetup) isOf(name string) bool { return strings.EqualFold(s.Name, name) }

// remember keeps the latest first.
func (s *Server) remember(setup sheetSetup) error {
	_, err := s.setups.change(func(all *[]sheetSetup) {
		others := slices.DeleteFunc(*all, func(other sheetSetup) bool { return other.isOf(setup.Name) })
		*all = slices.Insert(others[:min(len(others), mostRemembered-1)], 0, setup)
	})
	return err
}

// recall returns the setup of a file that has just been dropped. For one that only the command has
// filled, that is what its journal knows. For a new one, it is only its name.
func (s *Server) recall(_ context.Context, c sheetChoice) (sheetSetup, error) {
	all, err := s.setups.load()
	var setup sheetSetup
	if at := slices.IndexFunc(all, func(one sheetSetup) bool { return one.isOf(c.Name) }); at >= 0 {
		setup = all[at]
	} else if before := s.fillsOf(c.Name); len(before) > 0 {
		setup = sheetSetup{URL: before[0].URL, Task: before[0].Task, Key: before[0].Key, Group: before[0].Group, ByHand: before[0].Task == HandTask}
	}
	setup.Name = c.Name
	setup.sheetChoice = s.stillFitting(setup.sheetChoice)
	return setup, err
}

// stillFitting drops the answers to what the file no longer asks, since it may have been saved anew.
// Last week's encoding would garble a file that is now UTF-8, and make its rows look new.
func (s *Server) stillFitting(c sheetChoice) sheetChoice {
	_, needed := s.answered(c)
	read, err := s.openSheet(needed)
	var columns []string
	if asked, ok := errors.AsType[*sheet.Question](err); ok && asked.Option == sheet.DatesOption {
		columns = asked.Columns
	} else if err == nil {
		columns = read.Columns
	}
	// These also say how to read a column about which nothing is asked.
	for column, order := range c.ColumnDates {
		if slices.Contains(columns, column) {
			needed.ColumnDates[column] = order
		}
	}
	return needed
}

// fillsOf returns the fills of files with this name, in any format, the latest first.
func (s *Server) fillsOf(name string) []fill.Summary {
	stem := func(file string) string { return strings.TrimSuffix(file, filepath.Ext(file)) }
	return slices.DeleteFunc(s.summaries(), func(f fill.Summary) bool { return !strings.EqualFold(stem(f.File), stem(name)) })
}
