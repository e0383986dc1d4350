package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"github.com/fovea-agent/fovea/history"
)

const shardCount = 4

// shards runs test and fill as four processes each, and holds what they merge into against the sites.
func (b *bench) shards(ctx context.Context) error {
	header("Command", "Processes", "Given", "Once on the site, and once in the merged results")
	// Neither number divides by four, so that the shards differ in size.
	g, err := newGuestbook(shardCount*b.times(3) + 1)
	if err != nil {
		return err
	}
	defer g.close()
	err = b.runShards(ctx, g.path, func(out, shard string) (*session, error) {
		return b.beginTests(ctx, g, 0, "--out", g.path(out), "--shard", shard)
	})
	if err != nil {
		return err
	}
	merged, err := os.ReadFile(g.path("merged/tests/results.json"))
	if err != nil {
		return err
	}
	result, err := g.audit(merged)
	if err != nil {
		return err
	}
	row("test", strconv.Itoa(shardCount), fmt.Sprintf("%d tests", len(g.guests)), strconv.Itoa(len(result.Tests)))

	o, err := newFillSetup(shardCount*b.times(10)+1, nil)
	if err != nil {
		return err
	}
	defer o.close()
	if err := b.runShards(ctx, o.path, func(out, shard string) (*session, error) { return b.beginFill(ctx, o, out, "--shard", shard) }); err != nil {
		return err
	}
	found, err := o.audit("merged")
	if err != nil {
		return err
	}
	if arrived := len(o.site.Saved()); found.saved != len(o.rows) || arrived != len(o.rows) {
		return fmt.Errorf("of %d rows, %d arrived and %d are saved", len(o.rows), arrived, found.saved)
	}
	row("fill", strconv.Itoa(shardCount), fmt.Sprintf("%d rows", len(o.rows)), strconv.Itoa(found.saved))
	return nil
}

// runShards runs all shards at once, and merges their folders into path("merged").
func (b *bench) runShards(ctx context.Context, path func(name string) string, begin func(out, shard string) (*session, error)) error {
	var running []*session
	args := []string{"report", "--out", path("merged")}
	for i := 1; i <= shardCount; i++ {
		out := fmt.Sprintf("shard-%d", i)
		s, err := begin(out, fmt.Sprintf("%d/%d", i, shardCount))
		if err != nil {
			return err
		}
		defer s.close()
		running, args = append(running, s), append(args, path(out))
	}
	var failure error
	for i, s := range running {
		if result := s.wait(); result.Status != history.Success {
			failure = fmt.Errorf("shard %d ended %s: %s\n%s", i+1, result.Status, result.Reason, s.stderr.String())
		}
	}
	if failure != nil {
		return failure
	}
	if output, err := exec.CommandContext(ctx, b.binary, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("merging the shards: %w: %s", err, output)
	}
	return nil
}
