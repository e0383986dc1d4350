package browser

import (
	"errors"
	"image"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
)

func TestASloppyBoxGivesItsValueAndThenAnotherRecords(t *testing.T) {
	t.Parallel()
	const body = `<h1>@0</h1><p>Thanks! Your order #@1 is placed.</p><p>Carrier: @2</p><p>Total @3</p>
		<dl><dt>Balance<dd>@4<dt>Remark<dd>@5<dt>Status<dd>Open</dl><label>Note <input value="@6"></label>
		<table cellpadding=6><tr><th>Item<th>Owner<th>Price<tr><td>Red cup<td>Di Dale<td>3.00<tr><td>Blue mug<td>@7<td>4.00</table>
		<address>12 Elm Street<br>Leeds</address><p>All (10) | @8 (@9)</p>`
	fill := func(values ...string) string {
		text := body
		for i, value := range values {
			text = strings.ReplaceAll(text, "@"+string(rune('0'+i)), value)
		}
		return text
	}
	v := open(t, fill("Ann Lee", "A-1001", "Swift Post", "18.50", "$ 100.50", "late", "keep it dry", "Mary Moss", "Drafts", "42"))
	was := v.read()
	v.do(action.Goto{URL: serve(t, fill("Bo Birch", "B-22", "Air", "7.00", "$ 9", "", "", "", "Sent (3) | Draft", "1) | Trash (2")).URL})
	now := v.read()
	around := func(texts ...string) (box image.Rectangle) {
		for _, text := range texts {
			box = box.Union(was.Find(text, "")[0].Box)
		}
		return box
	}
	leftHalf := func(box image.Rectangle) image.Rectangle {
		box.Max.X -= box.Dx() / 2
		return box
	}
	for _, c := range []struct {
		box             image.Rectangle
		name, want, now string
	}{
		{around("Thanks", "placed"), "order_id", "A-1001", "B-22"},
		{leftHalf(around("A-1001")), "order number", "A-1001", "B-22"},
		{around("Carrier", "Swift"), "by", "Swift Post", "Air"},
		{around("Total", "18.50").Inset(-8), "total", "18.50", "7.00"},
		{around("Balance", "100.50"), "owed", "$ 100.50", "$ 9"},
		{around("100.50").Inset(-9), "owed", "$ 100.50", "$ 9"},
		{around("42"), "n", "42", "1"},
		{around("Drafts", "42"), "drafts", "42", "1"},
		{around("late"), "remark", "late", ""},
		{around("Note", "keep"), "x", "keep it dry", ""},
		{around("Mary").Inset(-10), "owner", "Mary Moss", ""},
	} {
		got, err := was.ValueIn(c.box, c.name, "")
		if got.Text != c.want {
			t.Errorf("the box for %q gives %q, %v", c.want, got.Text, err)
		}
		if _, err := now.ValueAt(got.Source); (err != nil) != (c.now == "") {
			t.Errorf("%s, which must not be empty, gives the error %v", got.Source, err)
		}
		got.Source.MayBeEmpty = true
		if later, err := now.ValueAt(got.Source); err != nil || later.Text != c.now {
			t.Errorf("%s is now %q (%v), want %q", got.Source, later.Text, err, c.now)
		}
	}
	for box, want := range map[image.Rectangle]error{
		around("12 Elm", "Leeds"): place.ErrSeveral, around("Di Dale", "4.00"): place.ErrSeveral,
		around("Owner"): place.ErrNoValue, image.Rect(900, 600, 950, 620): place.ErrNoValue,
	} {
		if got, err := was.ValueIn(box, "x", ""); !errors.Is(err, want) {
			t.Errorf("%v gives %q, %v; want %v", box, got.Text, err, want)
		}
	}
}
