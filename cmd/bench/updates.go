package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
)

// stockChange returns records, and a sheet that makes others of them.
func stockChange(rows int) (before, after []filltest.Item, table string) {
	table = "SKU,Price,Note,Size,Active\n"
	for i := range rows {
		old := filltest.Item{SKU: fmt.Sprint("A-", i+1), Price: strconv.Itoa(i), Note: []string{"", "=1+1", "old"}[i%3], Size: []string{"S", "M"}[i%2], Active: "yes", Shelf: "top"}
		now := filltest.Item{SKU: old.SKU, Price: old.Price + ".5", Note: []string{"new", "", "old"}[i%3], Size: "L", Active: []string{"no", "yes"}[i%2], Shelf: old.Shelf}
		table += fmt.Sprintf("%s,%s,%s,%s,%s\n", now.SKU, now.Price, []string{"new", sheet.Clear, ""}[i%3], now.Size, now.Active)
		before, after = append(before, old), append(after, now)
	}
	return before, after, table
}

// auditUpdates fails for a record that was written twice or wrongly, and for a status that the site belies.
func auditUpdates(site *filltest.Stock, before, after []filltest.Item, results string) (found audit, _ error) {
	table, err := sheet.Read(results, sheet.Options{})
	if err != nil {
		return found, err
	}
	items, writes := site.Items()
	for i, item := range items {
		switch status, count := fill.Status(table.Rows[i].Result.Status), writes[item.SKU]; {
		case count == 1 && item == after[i] && status == fill.Saved:
			found.saved++
		case count == 1 && item == after[i] && status == fill.Unknown:
			found.unknownArrived++
		case count == 0 && item == before[i] && status == fill.Unknown:
			found.unknownLost++
		default:
			return found, fmt.Errorf("%v was written %d times, and is %s", item, count, status)
		}
	}
	return found, nil
}

// updates kills a fill that changes records, resumes it, and then runs its undo sheet.
func (b *bench) updates(ctx context.Context) error {
	kills, k := b.times(100), newKiller()
	dir, err := os.MkdirTemp("", "fb")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	before, after, table := stockChange(3*kills + 1)
	site := filltest.ServeStock(before, filltest.StockOptions{OnSave: k.noteWrite})
	defer site.Close()
	path, out := filepath.Join(dir, "items.csv"), filepath.Join(dir, "out")
	if err := os.WriteFile(path, []byte(table), 0o600); err != nil {
		return err
	}
	model := filltest.StockModel(func(string) [][]action.Action {
		return [][]action.Action{filltest.SearchStock, filltest.OpenItem(0), filltest.EditItem}
	})
	begin := func(path string, flags ...string) (*session, error) {
		return b.launch(ctx, func(_ int, request modeltest.Request) modeltest.Reply { return model(request) }, func(*session) []string {
			return append([]string{"fill", path, "--url", site.URL + "/list", "--task", "Change each item.", "--out", out}, flags...)
		})
	}
	if err := finish(begin(path, "--rows", "1")); err != nil {
		return err
	}
	if err := k.killAndResume(kills, func() (*session, error) { return begin(path) }); err != nil {
		return err
	}
	found, err := auditUpdates(site, before, after, filepath.Join(out, "results.csv"))
	if err == nil {
		err = finish(begin(filepath.Join(out, "undo.csv")))
	}
	if err != nil {
		return err
	}
	if undone, _ := site.Items(); !slices.Equal(undone, before) {
		return fmt.Errorf("after the undo the site has %v", undone)
	}
	header("Kills", "Rows", "Saved, once and exact", "Unknown, and arrived", "Unknown, and did not", "As before, after the undo")
	row(strconv.Itoa(kills), strconv.Itoa(len(before)), strconv.Itoa(found.saved), strconv.Itoa(found.unknownArrived), strconv.Itoa(found.unknownLost), strconv.Itoa(len(before)))
	return nil
}
