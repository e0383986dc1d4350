package browser

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// show puts other content into the page, and forgets what was recorded. A press on an element with a
// data-is is recorded as that.
func (v *visit) show(html string) {
	v.Helper()
	_, err := page.Evaluate[page.Empty](mainFrame(v.T, v.browser), fmt.Sprintf(`document.body.setHTMLUnsafe(%q); scrollTo(0, 0);
		onclick = (event) => { const is = event.composedPath().find((at) => at.dataset?.is); if (is) (window.pressed ??= []).push(is.dataset.is); if (event.target.closest('a')) event.preventDefault() };
		void (window.pressed = [])`, html)).Wait(v.Context())
	must(v.T, err)
}

func (v *visit) pressed() string {
	v.Helper()
	pressed, err := page.Evaluate[string](mainFrame(v.T, v.browser), `[...new Set(pressed)].join()`).Wait(v.Context())
	must(v.T, err)
	return pressed
}

// middleOf returns the middle of the element with data-is=it.
func (v *visit) middleOf() action.Point {
	v.Helper()
	p, err := page.Evaluate[action.Point](mainFrame(v.T, v.browser),
		`((r) => ({x: Math.round(r.x + r.width / 2), y: Math.round(r.y + r.height / 2)}))(document.querySelector('[data-is=it]').getBoundingClientRect())`).Wait(v.Context())
	must(v.T, err)
	return p
}

// clickOn clicks a target, and returns what was pressed or why nothing was.
func (v *visit) clickOn(target action.Target, vars action.Variables) string {
	v.Helper()
	a, err := v.browser.Resolve(v.Context(), click(0, 0), []action.Target{target}, vars)
	if failure, ok := errors.AsType[*TargetError](err); ok {
		if strings.Contains(failure.Words, " has ") && len(failure.Boxes) == 0 {
			v.Errorf("nothing is marked for: %s", failure.Words)
		}
		return failure.Words
	}
	must(v.T, err)
	must(v.T, v.browser.Aim(v.Context(), []action.Action{a}))
	_, err = v.browser.Do(v.Context(), a)
	must(v.T, err)
	return v.pressed()
}

// products is a table in which the part of each row stands for a cell, and %s for its data-is.
func products(part string, names ...string) string {
	rows := `<table><thead><tr><th><th>id<th>Name<th>Price<th>Created<th></thead>`
	for i, name := range names {
		name, is, _ := strings.Cut(name, "=")
		rows += fmt.Sprintf(`<tr><td><td>k%dx9z%d<td>%s<td>%d.50<td>2027-01-0%d 10:1%d<td>`, len(names), i, name, i+len(names), len(names), i) + strings.ReplaceAll(part, "%s", is)
	}
	return rows + `</table>`
}

func TestATargetIsNamedByWhatIdentifiesItAndFoundOnAChangedPage(t *testing.T) {
	t.Parallel()
	const (
		edit    = `<a href=# data-is=%s>Edit</a>`
		veil    = `<div class=drawer style="position:fixed;inset:0;background:#0003"><div style="background:#fff;margin-left:50%">`
		address = `<fieldset><legend>%s</legend><label>Street <input data-is=%s></label><label>Town <input></label></fieldset>`
		hovered = `<style>tr:not(:hover) span { display: none }</style>`
	)
	card := func(name, button string) string {
		return `<div class=box><p>` + name + `</p><p>9.50</p>` + button + `</div>`
	}
	v, vars := open(t, ""), action.Variables{"product": "Blue mug", "Order": "SO-100"}
	for _, c := range []struct {
		recorded, name string
		// later holds what a click on the target gives on other pages.
		later map[string]string
	}{
		{products(edit, "Blue mug=it"), `the link "Edit" in the row "{{product}}"`, map[string]string{
			`<nav><a href=#>Edit</a></nav>` + products(edit, "Blue mug XL=xl", "Red cup=red", "Blue mug=it"): "it",
			products(edit, "<mark>Blue mug</mark> XL=xl"):                                                    `no row "Blue mug"; the list has k1x9z0 Blue mug XL 1.50`,
			products(edit, "Blue mug=a", "Blue mug=b"):                                                       `the link "Edit" in the row "Blue mug" is there twice`,
			products(`<a href=#>View</a>`, "Blue mug"):                                                       `no link "Edit" in the row "Blue mug"`,
			hovered + products(`<span>`+edit+`</span>`, "Red cup=red", "Blue mug=it"):                        "it",
			`<div style="position:fixed;top:0;height:400px;width:100%;background:#eee"></div><div style=height:2000px></div>` +
				products(edit, "Blue mug=it") + `<div style=height:2000px></div>`: "it",
		}},
		{products(edit, "Red cup=red", "Teapot=it"), `the link "Edit" in the row "Teapot"`, map[string]string{products(edit, "Teapot=it"): "it"}},
		{products(`<input type=checkbox data-is=%s aria-label="Select it">`, "Blue mug=it"), `the checkbox in the row "{{product}}"`, nil},
		{products(`<button data-is=%s><i class="ri-delete-bin">&#xe123;</i></button>`, "Blue mug=it"), `"delete bin icon" in the row "{{product}}"`, nil},
		{strings.Replace(products("", "Blue mug"), "<td>1.50", "<td data-is=it>1.50", 1), `the cell "Price" in the row "{{product}}"`, map[string]string{
			strings.Replace(products("", "Red cup", "Blue mug"), "<td>3.50", "<td data-is=it>3.50", 1): "it",
		}},
		{`<ul><li>Order <b>SO-100</b> <button data-is=it>Pay</button></ul>`, `"Pay" in the row "Order {{Order}}"`, map[string]string{
			`<ul><li>Order <b>SO-1001</b> <button data-is=other>Pay</button></ul>`: `no row "Order SO-100"; the list has Order SO-1001 Pay`,
		}},
		{card("Blue mug", `<button data-is=it>Buy</button>`), `"Buy" in the card "{{product}}"`, map[string]string{
			card("Red cup", `<button data-is=red>Buy</button>`) + card("Blue mug", `<button data-is=it>Buy</button>`): "it",
			card("Red cup", `<button data-is=red>Buy</button>`) + card("Blue mug", `Sold out`):                        `no button "Buy" in the card "Blue mug"`,
		}},
		{`<p>Total 18.50 <button data-is=it>Delete</button>`, `"Delete"`, map[string]string{
			`<button data-is=it>Delete</button><footer><button>Delete</button></footer>`:                                 "it",
			products(`<button data-is=%s>Delete</button>`, "Red cup=red"):                                                `no button "Delete"`,
			`<button disabled>Delete</button>`:                                                                           `"Delete" is disabled`,
			`<button>Delete</button>` + veil:                                                                             `"Delete" is behind a dialog`,
			`<button style=opacity:0>Delete</button><button>Delete all</button>`:                                         `no button "Delete"; the page has Delete all`,
			`<x-a><template shadowrootmode=closed><button onclick="pressed.push('it')">Delete</button></template></x-a>`: "it",
		}},
		{`<button>Save</button>` + veil + `<button data-is=it>Save</button>`, `"Save" in the dialog`, map[string]string{`<button>Save</button>`: `no button "Save" in the dialog`}},
		{`<a href=# data-is=it>Issues <span class=badge>3</span></a>`, `the link "Issues"`, map[string]string{`<a href=# data-is=it>Issues (14)</a>`: "it"}},
		{`<label>Phone <span>*</span><input data-is=it></label>`, `the field "Phone"`, map[string]string{
			`<p>Phone: <input data-is=it value=555><p>Name: <input>`:               "it",
			`<label>Name <input></label><label>Email * <input name=phone></label>`: `no field "Phone"; the form has Name, Email`,
		}},
		{fmt.Sprintf(address, "Billing", "bill") + fmt.Sprintf(address, "Shipping", "it"), `the field "Street" under "Shipping"`, map[string]string{
			fmt.Sprintf(address, "Shipping", "it") + fmt.Sprintf(address, "Billing", "bill"): "it",
		}},
		{`<label>Status</label><div class=select><button data-is=it>Draft</button></div>`, `the list "Status"`, map[string]string{
			`<label>Status</label><div class=select><button data-is=it>Live</button></div>`: "it",
		}},
		{`<div><p>Notes</p><div contenteditable data-is=it>old words</div></div><input>`, `the field "Notes"`, nil},
		{`<div class=cm-editor data-is=it><div contenteditable aria-placeholder=Filter>x</div></div>`, `the field "Filter"`, nil},
		{`<div role=combobox data-is=it><input type=hidden name=branch><b>main</b><div role=listbox hidden><p>main<p>next</div></div>`, `the list "branch"`, map[string]string{
			`<div role=combobox data-is=it><input type=hidden name=branch><b>next</b><div role=listbox hidden><p>main<p>next</div></div>`: "it",
		}},
		{`<button data-is=it>Save</button>`, `"Save"`, map[string]string{`<button>Back</button><button>Save all</button>`: `no button "Save"; the page has Save all, Back`}},
		{`<button>Apply</button><button data-is=it>Apply</button>`, `"Apply" (2 of 2)`, map[string]string{`<button>Apply</button>`: `"Apply" (2 of 2) is there once`}},
		{`<b>Mug</b><button data-is=it>Add</button><b>Cup</b><button>Add</button>`, `"Add" under "Mug"`, map[string]string{
			`<b>Cup</b><button data-is=cup>Add</button><b>Mug</b><button data-is=it>Add</button>`: "it",
		}},
		{`<form><input name=labels type=hidden><p><input type=submit value=Send data-is=it style=float:left></form>`, `"Send"`, nil},
		{`<table><tr><th>Contract<td><select></select><td><input type=file data-is=it></table>`, `"Contract" in the row "Contract"`, nil},
		{`<canvas data-is=it></canvas>`, `the canvas`, nil},
	} {
		v.show(c.recorded)
		p := v.middleOf()
		seen, err := v.browser.Targets(t.Context(), click(p.X, p.Y), vars, "edit it")
		must(t, err)
		if len(seen) != 1 || seen[0].Target.String() != c.name {
			t.Errorf("on %s\n got %v\nwant %s", c.recorded, seen, c.name)
			continue
		}
		for html, want := range c.later {
			v.show(html)
			if got := v.clickOn(seen[0].Target, vars); got != want {
				t.Errorf("%s on %s\n got %s\nwant %s", c.name, html, got, want)
			}
		}
	}
}

func TestAModelsWordsAreHeldToItsPointOrFindOne(t *testing.T) {
	t.Parallel()
	v := open(t, "")
	list := products(`<button data-is=%s>Edit</button>`, "Blue mug XL=it", "Blue mug=plain")
	const menu = `<button data-is=it>Archive all</button><button data-is=one>Archive</button><label>E-mail * <input data-is=mail placeholder=you@example.org></label>`
	const icons = `<ul><li>Mug <button data-is=it title=Delete><i class=fa-trash></i></button><button data-is=pen title=Edit><i class=fa-pen></i></button></ul>`
	for _, c := range []struct {
		html, on, within string
		hasPoint         bool
		want             string
	}{
		{list, "EDIT", "Blue mug X…", true, "it"},
		{list, "Edit button", "products table", true, "it"},
		{list, "Edit", "{{product}}", true, "another row"},
		{list, "Edit", "Red cup", true, "another row"},
		{list, "Delete", "", true, `not what "on" names`},
		{list, "Edit", "{{product}}", false, "plain"},
		{list, "Edit", "", false, "several things"},
		{list, "Edit", "Blue", false, "nothing that shows"},
		{menu, "Archve all", "", true, "it"},
		{menu, "Archive", "", true, `not what "on" names`},
		{menu, "Archive", "", false, "one"},
		{menu, "e-mail", "", false, "mail"},
		{icons, "red bin", "Mug", true, "it"},
		{icons, "Edit", "Mug", true, "pen"},
		{strings.Replace(icons, "title=Edit", "title=Edit style=margin-left:50px", 1), "Edit", "Mug", true, `not what "on" names`},
	} {
		v.show(c.html)
		a := action.Click{Count: 1, Button: "left", Naming: action.Naming{On: c.on, Within: c.within, Unplaced: !c.hasPoint}}
		if c.hasPoint {
			a.Point = v.middleOf()
			v.look()
		}
		must(t, v.browser.Aim(t.Context(), []action.Action{a}))
		placed, err := v.browser.Place(t.Context(), a, action.Variables{"product": "Blue mug"})
		if err == nil {
			_, err = v.browser.Do(t.Context(), placed)
		}
		if got := v.pressed(); err == nil && got != c.want || err != nil && (len(c.want) < 6 || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("on %q within %q (with a point: %t) pressed %q, %v; want %s", c.on, c.within, c.hasPoint, got, err, c.want)
		}
	}
}
