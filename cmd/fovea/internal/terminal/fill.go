package terminal

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/mattn/go-runewidth"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/browser/guard"
)

const (
	barCells = 20
	// logInterval is the least time between two lines of progress where there is no terminal.
	logInterval = 15 * time.Second
	// maxFieldWidth is how far the fields of a mapping are padded.
	maxFieldWidth = 32
)

// Row tells of a row that has ended: why, unless it ended well, and how far the fill has come.
func (d *Display) Row(p fill.Progress) {
	if o := p.Outcome; !o.Status.IsComplete() || o.LacksFile || o.Status == fill.Unchanged && o.Reason != "" {
		label := o.Status.Label()
		d.print(fmt.Sprintf("%s line %d: %s\n", d.paint(toneStyles[label.Tone], fmt.Sprintf("%-8s", label.Text)), p.Row.Line, line(o.Reason)))
	}
	if p.Outcome.Status == fill.Pending {
		for _, change := range p.Outcome.Changes {
			d.print("         " + line(change.String()) + "\n")
		}
	}
	progress := fmt.Sprintf("%d/%d rows", p.Done, p.Total)
	if p.Left > 0 && p.Done < p.Total {
		progress += " · " + timeLeft(p.Left) + " left"
	}
	if p.ModelCalls > 0 {
		progress += " · " + dollars(p.Usage.Dollars)
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	if d.width != nil {
		filled := barCells * min(p.Done, p.Total) / max(p.Total, 1)
		d.bar = strings.Repeat("█", filled) + strings.Repeat("░", barCells-filled) + " " + progress + "  "
		d.show("")
		return
	}
	if d.stop(); time.Since(d.logged) >= logInterval {
		d.logged = time.Now()
		d.write(progress + "\n")
	}
}

func timeLeft(left time.Duration) string {
	if left < time.Minute {
		return fmt.Sprintf("%d s", max(left.Round(time.Second)/time.Second, 1))
	}
	minutes := left.Round(time.Minute) / time.Minute
	if minutes < 60 {
		return fmt.Sprintf("%d min", minutes)
	}
	return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
}

func dollars(amount *float64) string {
	switch {
	case amount == nil:
		return "cost unknown"
	case *amount > 0 && *amount < 0.01:
		return "under $0.01"
	}
	return fmt.Sprintf("$%.2f", *amount)
}

// Confirm shows what a fill is about to send, and takes anything but a yes for a no.
func (p *Person) Confirm(ctx context.Context, plan fill.Plan) (bool, error) {
	var text strings.Builder
	text.WriteString(p.display.paint(bold, fmt.Sprintf("Line %d is in the form like this:", plan.Line)) + "\n")
	width := 0
	for _, b := range plan.Mapping {
		width = min(max(width, runewidth.StringWidth(line(b.Field))), maxFieldWidth)
	}
	for _, b := range plan.Mapping {
		holds := cmp.Or(line(b.Holds), "(empty)")
		if b.Change != nil {
			holds = cmp.Or(line(b.Change.Old), "(empty)") + " → " + holds
		}
		fmt.Fprintf(&text, "  %s  %s  %s\n", runewidth.FillRight(line(b.Field), width), holds, p.display.paint(faint, "← "+line(b.Source)))
	}
	if len(plan.Unused) > 0 {
		unused := make([]string, len(plan.Unused))
		for i, column := range plan.Unused {
			unused[i] = line(column)
		}
		text.WriteString(p.display.paint(yellow, "Columns that are not used so far: ") + strings.Join(unused, ", ") + "\n")
	}
	if next := plan.Submit; next.Action != "" {
		fmt.Fprintf(&text, "Next: %s\n", line(next.Action))
		if next.Dialog != "" {
			fmt.Fprintf(&text, "The page asks: %s\n", line(next.Dialog))
		}
		if len(next.Restless) > 0 {
			fmt.Fprintf(&text, "Keeps changing, and may differ by then: %s\n", line(strings.Join(next.Restless, " · ")))
		}
		fmt.Fprintf(&text, "Picture: %s\n", guard.Inert(next.Picture))
	}
	cost := "unknown for this model"
	if plan.Dollars != nil {
		cost = dollars(plan.Dollars)
	}
	fmt.Fprintf(&text, "Estimated cost: %s\nSend %s?", cost, english.Plural(plan.Rows, "row", ""))
	return p.agrees(ctx, text.String())
}
