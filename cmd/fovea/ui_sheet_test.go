//go:build unix

package main

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/xuri/excelize/v2"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
)

// seesWhole waits until what a selector finds has the text, and shows with no scrolling and nothing over it.
func (p *person) seesWhole(selector, text string) {
	p.t.Helper()
	await[bool](p, fmt.Sprintf(`[...document.querySelectorAll(%q)].some(one => {
		const box = one.getBoundingClientRect();
		return one.innerText.includes(%q) && [box.top + 2, box.bottom - 2].every(y => one.contains(document.elementFromPoint(box.x + box.width / 2, y)));
	})`, selector, text))
}

// opensResultsAgain has the buttons of the table work from the journal, as they do in a later launch.
func (p *person) opensResultsAgain() {
	p.t.Helper()
	p.clicks("Back to the sheet", "See the results")
	p.sees("Last run on")
}

func (p *person) dropsText(u *user, name, text string) {
	p.t.Helper()
	u.write(name, text)
	p.drops(u.path("work/" + name))
}

func TestEachQuestionAboutASheetShowsItsRowsAndCanBeAnswered(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	p := visit(t, u.serveUI("--base-url", closedPort()))
	p.do(chromedp.EmulateViewport(1024, 600))
	p.sees("What should fovea do?")

	p.dropsText(u, "list.pdf", "%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
	p.sees("list.pdf: it is no spreadsheet")
	p.seesNo("ncoding")

	p.dropsText(u, "wide.txt", "N\x00a\x00m\x00e\x00\n\x00Z\x00o\x00\xeb\x00")
	p.sees("as a file in UTF-16 does")
	p.chooses("encoding", "Uni")
	p.seesWhole("mark", "Zoë")

	p.dropsText(u, "days.csv", "Name,Born\nAnn,29221\n")
	p.seesWhole("mark", "29221")
	p.chooses("dates", "Read")
	p.seesWhole("mark", "1980-01-01")

	book := excelize.NewFile()
	_, err := book.NewSheet("Guests")
	must(t, errors.Join(err, book.SetSheetCol("Sheet1", "A1", &[]string{"Note", "none"}), book.SetSheetCol("Guests", "A1", &[]any{"Born", 29221})))
	must(t, errors.Join(book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}), book.SaveAs(u.path("work/book.xlsx"))))
	p.drops(u.path("work/book.xlsx"))
	p.sees("choose a tab below")
	p.chooses("sheet", "G")
	p.seesWhole("mark", "29221")
	p.chooses("dates", "Read")
	p.seesWhole("mark", "1984-01-02")

	// The date in doubt is far down, and far to the right.
	header, cells := "", ""
	for n := range 30 {
		header, cells = header+fmt.Sprintf("Day %d,", n), cells+"31.12.2024,"
	}
	p.dropsText(u, "many.csv", header+"Joined\n"+strings.Repeat(cells+"\n", 40)+cells+"01/02/2024\n")
	p.seesWhole("mark", "01/02/2024")
	p.chooses("dates", "Day")
	p.seesWhole("mark", "2024-02-01")
	for _, button := range []string{"Try one row", "Run all rows", "Preview"} {
		p.seesWhole("button", button)
	}
}

func TestAFileAndItsResultsAreKnownInTheNextLaunch(t *testing.T) {
	t.Parallel()
	site := filltest.Serve(filltest.Options{Reject: func(form url.Values) string {
		return map[bool]string{true: "That name is taken."}[form.Get("Name") == "Customer 2"]
	}})
	u, model, rows := newUser(t), modeltest.Serve(filltest.Plain()), filltest.Rows(4)
	t.Cleanup(site.Close)
	t.Cleanup(model.Close)
	file := u.path("work/customers.csv")
	save := func(rows ...filltest.Row) { must(t, filltest.WriteCSV(file, rows)) }
	wantSaved := func(want string) {
		t.Helper()
		got := ""
		for _, saved := range site.Saved() {
			got += strings.TrimPrefix(saved.Get("Name"), "Customer ")
		}
		if got != want {
			t.Fatalf("the site has the customers %s, want %s", got, want)
		}
	}
	rows[2]["Since"] = "01/02/2024"
	save(rows[:3]...)
	u.run(exitSuccess, "fill", file, "--url", site.URL, "--task", "Add the customer", "--rows", "1", "--dates", "dmy", "--yes", "--base-url", model.URL)

	p := visit(t, u.serveUI("--base-url", model.URL))
	p.sees("What should fovea do?")
	p.drops(file)
	p.sees("Filled before: 2 pending, 1 saved")
	p.chooses("dates", "Day")
	p.clicks("Try one row", "Looks right") // The address and the task are those of the command.
	p.sees("THIS ROW NEEDS A LOOK", "Row 3 was rejected by the site", "That name is taken.")
	p.seesNo("ONE ROW IS DONE")
	p.clicks("Stop here")
	p.sees("You stopped it")

	p = visit(t, u.serveUI("--base-url", model.URL))
	p.sees("What should fovea do?")
	p.clicks("Past runs")
	p.sees("customers.csv: Add the customer")
	p.do(chromedp.Click(chromedp.CSS("#runs .what"))) // This launch has never had the file.
	p.seesRows("Rejected That name is taken.")
	wantSaved("1")
	p.clicks("Send the rest", "Looks right")
	p.sees("Saved 2")
	wantSaved("13")
	await[bool](p, "document.getElementById('run-again').hash === '#runs'")
	p.clicks("Report")
	p.seesInReport("rows 2 and 4")
	p.clicks("Back")
	p.drops(file)
	p.sees("Filled before: 1 rejected, 2 saved", "2024-02-01")
	p.chooses("dates", "Month")
	p.sees("2024-01-02")
	p.clicks("Run all rows")
	p.sees(`The dates in column "Since" are read in another way than when row 4 was sent`, "choose its dates as before")
	p.clicks("Back to the sheet")
	p.clicks("See the results")
	p.seesRows("Rejected That name is taken.")

	// A row that was sent has left the sheet, so only a key can show that another is new.
	rows[3]["Phone"] = rows[0]["Phone"]
	save(rows[2], rows[3])
	p.drops(file)
	p.sees("Customer 4")
	p.chooses("dates", "Day")
	p.sees("2024-02-01")
	p.clicks("Run all rows")
	p.seesRows("choose a column under “Tell rows apart by”")
	p.seesNo("--")
	p.chooses("apart", "E")
	p.clicks("Send the new rows", "Looks right")
	p.sees("Saved 2")
	wantSaved("134")

	p.dropsText(u, "customers.csv", "Other\nthing\n")
	p.sees("thing")
	p.clicks("Run all rows")
	p.sees("no column in common", "tick “Start afresh”")
	save(rows[2], rows[3])
	p.drops(file)
	p.sees("could have the day")
	p.chooses("dates", "Day")
	p.clicks("Start afresh", "Run all rows")
	p.seesRows("It was sent earlier, from customers.csv")
	wantSaved("134")
}

func TestAFillByHandAsksThePersonAgainWhenItGoesOn(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), serveSite(t, guestForm)
	p := visit(t, u.serveUI("--base-url", closedPort()))
	p.sees("What should fovea do?")
	p.dropsText(u, "guests.csv", "Place\nBern\n")
	p.enters("Address of the form", site.URL)
	p.clicks("I enter the first row myself, with no model", "Run all rows", "Leave this row out", "Try again")
	p.sees("ROW 2 NEEDS YOU")
}
