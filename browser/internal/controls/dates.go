package controls

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// mostCalendarTurns bounds the clicks that turn a calendar to a month.
const mostCalendarTurns = 120

// dayIn returns the day that a text means, if it has no time and cannot mean another.
func (p performer) dayIn(text string) (time.Time, bool) {
	day, isCertain := form.Moment(text, nil, p.cells())
	return day, isCertain && !strings.Contains(text, ":")
}

// sectionPlan says what to type into each section of a date field.
type sectionPlan struct {
	IDs   []int    `json:"ids"`
	Names []string `json:"names"`
	// Keys is empty for a text that does not fit.
	Keys []string `json:"keys"`
	// Want and Holds are the text and the field's value, in one spelling.
	Want  string `json:"want"`
	Holds string `json:"holds"`
}

// typeSections fills a field whose day, month and year each take their own keys.
func (w typist) typeSections(ctx context.Context) (*form.Entry, error) {
	type question struct {
		ID   int    `json:"id"`
		Text string `json:"text"`
	}
	if day, isDay := w.dayIn(w.text); isDay {
		w.text = day.Format(time.DateOnly)
	}
	ask := func() (sectionPlan, error) {
		return page.Inspect[sectionPlan](ctx, w.field.Frame, "planSections", question{w.field.ID, w.text})
	}
	plan, err := ask()
	switch {
	case err != nil, w.text == "" && !w.replace:
		return nil, err
	case w.text != "" && len(plan.Keys) == 0:
		return nil, page.Refuse("nothing was typed: that field takes its parts in the order %s, or a day as YYYY-MM-DD", w.window.Quote(strings.Join(plan.Names, ", "), 100))
	}
	entry, err := w.expect(ctx, form.Value{Field: w.field.Element, Kind: form.Picked, Text: strings.TrimSpace(w.text), Shown: w.shown})
	for i, id := range plan.IDs {
		if err == nil {
			err = page.Run(ctx, w.field.Frame, "focusSection", id)
		}
		if err == nil && w.text == "" {
			err = input.PressChord(ctx, w.tab, input.BackspaceKey)
		} else if err == nil {
			err = w.keyEach(ctx, plan.Keys[i], quickly)
		}
	}
	if err == nil {
		err = w.catchUp(ctx, w.window.Limits.Focus)
	}
	if err == nil {
		plan, err = ask()
	}
	if err == nil && plan.Holds != plan.Want {
		return nil, &page.Refusal{Reason: "the field made another date of what was typed; it shows " + w.window.NameOr(plan.Holds, "nothing"), Altered: w.isData}
	}
	return entry, err
}

// calendar is the month that a date picker shows, with the ids of its days and buttons.
type calendar struct {
	Year  int     `json:"year"`
	Month int     `json:"month"`
	Days  []int   `json:"days"`
	Back  turners `json:"back"`
	On    turners `json:"on"`
}

// turners turn a calendar in one direction. A missing one is 0.
type turners struct {
	Month int `json:"month"`
	Year  int `json:"year"`
}

// towards returns the element to click on the way to a day, or 0, and whether it is that day.
func (c calendar) towards(day time.Time) (id int, isDay bool) {
	months, way := 12*(day.Year()-c.Year)+int(day.Month())-c.Month, c.On
	if months < 0 {
		months, way = -months, c.Back
	}
	switch {
	case months == 0 && day.Day() <= len(c.Days):
		return c.Days[day.Day()-1], true
	case months == 0, way.Year == 0 && months > mostCalendarTurns:
		return 0, false
	case months > 6:
		return cmp.Or(way.Year, way.Month), false
	}
	return way.Month, false
}

func calendarOf(ctx context.Context, control *page.Element) (*calendar, error) {
	return page.Inspect[*calendar](ctx, control.Frame, "calendarOf", control.ID)
}

func (p performer) closeCalendar(ctx context.Context, control *page.Element) error {
	return p.closePopup(ctx, control, func() (bool, error) {
		shown, err := calendarOf(ctx, control)
		return shown != nil, err
	}, p.clickOutside) // Losing the focus has some calendars rewrite their field in a way that its mask then garbles.
}

// pickDay gives a day to a field that takes no keys, by clicks in its calendar.
func (w typist) pickDay(ctx context.Context, day time.Time) (*form.Entry, error) {
	control := w.field.Element
	entry, err := w.expect(ctx, form.Value{Field: control, Kind: form.Picked, Text: day.Format(time.DateOnly), Shown: w.shown})
	if err != nil {
		return nil, err
	}
	now, err := page.Inspect[form.Contents](ctx, control.Frame, "contentsOf", control.ID)
	// A second click on a day may take it out.
	if err != nil || entry.IsHeldBy(now) {
		return entry, err
	}
	if err := w.clickDay(ctx, day); err != nil {
		return nil, cmp.Or(w.closeCalendar(ctx, control), err)
	}
	if err := cmp.Or(w.awaitPopup(ctx, control), w.closeCalendar(ctx, control)); err != nil {
		return entry, page.Delivered(err)
	}
	if now, err = page.Inspect[form.Contents](ctx, control.Frame, "contentsOf", control.ID); err == nil && !entry.IsHeldBy(now) {
		return nil, page.Refuse("that day was clicked in the calendar, but the field shows %s", w.window.NameOr(now.Value, "nothing"))
	}
	return entry, page.Delivered(err)
}

func (w typist) clickDay(ctx context.Context, day time.Time) error {
	control := w.field.Element
	shown, err := calendarOf(ctx, control)
	next := control.ID
	for range mostCalendarTurns + 2 {
		isDay := false
		if shown != nil {
			next, isDay = shown.towards(day)
		}
		if err != nil || next == 0 {
			break
		}
		if err := w.clickElement(ctx, control.Sibling(next)); err != nil || isDay {
			return err
		}
		// Between turns, the buttons' own transitions are not waited for.
		was := shown
		if shown, err = calendarOf(ctx, control); err == nil && (was == nil || shown == nil || shown.Month == was.Month && shown.Year == was.Year || shown.has(day)) {
			if err = w.awaitPopup(ctx, control); err == nil {
				shown, err = calendarOf(ctx, control)
			}
		}
		if shown == nil {
			return cmp.Or(err, page.Refuse("nothing was typed: %s takes no keys, and a click on it opened no calendar", w.window.NameOr(w.field.Name, "that")))
		}
	}
	return cmp.Or(err, page.Refuse("nothing was typed: the calendar cannot be turned to that month by its arrows; choose the year by clicks first"))
}

func (c calendar) has(day time.Time) bool { return c.Year == day.Year() && c.Month == int(day.Month()) }
