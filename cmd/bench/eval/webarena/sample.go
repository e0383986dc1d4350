package webarena

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
)

// mix starts with its hard tasks, so that they are at least two thirds of a sample of any size. Its
// length shares no factor with the number of applications, so each gets every difficulty in turn.
var mix = []difficulty{hard, hard, medium, hard, hard, easy}

// draw takes tasks from the applications in turn. A larger sample begins with the smaller one.
func draw(all []task, size, seed int) ([]task, error) {
	left := shuffled(all, seed, task.name)
	turns := shuffled(applications, seed, func(name string) string { return name })
	var drawn []task
	for n := range size {
		application, level := turns[n%len(turns)], mix[n%len(mix)]
		i := slices.IndexFunc(left, func(t task) bool { return t.application == application && t.Difficulty == level })
		if i < 0 {
			return nil, fmt.Errorf("%s has too few %s tasks: a sample can have at most %d", application, level, n)
		}
		drawn = append(drawn, left[i])
		left = slices.Delete(left, i, i+1)
	}
	return drawn, nil
}

// shuffled orders by a hash, which depends on neither Go's version nor the order of the files.
func shuffled[T any](items []T, seed int, name func(T) string) []T {
	rank := func(item T) []byte {
		sum := sha256.Sum256(fmt.Appendf(nil, "%d/%s", seed, name(item)))
		return sum[:]
	}
	return slices.SortedFunc(slices.Values(items), func(a, b T) int { return bytes.Compare(rank(a), rank(b)) })
}
