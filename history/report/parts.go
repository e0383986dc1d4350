package report

import (
	"errors"
	"fmt"
	"strings"
)

// Part is the folder of shard Index, from 1, of Count.
type Part struct {
	Dir          string
	Index, Count int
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
			return fmt.Errorf("%s is shard %d/%d, but %s is shard %d/%d; give the shards of one split",
				first.Dir, first.Index, first.Count, part.Dir, part.Index, part.Count)
		case isDoubled:
			return fmt.Errorf("shard %d/%d is there twice, as %s and %s; give each shard once", part.Index, part.Count, other, part.Dir)
		}
		dirs[part.Index] = part.Dir
	}
	const mostNamed = 10
	var missing []string
	for i := 1; i <= first.Count && len(missing) < mostNamed; i++ {
		if _, isThere := dirs[i]; !isThere {
			missing = append(missing, fmt.Sprintf("%d/%d", i, first.Count))
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("%d of the %d shards are there, and missing is shard %s; give the folder of each", len(parts), first.Count, strings.Join(missing, ", "))
	}
	return nil
}
