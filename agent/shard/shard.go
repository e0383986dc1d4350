// Package shard splits a job among processes, and checks that the parts make a whole again.
package shard

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Shard is part Index, from 1, of Count. The zero Shard is the whole.
type Shard struct{ Index, Count int }

// Whole is the one part of a job that is not split.
var Whole = Shard{1, 1}

// Parse reads I/N.
func Parse(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(first))
	count, countErr := strconv.Atoi(strings.TrimSpace(second))
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return Shard{}, errors.New("use I/N with I from 1 to N, such as 2/4")
	}
	return Shard{index, count}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// OrWhole returns Whole for the zero Shard.
func (s Shard) OrWhole() Shard {
	if s.Count <= 1 {
		return Whole
	}
	return s
}

// Holds reports whether the shard has the item at a position, counted from 0.
func (s Shard) Holds(position int) bool { return s.Count == 0 || position%s.Count == s.Index-1 }

// Part is the folder of a shard.
type Part struct {
	Dir string
	Shard
}

// CheckParts says what keeps some shards from being the whole, each once.
func CheckParts(parts []Part) error {
	if len(parts) == 0 {
		return errors.New("give the folder of each shard")
	}
	first, dirs := parts[0], map[int]string{}
	for _, part := range parts {
		switch other, isDoubled := dirs[part.Index]; {
		case part.Count != first.Count || part.Index < 1 || part.Index > part.Count:
			return fmt.Errorf("%s is shard %s, but %s is shard %s; give the shards of one split", first.Dir, first.Shard, part.Dir, part.Shard)
		case isDoubled:
			return fmt.Errorf("shard %s is there twice, as %s and %s; give each shard once", part.Shard, other, part.Dir)
		}
		dirs[part.Index] = part.Dir
	}
	const mostNamed = 10
	var missing []string
	for i := 1; i <= first.Count && len(missing) < mostNamed; i++ {
		if _, isThere := dirs[i]; !isThere {
			missing = append(missing, Shard{i, first.Count}.String())
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("%d of the %d shards are there, and missing is shard %s; give the folder of each", len(parts), first.Count, strings.Join(missing, ", "))
	}
	return nil
}
