package ui

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestNoPromptIsOpenForTheSecondClickOfADoubleClick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := &job{stateStore: newStateStore()}
		go func() {
			for range 2 {
				_, _ = j.Answer(t.Context(), "Sure?")
			}
		}()
		shown := func() *prompt {
			synctest.Wait()
			now, _ := j.peek()
			return now.Prompt
		}
		first := shown()
		must(t, j.reply(t.Context(), reply{Text: "yes", ID: first.ID}))
		time.Sleep(500 * time.Millisecond)
		if shown() != nil {
			t.Error("the next prompt is open within the time of a double click")
		}
		time.Sleep(echoTime)
		if shown() == nil || j.reply(t.Context(), reply{ID: first.ID}) == nil {
			t.Error("the next prompt is missing, or took the first one's reply")
		}
	})
}

func TestAPromptDuringAnotherGetsItsOwnReply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j, got := &job{stateStore: newStateStore()}, make(chan string)
		for _, text := range []string{"outer", "inner"} {
			go func() {
				answer, _ := j.Answer(t.Context(), text)
				got <- text + " " + answer
			}()
			synctest.Wait()
		}
		for _, text := range []string{"inner", "outer"} {
			now, _ := j.peek()
			must(t, j.reply(t.Context(), reply{ID: now.Prompt.ID, Text: text}))
			if answered := <-got; answered != text+" "+text {
				t.Errorf("got %q", answered)
			}
		}
	})
}
