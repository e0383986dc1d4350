package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/history"
)

type junitTotals struct {
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Time     junitSeconds `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Skips int         `xml:"skipped,attr"`
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Time    junitSeconds  `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	// These are Maven Surefire's, for the earlier attempts of a test that passed and of one that did not.
	Flakes []junitAttempt `xml:"flakyFailure"`
	Reruns []junitAttempt `xml:"rerunFailure"`
	Output string         `xml:"system-out"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type junitAttempt struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Trace   string `xml:"stackTrace"`
}

// junitSeconds are written with the three decimals that the strictest schemas allow.
type junitSeconds float64

func (s junitSeconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", s), nil }

// attachment begins the line by which Jenkins and GitLab find a picture.
const attachment = "[[ATTACHMENT|"

// gitLabProject is the folder from which GitLab takes every path. It is empty elsewhere: Jenkins wants a picture's absolute.
type gitLabProject string

func (p gitLabProject) pathOf(path string) string {
	absolute, _ := filepath.Abs(path) // Rel fails without one.
	if inside, err := filepath.Rel(string(p), absolute); err == nil && path != "" && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}

// WriteJUnit writes each entry as a test case, in a suite for each group. A character that XML
// cannot hold becomes U+FFFD.
func WriteJUnit(w io.Writer, summary Summary) error {
	all := junitSuites{junitTotals: junitTotals{Name: "fovea"}}
	project := gitLabProject(os.Getenv("CI_PROJECT_DIR"))
	for _, entry := range summary.Entries {
		i := slices.IndexFunc(all.Suites, func(s *junitSuite) bool { return s.Name == entry.Group })
		if i < 0 {
			i, all.Suites = len(all.Suites), append(all.Suites, &junitSuite{junitTotals: junitTotals{Name: entry.Group}})
		}
		suite, one := all.Suites[i], project.junitCaseOf(entry)
		suite.Cases = append(suite.Cases, one)
		suite.add(one)
		all.add(one)
		if one.Skipped != nil {
			suite.Skips++
		}
	}
	all.Time = junitSeconds(summary.Seconds)
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func (t *junitTotals) add(one junitCase) {
	t.Tests++
	t.Time += one.Time
	if one.Failure != nil {
		t.Failures++
	}
	if one.Error != nil {
		t.Errors++
	}
}

func (p gitLabProject) junitCaseOf(entry Entry) junitCase {
	one := junitCase{Name: entry.Title, Class: entry.Group, File: p.pathOf(entry.Group), Time: junitSeconds(entry.Seconds), Output: p.plainText(entry)}
	message := &junitMessage{entry.Reason, entry.Reason}
	switch entry.Label.Tone {
	case Bad:
		one.Failure = message
	case Broken:
		one.Error = message
	case Plain:
		one.Skipped = message
	}
	attempts := &one.Flakes
	if entry.Label.Tone >= Bad {
		attempts = &one.Reruns
	}
	for _, attempt := range entry.Attempts {
		*attempts = append(*attempts, junitAttempt{attempt.Reason, attempt.Label.Text, p.plainText(attempt)})
	}
	return one
}

func (p gitLabProject) plainText(entry Entry) string {
	lines := []string{entry.Label.Text}
	for _, line := range entry.Lines {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s: %s [%s] %s", line.Kind, line.Text, line.Label.Text, line.Note)))
	}
	for _, problem := range entry.Problems {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s: %s %s", problem.Kind, problem.Text, problem.URL)))
	}
	for i, line := range lines { // No page may have a file of the runner attached.
		lines[i] = strings.ReplaceAll(line, attachment, "[ "+attachment[1:])
	}
	// GitLab shows only the first, and the last says the most.
	for _, figure := range slices.Backward(entry.Figures) {
		lines = append(lines, attachment+p.pathOf(figure.Path)+"]]")
	}
	if entry.RunDir != "" {
		lines = append(lines, "report: "+filepath.Join(entry.RunDir, history.ReportFile))
	}
	return strings.Join(lines, "\n")
}
