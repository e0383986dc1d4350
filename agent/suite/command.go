package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/browser/slot"
)

const commandLimit = 2 * time.Minute

// command passes if its shell command ends with 0. Values reach the shell as variables of its
// environment, so it never reads them as syntax.
func (t *testRun) command(ctx context.Context, step plannedStep, result *StepResult) error {
	line, err := quoteSlots(step.Text, t.knows)
	if err != nil {
		return err
	}
	environment := os.Environ()
	for i, name := range line.names {
		value, err := t.valueOf(step, name)
		if err == nil {
			err = checkShellValue(name, value)
		}
		if err != nil {
			result.fail(err.Error())
			return nil
		}
		environment = append(environment, valueVariable(i)+"="+value)
	}
	running, err := launch(line.text, filepath.Dir(t.file.Path), environment)
	if err != nil {
		return fmt.Errorf("the command could not be started: %w", err)
	}
	limit := cmp.Or(step.Timeout, commandLimit)
	var failure string
	select {
	case <-ctx.Done():
	case <-time.After(limit):
		failure = fmt.Sprintf("the command did not end in %s; give the step a longer timeout", limit)
	case <-running.exited:
		if running.exit != nil {
			failure = fmt.Sprintf("the command failed (%s)", running.ending())
		}
	}
	if running.end(); failure != "" {
		result.fail(t.secrets.Redact(running.explain(failure).Error()))
	} else if ctx.Err() == nil {
		result.Status = Passed
	}
	return context.Cause(ctx)
}

func valueVariable(index int) string { return fmt.Sprintf("FOVEA_VALUE_%d", index+1) }

// checkShellValue refuses what no variable can carry. cmd.exe reads a line after it has put its variables in.
func checkShellValue(name, value string) error {
	if strings.Contains(value, "\x00") || runtime.GOOS == "windows" && strings.ContainsAny(value, "\"&|<>^%!()\r\n") {
		return fmt.Errorf("{{%s}} holds a character that this system's shell cannot take as text", name)
	}
	return nil
}

// shellLine is a command in which valueVariable(i) stands for names[i].
type shellLine struct {
	text  string
	names []string
}

// quoteSlots puts a variable in place of each known slot, quoted so that its value stays one word.
func quoteSlots(command string, knows func(name string) bool) (line shellLine, err error) {
	var text strings.Builder
	var quoting shellQuoting
	done := 0
	for s := range slot.All(command) {
		if !knows(s.Inside()) {
			continue
		}
		before := command[done:s.Start]
		quoting.read(before)
		reference, err := quoting.refer(valueVariable(len(line.names)))
		if err != nil {
			return line, fmt.Errorf("{{%s}} %w; give it to a program as an argument", s.Inside(), err)
		}
		text.WriteString(before + reference)
		line.names, done = append(line.names, s.Inside()), s.End
	}
	line.text = text.String() + command[done:]
	return line, nil
}

// shellQuoting follows what a POSIX shell has open at a point of a command.
type shellQuoting struct {
	// open holds ', ", ` or ( for each level, and + for arithmetic.
	open []byte
	// escapes is set after a backslash, and hasDocument once a here-document has begun.
	escapes, hasDocument bool
}

func (q *shellQuoting) inside() byte {
	if len(q.open) == 0 {
		return 0
	}
	return q.open[len(q.open)-1]
}

func (q *shellQuoting) read(text string) {
	q.escapes = false
	for i := 0; i < len(text); i++ {
		c, in, rest := text[i], q.inside(), text[i:]
		switch {
		case c == in && in != '(' && in != '+', c == ')' && (in == '(' || in == '+'):
			q.open = q.open[:len(q.open)-1]
		case in == '\'':
		case c == '\\':
			q.escapes = rest == `\`
			i++
		case strings.HasPrefix(rest, "$(("):
			q.open, i = append(q.open, '+', '+'), i+2
		case strings.HasPrefix(rest, "$("):
			q.open, i = append(q.open, '('), i+1
		case c == '`', in != '"' && strings.IndexByte(`'"(`, c) >= 0:
			q.open = append(q.open, c)
		case in == '"':
		case strings.HasPrefix(rest, "<<"):
			q.hasDocument = true
		case c == '#' && (i == 0 || strings.IndexByte(" \t\n", text[i-1]) >= 0) && strings.Contains(rest, "\n"):
			i += strings.IndexByte(rest, '\n')
		}
	}
}

func (q *shellQuoting) refer(variable string) (string, error) {
	if runtime.GOOS == "windows" {
		if q.inside() == '"' {
			return "%" + variable + "%", nil
		}
		return `"%` + variable + `%"`, nil
	}
	switch in := q.inside(); {
	case q.hasDocument:
		return "", errors.New("cannot be quoted in or after a here-document")
	case q.escapes:
		return "", errors.New("cannot be quoted after a backslash")
	case strings.IndexByte(string(q.open), '+') >= 0:
		return "", errors.New("would be read as an expression in $(( ))")
	case in == '"':
		return "${" + variable + "}", nil
	case in == '\'':
		return `'"${` + variable + `}"'`, nil
	}
	return `"${` + variable + `}"`, nil
}
