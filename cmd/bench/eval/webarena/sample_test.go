package webarena

import (
	"fmt"
	"slices"
	"testing"
)

func tenOfEach() []task {
	var all []task
	for _, application := range applications {
		for _, level := range []difficulty{easy, medium, hard} {
			for n := range 10 {
				all = append(all, task{ID: fmt.Sprint(level, n), Difficulty: level, application: application})
			}
		}
	}
	return all
}

func mustDraw(t *testing.T, all []task, size, seed int) []task {
	t.Helper()
	drawn, err := draw(all, size, seed)
	if err != nil {
		t.Fatal(err)
	}
	return drawn
}

func TestASampleIsTwoThirdsHardAndSpreadOverTheApplications(t *testing.T) {
	for size := 1; size <= 60; size++ {
		names, ofApplication, hardOnes := map[string]bool{}, map[string]int{}, 0
		for _, drawn := range mustDraw(t, tenOfEach(), size, size) {
			names[drawn.name()] = true
			ofApplication[drawn.application]++
			if drawn.Difficulty == hard {
				hardOnes++
			}
		}
		if len(names) != size || 3*hardOnes < 2*size {
			t.Errorf("a sample of %d has %d tasks, %d of them hard", size, len(names), hardOnes)
		}
		for _, application := range applications {
			if extra := ofApplication[application] - size/len(applications); extra < 0 || extra > 1 {
				t.Errorf("a sample of %d is spread as %v", size, ofApplication)
			}
		}
	}
}

func TestOnlyTheSeedChoosesASample(t *testing.T) {
	first, reversed := mustDraw(t, tenOfEach(), 30, 1), tenOfEach()
	slices.Reverse(reversed)
	if again := mustDraw(t, reversed, 40, 1)[:30]; !slices.Equal(first, again) {
		t.Errorf("drew %v, then %v", first, again)
	}
	if slices.Equal(first, mustDraw(t, tenOfEach(), 30, 2)) {
		t.Error("another seed drew the same tasks")
	}
}

func TestASampleThatCannotKeepItsMixIsRefused(t *testing.T) {
	if drawn, err := draw(tenOfEach(), 200, 1); err == nil {
		t.Errorf("drew %d tasks", len(drawn))
	}
}
