package fill

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser"
)

func replyOf(tone browser.Tone, texts ...string) browser.Reply {
	var reply browser.Reply
	for i, text := range texts {
		reply.Lines = append(reply.Lines, browser.Line{Text: text, Tone: tone, Box: image.Rect(0, 20*i, 300, 20*i+20)})
	}
	return reply
}

func TestASuccessPatternIsItsConstantPart(t *testing.T) {
	learned, ok := learnPattern(replyOf(browser.Message, "Saved “Blue mug” as no. 2026-17, 1 item, 0 errors."), cells{"Name": "Blue mug"}, evidence{}, nil)
	if !ok {
		t.Fatal("no pattern was learned")
	}
	for text, want := range map[string][]string{
		"Saved “Cup (a+b)” as no. 2026-18, 1 item, 0 errors.":     {"2026-18", "1"},
		"Saved “CUP (A+B)”  as no. 9F, 12 item, 0 errors.":        {"9F", "12"},
		"Saved “Blue mug” as no. 2026-18, 1 item, 0 errors.":      nil,
		"Not saved “Cup (a+b)” as no. 2026-18, 1 item, 0 errors.": nil,
		"Saved “Cup (a+b)” as no. 2026-18, 0 item, 0 errors.":     nil,
		"Saved “Cup (a+b)” as no. 2026-18, 1 item, 2 errors.":     nil,
		"Saved “Cup (a+b)” as no. missing, 1 item, 0 errors.":     nil,
	} {
		if got, saved := learned.match(replyOf(browser.Message, text), cells{"Name": "Cup (a+b)"}); saved != (want != nil) || !slices.Equal(got, want) {
			t.Errorf("%s: saved is %t with %q, want %q", text, saved, got, want)
		}
	}
}

func TestAPageThatOnlyRepeatsTheRowIsNoPattern(t *testing.T) {
	if s, ok := learnPattern(replyOf(browser.Plain, "Blue mug", "17"), cells{"Name": "Blue mug"}, evidence{}, nil); ok {
		t.Errorf("learned %+v", s)
	}
}

func TestASuccessPatternIsWhatTheModelPointedAtWithNoOtherMessageBeside(t *testing.T) {
	shown := evidence{boxes: []image.Rectangle{image.Rect(0, 22, 100, 38)}}
	learned, _ := learnPattern(replyOf(browser.Plain, "Result", "Thank you"), nil, shown, nil)
	warned := replyOf(browser.Plain, "Thank you")
	warned.Lines = append(warned.Lines, browser.Line{Text: "But it exists already", Tone: browser.Message})
	for i, reply := range []browser.Reply{replyOf(browser.Plain, "Other news", "Thank you"), replyOf(browser.Plain, "Result", "Sorry"), warned} {
		if _, saved := learned.match(reply, nil); saved != (i == 0) {
			t.Errorf("saved is %t for %+v", saved, reply)
		}
	}
}

func TestASuccessPatternInWhichNothingStandsOutIsAllOfItsLines(t *testing.T) {
	learned, _ := learnPattern(replyOf(browser.Plain, "Shop", "Home", "Result", "Thank you"), nil, evidence{}, nil)
	for last, want := range map[string]bool{"Thank you": true, "Sorry": false} {
		if _, saved := learned.match(replyOf(browser.Plain, "Shop", "Home", "Result", last), nil); saved != want {
			t.Errorf("%s: saved is %t", last, saved)
		}
	}
}

func TestACodeOfLettersVariesOnceASecondOneIsConfirmed(t *testing.T) {
	first, _ := learnPattern(replyOf(browser.Message, "BOOKED as KQWXYZ"), nil, evidence{}, nil)
	second, _ := learnPattern(replyOf(browser.Message, "BOOKED as PLMNBV"), nil, evidence{}, []successPattern{first})
	for text, want := range map[string]bool{"BOOKED as ZXCVBN": true, "FAILED as ZXCVBN": false, "BOOKED as unsure": false} {
		if _, saved := second.match(replyOf(browser.Message, text), nil); saved != want {
			t.Errorf("%s: saved is %t", text, saved)
		}
	}
}

func TestATimeIsNoReferenceUnlessTheModelCollectedIt(t *testing.T) {
	references := func(text string, collected ...string) string {
		learned, _ := learnPattern(replyOf(browser.Message, text), nil, evidence{collected: collected}, nil)
		found, saved := learned.match(replyOf(browser.Message, text), nil)
		if !saved {
			t.Errorf("%q does not fit its own pattern", text)
		}
		return strings.Join(found, " ")
	}
	for _, when := range []string{
		"at 14:32", "at 2:32:05 PM", "at 2:32pm", "at 3 p.m.", "um 14.32 Uhr", "à 14h32", "at 14:32 UTC+01:00", "on 2027-01-02", "2027-01-02T14:32:05.120Z",
		"on 1/2/27, 14:32", "am 02.01.2027", "on 2 January 2027", "on Jan 2nd, 2027", "02-Jan-27", "in 0.42 s", "(120ms)", "in 1m30s", "2 minutes ago", "for 3-5 business days",
	} {
		if got := references("Saved " + when + " as A-17"); got != "A-17" {
			t.Errorf("%s: the references are %q", when, got)
		}
	}
	for _, reference := range []string{"2027-0017", "2027-01-02-17", "INV-2027-01-02", "12-34-56", "4711", "20270102", "7H", "4711s", "17/2027"} {
		if got := references("Order " + reference + " may be saved at 14:32"); got != reference {
			t.Errorf("%s: the references are %q", reference, got)
		}
	}
	for want, got := range map[string]string{
		"2027/1/17": references("Saved as no. 2027/1/17"),
		"14:30":     references("Booked at 09:12 for 14:30", "14:30"),
		"17":        references("Saved at 09:12 as 17", "Saved at 09:12 as 17"),
	} {
		if got != want {
			t.Errorf("the references are %q, want %q", got, want)
		}
	}
}

func TestAReferenceInAListIsNotTakenFromAnotherLine(t *testing.T) {
	listing := func(lines ...string) browser.Reply {
		reply := replyOf(browser.Plain, append(lines, "Created.")...)
		reply.Lines[len(lines)].Tone = browser.Message
		for i, line := range lines {
			reply.Lines[i].Again = line == "earlier00000001"
		}
		return reply
	}
	learned, _ := learnPattern(listing("t1_notes", "raiqyru2esuon9u"), nil, evidence{collected: []string{"raiqyru2esuon9u"}}, nil)
	for _, c := range []struct{ lines, want []string }{
		{[]string{"t1_notes", "76halhok1m4xjua"}, []string{"76halhok1m4xjua"}},
		{[]string{"earlier00000001", "76halhok1m4xjua"}, []string{"76halhok1m4xjua"}},
		{[]string{"t1_notes", "abhalhokmmxxjua"}, nil},
		{[]string{"76halhok1m4xjua", "pietaq8br6a13eb"}, nil},
	} {
		if got, saved := learned.match(listing(c.lines...), nil); !saved || !slices.Equal(got, c.want) {
			t.Errorf("%q: saved is %t with %q, want %q", c.lines, saved, got, c.want)
		}
	}
}

func TestTheBadgesOfAListAreNoSignOfSuccess(t *testing.T) {
	listWith := func(notices ...string) browser.Reply {
		reply := replyOf(browser.Message, append([]string{"True", "True"}, notices...)...)
		reply.Lines[0].Listed, reply.Lines[1].Listed = true, true
		return reply
	}
	learned, _ := learnPattern(listWith("Created."), nil, evidence{boxes: []image.Rectangle{image.Rect(0, 0, 300, 18)}}, nil)
	_, withNotice := learned.match(listWith("Created."), nil)
	if _, without := learned.match(listWith(), nil); without || !withNotice {
		t.Errorf("with its notice a row is saved: %t, and without: %t", withNotice, without)
	}
	lone := listWith("Created.")
	lone.Lines[0].Tone, lone.Lines[1].Text = browser.Plain, "Active"
	if _, saved := learned.match(lone, nil); !saved {
		t.Error("the badge of a list's only record is taken for another message")
	}
}
