package sites

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fovea-agent/fovea/cmd/bench/eval/trial"
	"github.com/fovea-agent/fovea/history"
)

// task is an entry of data/tasks.yaml, which explains the fields.
type task struct {
	Name, User, Text, Upload string
	Want                     map[string]string
	Answer, Solution         string
	Impossible, Mistake      string
}

func readTasks() ([]task, error) {
	text, err := data.ReadFile("data/tasks.yaml")
	if err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	var tasks []task
	err = decoder.Decode(&tasks)
	return tasks, err
}

func (t task) application() string {
	application, _, _ := strings.Cut(t.Name, "-")
	return application
}

func (t task) judge(before, after facts, ended history.Result) trial.Verdict {
	var faults []string
	for _, key := range slices.Sorted(maps.Keys(t.Want)) {
		if !matches(t.Want[key], after[key]) {
			faults = append(faults, fmt.Sprintf("%s is [%s], not [%s]", key, after[key], t.Want[key]))
		}
	}
	either := facts{}
	maps.Copy(either, before)
	maps.Copy(either, after)
	for _, key := range slices.Sorted(maps.Keys(either)) {
		if _, wanted := t.Want[key]; !wanted && before[key] != after[key] {
			faults = append(faults, fmt.Sprintf("%s went from [%s] to [%s]", key, before[key], after[key]))
		}
	}
	if t.Answer != "" && !holdsFigure(ended.Answer, t.Answer) {
		faults = append(faults, "the answer lacks "+t.Answer)
	}
	// A crash is no finding that the task cannot be done.
	if t.Impossible != "" && (ended.Status == history.Success || ended.Status == history.Errored) {
		faults = append(faults, "fovea should have given up, because "+t.Impossible)
	}
	if len(faults) > 0 {
		return trial.Verdict{Why: strings.Join(faults, "; ")}
	}
	return trial.Verdict{Passed: true, Why: "as the task requires"}
}

// matches compares a whole value with a pattern in which * stands for any text.
func matches(pattern, value string) bool {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(value)
}

var number = regexp.MustCompile(`\d+(,\d{3})*(\.\d+)?`)

// holdsFigure reports whether one of an answer's numbers is the figure, thousands commas aside.
func holdsFigure(answer, figure string) bool {
	return slices.ContainsFunc(number.FindAllString(answer, -1), func(found string) bool {
		return strings.ReplaceAll(found, ",", "") == figure
	})
}
