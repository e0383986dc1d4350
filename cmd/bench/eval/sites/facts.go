package sites

import (
	"context"
	"encoding/json"
	"os/exec"
	"strings"
)

// facts are an application's data under readable names, without ids, times or sessions. A fact that
// is missing reads as empty.
type facts map[string]string

// add keeps both values of a name that comes twice, so that a record made twice is noticed.
func (f facts) add(name, value string) {
	if earlier, twice := f[name]; twice {
		value = earlier + " + " + value
	}
	f[name] = strings.Join(strings.Fields(value), " ")
}

// printedFacts runs a command that prints a JSON list of names and values.
func printedFacts(cmd *exec.Cmd) (facts, error) {
	printed, err := output(cmd)
	if err != nil {
		return nil, err
	}
	var rows []struct{ Name, Value string }
	if err := json.Unmarshal(printed, &rows); err != nil {
		return nil, err
	}
	found := facts{}
	for _, row := range rows {
		found.add(row.Name, row.Value)
	}
	return found, nil
}

// queriedFacts runs the site's facts.sql on one of its SQLite files.
func queriedFacts(ctx context.Context, at *site, database string) (facts, error) {
	return printedFacts(at.command(ctx, "sqlite3", "-readonly", "-json", database, ".timeout 10000", ".read facts.sql"))
}
