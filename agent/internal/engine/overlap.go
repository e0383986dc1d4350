package engine

import (
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser"
)

// collection is what one action has taken. what is that of a Copy, or "" for a model's own items.
type collection struct {
	browser.Copied
	what string
}

// newItems leaves out what has been collected already. A link or a model's own item counts once, and so does a table's
// head. Lines and rows may well be alike, so one is left out only if an earlier copy took it from the same place of the same list.
func newItems(earlier []collection, now collection) (added []string) {
	countsOnce := now.what != "text" && now.what != "table"
	known, isOld := map[string]bool{}, make([]bool, len(now.Items))
	for n, before := range earlier {
		for _, item := range before.Items {
			if countsOnce || item.IsHead {
				known[item.Text] = true
			}
		}
		if !countsOnce && before.what == now.what {
			for _, i := range repeated(before.Copied, now.Copied, n == len(earlier)-1) {
				isOld[i] = true
			}
		}
	}
	for i, item := range now.Items {
		if isOld[i] || (known[item.Text] && (countsOnce || item.IsHead)) {
			continue
		}
		added, known[item.Text] = append(added, item.Text), known[item.Text] || countsOnce
	}
	return added
}

// repeated returns the indexes of the items that an earlier copy has taken too.
func repeated(before, now browser.Copied, isLatest bool) []int {
	isSameDocument, isSameAddress := before.Document == now.Document, before.Address == now.Address
	if !isSameDocument && pathOf(before.Address) != pathOf(now.Address) {
		return nil
	}
	found, keptElements := compare(before.Items, now.Items, placesOf), false
	if isSameDocument {
		if byElement := compare(before.Items, now.Items, elementsOf); byElement.replaced == 0 && len(byElement.same) >= max(len(found.same), 1) {
			found, keptElements = byElement, true
		}
	}
	same, isWholeAgain := len(found.same), len(found.same)+found.replaced >= len(before.Items)-1
	var isSameList bool
	switch {
	case isSameDocument && before.Presses == now.Presses:
		// It was only scrolled, or has changed by itself.
		if isSameList = same > found.replaced; !isSameList && isLatest && before.Words != now.Words {
			return movedUp(before.Items, now.Items)
		}
	case isSameAddress && before.Words == now.Words:
		isSameList = true
	case found.goesOn:
		// It has grown, and perhaps told some times anew. A link for more may lead to another address.
		isSameList = found.replaced*10 <= same && (isSameAddress || keptElements || (isWholeAgain && found.data > 1))
	case isSameAddress && isSortedAnew(before.Items, now.Items):
		return indexes(len(now.Items))
	default:
		// A page may keep the elements of a value or two for another record that has the same.
		isSameList = isSameAddress && keptElements && found.data > 2
	}
	if !isSameList {
		return nil
	}
	return found.same
}

func pathOf(address string) string {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		return address[:end]
	}
	return address
}

// spot is an element, or a place.
type spot struct{ element, top, left int }

// placesOf allows for rounding. The item's own comes first.
func placesOf(item browser.CopiedItem) []spot {
	return []spot{{0, item.Top, item.Left}, {0, item.Top - 1, item.Left}, {0, item.Top + 1, item.Left}}
}

func elementsOf(item browser.CopiedItem) []spot {
	if item.Element == 0 {
		return nil
	}
	return []spot{{element: item.Element}}
}

// likeness is how the items of a copy stand to those of an earlier one.
type likeness struct {
	// same are the indexes of those whose spot had their text, and data counts those of them that are no head.
	same []int
	data int
	// replaced counts those whose spot had another. goesOn is set if some have a spot that had none.
	replaced int
	goesOn   bool
}

func compare(before, now []browser.CopiedItem, spotsOf func(browser.CopiedItem) []spot) (found likeness) {
	texts := map[spot][]string{}
	for i, item := range before {
		// What ends a list, such as its button for more, makes way when that grows.
		makesWay := i == len(before)-1 && len(now) > len(before) && item.Text == now[len(now)-1].Text && item.Text != now[i].Text
		if spots := spotsOf(item); spots != nil && !makesWay {
			texts[spots[0]] = append(texts[spots[0]], item.Text)
		}
	}
	for i, item := range now {
		spots := spotsOf(item)
		at := slices.IndexFunc(spots, func(s spot) bool { return len(texts[s]) > 0 })
		if at < 0 {
			found.goesOn = true
			continue
		}
		there := texts[spots[at]]
		match := slices.Index(there, item.Text)
		if match < 0 {
			found.replaced++
			continue
		}
		texts[spots[at]], found.same = slices.Delete(there, match, match+1), append(found.same, i)
		if !item.IsHead {
			found.data++
		}
	}
	return found
}

// movedUp is for a list that moves its rows without scrolling. It returns the first items, if those ended the earlier copy further down.
func movedUp(before, now []browser.CopiedItem) []int {
	for count := min(len(before), len(now)); count > 0; count-- {
		end := before[len(before)-count:]
		if end[0].Top > now[0].Top && slices.EqualFunc(end, now[:count], func(a, b browser.CopiedItem) bool { return a.Text == b.Text }) {
			return indexes(count)
		}
	}
	return nil
}

// isSortedAnew reports whether several items, no two of them alike, have only changed their order.
func isSortedAnew(before, now []browser.CopiedItem) bool {
	was, is := textsOf(before), textsOf(now)
	if len(was) != len(is) || len(is) < 3 || slices.Equal(was, is) {
		return false
	}
	slices.Sort(was)
	slices.Sort(is)
	return slices.Equal(was, slices.Compact(is))
}

func textsOf(items []browser.CopiedItem) (texts []string) {
	for _, item := range items {
		texts = append(texts, item.Text)
	}
	return texts
}

func indexes(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}
