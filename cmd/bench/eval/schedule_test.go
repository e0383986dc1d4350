package main

import (
	"errors"
	"maps"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestTasksStartApartAndNoMoreAtOnceThanAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		began, starts := time.Now(), map[string]time.Duration{}
		err := schedule{parallel: 3, stagger: time.Second}.each(t.Context(), strings.Fields("a b c d"), func(name string) error {
			mu.Lock()
			starts[name] = time.Since(began)
			mu.Unlock()
			time.Sleep(time.Minute)
			return nil
		})
		want := map[string]time.Duration{"a": 0, "b": time.Second, "c": 2 * time.Second, "d": time.Minute}
		if err != nil || !maps.Equal(starts, want) {
			t.Errorf("started at %v (%v), want %v", starts, err, want)
		}
	})
}

func TestAnErrorStartsNothingMoreButLetsTheRestFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		broken := errors.New("broken")
		var finished []string
		err := schedule{parallel: 2}.each(t.Context(), strings.Fields("a b c"), func(name string) error {
			if name == "b" {
				return broken
			}
			time.Sleep(time.Minute)
			finished = append(finished, name)
			return nil
		})
		if !errors.Is(err, broken) || strings.Join(finished, " ") != "a" {
			t.Errorf("finished %v, and ended with %v", finished, err)
		}
	})
}
