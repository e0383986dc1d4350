package fill_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/gesture"
	hand "github.com/fovea-agent/fovea/browser/gesture/gesturetest"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// handClerk has some gestures for each time that they get the browser, and picks the answer that holds their next words.
type handClerk struct {
	t     *testing.T
	turns [][][]gesture.Gesture
	words []string
}

func (c *handClerk) Seat() engine.Seat {
	turn := [][]gesture.Gesture{finish(false)}
	if len(c.turns) > 0 {
		turn, c.turns = slices.Concat(c.turns[0], turn), c.turns[1:]
	}
	return engine.Seat{Gestures: hand.Queue(turn...), Show: func(browser.View) {}}
}

func (c *handClerk) Leave()              {}
func (c *handClerk) Show(fill.RowInHand) {}

func (c *handClerk) Choose(_ context.Context, question string, answers []string) (int, error) {
	for i, answer := range answers {
		if len(c.words) > 0 && strings.Contains(question+" "+answer, c.words[0]) {
			c.words = c.words[1:]
			return i, nil
		}
	}
	c.t.Errorf("they were asked %q %q", question, answers)
	return 0, context.Canceled
}

func finish(isDone bool) []gesture.Gesture {
	return hand.Just(gesture.Gesture{Kind: gesture.Finish, Accept: isDone})
}

func clickField(row int) []gesture.Gesture {
	return hand.Click(filltest.Field(row).X, filltest.Field(row).Y)
}

func put(column string) []gesture.Gesture {
	i := slices.Index(filltest.Columns, column)
	return hand.Just(gesture.Gesture{Kind: gesture.Put, X: filltest.Field(i).X, Y: filltest.Field(i).Y, Count: i})
}

var (
	pressSave = hand.Click(100, 434)
	signIn    = slices.Concat(clickField(0), hand.Type("ann", "Tab"), hand.Type(filltest.Password, "Enter"))
)

func TestARowThatIsShownByHandServesTheOthersAndNoneIsEnteredOnAGuess(t *testing.T) {
	d := newFixture(t, filltest.Options{LoginLasts: 100}, filltest.Plain())
	rows := filltest.Rows(5)
	for i, row := range rows {
		row["Town"], row["Active"] = fmt.Sprint("Town ", i), []string{"no", "no", "yes", "no", "yes"}[i]
	}
	rows[0]["Town"], rows[0]["Notes"], rows[0]["Code"] = "Zürich", "Zürich", ""
	d.load(rows, "Town")
	person := &handClerk{t: t, words: []string{"Active (“no”) went into no field as it stands. What about the other rows? It matters", "leave it out"}, turns: [][][]gesture.Gesture{{
		signIn, clickField(0), hand.Type("Customer 1", "Tab"), hand.Type("c1@example.com"), put("Code"), clickField(3), hand.Type(rows[0]["Phone"], "Tab"),
		hand.Type("Zürich", "Tab"), hand.Type(rows[0]["Price"], "Tab"), hand.Type("03042020"),
		clickField(7), hand.Just(gesture.Gesture{Kind: gesture.Choose, Accept: true, Text: "Initech"}), clickField(9), hand.Type("Zürich"),
		finish(true), // Nothing has been sent, which they are told.
		clickField(0), hand.Type("", "Enter"), finish(true),
	}, {
		clickField(8), pressSave, finish(true), // The third row has all else entered for them.
	}}}
	d.job.Clerk, d.job.Ledger.Rows = person, mustRange(t, "1-4")
	var plan fill.Plan
	d.job.Confirm = func(_ context.Context, shown fill.Plan) (bool, error) {
		plan = shown
		d.wantPosts(0)
		return true, nil
	}
	result, _ := d.fill("saved saved saved saved pending")
	if wantCalls(t, result, 0); !slices.Equal(plan.Unused, []string{"Active", "Town"}) || len(person.turns)+len(person.words) > 0 {
		t.Errorf("the plan left out %q, and the person had %d rows and the answers %q left", plan.Unused, len(person.turns), person.words)
	}

	d.job.Clerk, d.job.Ledger.Rows, d.job.Confirm = &handClerk{t: t, turns: [][][]gesture.Gesture{{signIn}}}, mustRange(t, "1-5"), nil
	d.fill("saved saved saved saved saved")
	d.wantSaved(rows...)
	d.wantPosts(len(rows))
}

func TestADryRunByHandSendsNothing(t *testing.T) {
	d := newFixture(t, filltest.Options{}, filltest.Plain())
	d.load([]filltest.Row{{"Name": "Ann Lee"}, {"Name": "Bo Ek"}})
	d.job.Clerk, d.job.Ledger.DryRun = &handClerk{t: t, turns: [][][]gesture.Gesture{{clickField(0), hand.Type("Ann Lee", "Enter"), finish(true)}}}, true
	if result, _ := d.fill("pending pending"); result.Status != "success" {
		t.Errorf("it ended as %s: %s", result.Status, result.Reason)
	}
	d.wantPosts(0)
}

func TestACodeThatAPersonCopiesFromThePageIsNotRepeatedInOtherRows(t *testing.T) {
	site := sitetest.Serve("")
	t.Cleanup(site.Close)
	site.Mux.HandleFunc("/form", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			site.Record(r.FormValue("name") + " " + r.FormValue("code"))
			_, _ = fmt.Fprint(w, "<!doctype html><p>Saved")
			return
		}
		_, _ = fmt.Fprintf(w, `<!doctype html><style>input { display: block; width: 200px; height: 40px }</style><body style="margin: 0"><form method="post">
			<input name="name" aria-label="Name"><input name="code" aria-label="Voucher"><button>Save</button></form><p>Your code: %s`, []string{"HERON", "OTTER", ""}[len(site.Recorded())])
	})
	d := newFixture(t, filltest.Options{}, filltest.Plain())
	d.load([]filltest.Row{{"Name": "Ann Lee"}, {"Name": "Bo Ek"}})
	enter := func(name, code string) [][]gesture.Gesture {
		return [][]gesture.Gesture{hand.Click(100, 20), hand.Type(name, "Tab"), hand.Type(code, "Enter"), finish(true)}
	}
	d.job.Config.URL, d.job.Clerk = site.URL+"/form", &handClerk{t: t, turns: [][][]gesture.Gesture{enter("Ann Lee", "HERON"), enter("Bo Ek", "OTTER")}}
	d.fill("saved saved")
	if got, want := site.Recorded(), []string{"Ann Lee HERON", "Bo Ek OTTER"}; !slices.Equal(got, want) {
		t.Errorf("the site received %q, want %q", got, want)
	}
}

func mustRange(t *testing.T, text string) fill.Range {
	rows, err := fill.ParseRange(text)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}
