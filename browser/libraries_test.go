package browser

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/testdata/widgets"
)

// libraryForm is a visit to a form of testdata/widgets, which is filled in as a row.
type libraryForm struct {
	*visit
	forms   *widgets.Site
	library string
	row     *Row
}

func openLibrary(t *testing.T, path string) *libraryForm {
	t.Parallel()
	forms, err := widgets.NewSite()
	must(t, err)
	site := serve(t, `<script>location = "/`+path+`"</script>`)
	site.Mux.Handle("/", forms)
	library, _, _ := strings.Cut(path, "/")
	f := &libraryForm{visit: openSite(t, site), forms: forms, library: library}
	f.row = f.browser.NewRow(func(Write) bool { return true })
	return f
}

// point evaluates a script once the page is at rest. In it, text(words) is the element with those words.
func (f *libraryForm) point(script string) action.Point {
	f.Helper()
	must(f.T, f.browser.Settle(f.Context()))
	p, err := page.Evaluate[page.Point](mainFrame(f.T, f.browser), `{
		const text = (words) => [...document.querySelectorAll('body *:not(legend *, option)')]
			.findLast((e) => e.checkVisibility() && [...e.childNodes].some((node) => node.data?.trim() === words));
		const middle = (e) => { e.scrollIntoView({block: 'nearest'}); const {x, y, width, height} = e.getBoundingClientRect(); return {x: x + width / 2, y: y + height / 2} };
		`+script+`}`).Wait(f.Context())
	must(f.T, err)
	return at(p.X, p.Y)
}

// field is a point near the start of the field with a label, whatever is drawn there.
func (f *libraryForm) field(label string) action.Point {
	f.Helper()
	return f.point(fmt.Sprintf(`const cell = text(%q).closest('.columns > *, .sd-question__container');
		const control = [...cell.querySelectorAll('input:not([aria-hidden]), textarea, button, [role=combobox], [role=radio], [role=slider], [role=spinbutton]')].find((e) => e.checkVisibility());
		const {x, y} = middle(control.matches('[type=radio], [type=checkbox]') ? control.labels[0] ?? control : control);
		({x: control.matches('[type=radio], [type=checkbox], [role=switch], [role=checkbox]') ? x : cell.getBoundingClientRect().x + 44, y})`, label))
}

func (f *libraryForm) words(text string) action.Point {
	f.Helper()
	return f.point(fmt.Sprintf(`middle(text(%q))`, text))
}

func (f *libraryForm) press(p action.Point) {
	f.Helper()
	f.look()
	f.do(click(p.X, p.Y))
}

// attempt enters a value of the row, and returns why that was refused, if it was.
func (f *libraryForm) attempt(a action.Action) string {
	f.Helper()
	f.look()
	must(f.T, f.browser.Aim(f.Context(), []action.Action{a}))
	if err := f.row.Enter(f.Context(), a); err != nil {
		return err.Error()
	}
	return ""
}

func (f *libraryForm) enter(a action.Action) {
	f.Helper()
	if refusal := f.attempt(a); refusal != "" {
		f.Errorf("%+v: %s", a, refusal)
	}
}

func (f *libraryForm) write(label, text string) {
	f.Helper()
	f.enter(action.Type{Point: new(f.field(label)), Text: text, Replace: true})
}

func (f *libraryForm) choose(label string, options ...string) {
	f.Helper()
	p := f.field(label)
	for _, option := range options {
		f.enter(action.Select{Point: p, Option: option})
	}
}

func (f *libraryForm) tick(label string, checked bool) {
	f.Helper()
	f.enter(action.Set{Point: f.field(label), Checked: checked})
}

func (f *libraryForm) miss(label, option, nearest string) {
	f.Helper()
	if refusal := f.attempt(action.Select{Point: f.field(label), Option: option}); !strings.Contains(refusal, `nearest first: "`+nearest+`"`) {
		f.Errorf("%s: refusal = %q, want one that offers %q", label, refusal, nearest)
	}
}

func (f *libraryForm) faults() string {
	f.Helper()
	faults, err := f.row.ReadBack(f.Context())
	must(f.T, err)
	return strings.Join(faults, "; ")
}

// overdraw enters more credit than the form takes, which has to be found out.
func (f *libraryForm) overdraw() {
	f.Helper()
	if got := f.attempt(action.Type{Point: new(f.field("Credit limit")), Text: "300000", Replace: true}) + f.faults(); !strings.Contains(got, "300000") {
		f.Errorf("a clamped number was not caught: %q", got)
	}
}

func (f *libraryForm) save(want string) {
	f.Helper()
	if faults := f.faults(); faults != "" {
		f.Errorf("read back: %s", faults)
	}
	f.press(f.words("Save"))
	f.wantReceived(want)
}

// wantReceived compares records as JSON with sorted keys.
func (f *libraryForm) wantReceived(want string) {
	f.Helper()
	got, err := json.Marshal(f.forms.Received(f.library))
	must(f.T, err)
	if string(got) != "["+want+"]" {
		f.Errorf("the site received\n%s, want\n[%s]", got, want)
	}
}

func TestASupplierIsEnteredInEachLibrary(t *testing.T) {
	t.Parallel()
	for library, credit := range map[string]string{"antd": `12500.5`, "mui": `"12500.5"`, "mantine": `12500.5`, "radix": `"12500.5"`} {
		t.Run(library, func(t *testing.T) {
			f := openLibrary(t, library)
			if library == "antd" || library == "radix" {
				f.press(f.words("New supplier"))
			}
			f.write("Company", "Varrow & Söhne")
			f.write("Email", "ap@example.org")
			f.write("Phone", "415-555-0142")
			f.miss("Country", "Nigerio", "Nigeria")
			f.choose("Country", "Guinea")
			f.miss("Payment terms", "Net 31", "Net 30")
			f.press(f.field("Payment terms"))
			f.enter(action.Select{Point: f.words("Net 15"), Option: "Net 30 EOM"})
			f.choose("Payment terms", "Net 30 EOM")
			f.write("Start date", "2027-03-04")
			if library != "radix" {
				f.overdraw()
			}
			f.write("Credit limit", "12500.5")
			f.write("Notes", "Gate 4\nRing twice")
			f.choose("Tier", "Preferred")
			for label, want := range map[string]string{"Tier": "Preferred", "Country": "Guinea"} {
				a := action.Select{Point: f.field(label)}
				if name, value := f.row.FieldName(t.Context(), a), f.row.FieldValue(t.Context(), a); name != label || value != want {
					t.Errorf("%s is called %q, and holds %q", label, name, value)
				}
			}
			f.tick("Active", false)
			f.tick("Insured", true)
			f.save(`{"active":false,"company":"Varrow \u0026 Söhne","country":"Guinea","credit":` + credit + `,"email":"ap@example.org","insured":true,` +
				`"notes":"Gate 4\nRing twice","phone":"+1 (415) 555-0142","start":"2027-03-04","terms":"Net 30 EOM","tier":"Preferred"}`)
		})
	}
}

func TestTheOtherControlsOfEachLibrary(t *testing.T) {
	t.Parallel()
	const lists = `"origin":"Sudan","period":"Monthly",`
	const all = `{"categories":["Hosting Plus","Hosting"],"city":"Bern","due":"2028-11-02",` + lists + `"rating":2,"share":35,"tags":["rush","new"]}`
	for library, want := range map[string]string{
		"antd": all, "mui": all, "mantine": all,
		"radix":        `{"categories":["Hosting Plus","Hosting"],` + lists + `"share":35}`,
		"survey":       `{"categories":["Hosting Plus","Hosting"],` + lists + `"rating":2,"share":35}`,
		"react-select": `{"categories":["Hosting Plus","Hosting"],"city":"Bern","origin":"Sudan","tags":["rush","new"]}`,
	} {
		t.Run(library, func(t *testing.T) {
			f := openLibrary(t, library+"/review")
			has := func(field string) bool { return strings.Contains(want, `"`+field+`"`) }
			f.choose("Categories", "Freight", "", "Hosting Plus", "Hosting", "Hosting")
			if has("tags") {
				p := f.field("Tags")
				f.enter(action.Type{Point: &p, Text: "rush", Enter: true})
				f.enter(action.Type{Point: &p, Text: "new", Enter: true})
				f.choose("City", "Bern")
			}
			f.choose("Origin", "Sudan")
			if has("period") {
				f.choose("Period", "Monthly")
				f.write("Share", "35")
			}
			if has("rating") {
				f.choose("Rating", "4", "2")
			}
			if has("due") {
				f.write("Due", "2028-11-02")
			}
			f.save(want)
		})
	}
}

func TestASurveyJSWizard(t *testing.T) {
	f := openLibrary(t, "survey")
	f.write("Company", "Varrow")
	f.write("Email", "ap@example.org")
	f.write("Phone", "4155550142")
	f.choose("Country", "Niger")
	f.tick("Insured", false)
	f.press(f.words("Next"))
	f.choose("Payment terms", "Net 30")
	f.write("Start date", "2027-03-04")
	f.overdraw()
	f.write("Credit limit", "12500.5")
	f.choose("Tier", "Preferred")
	f.press(f.words("Review"))
	f.save(`{"company":"Varrow","country":"Niger","credit":12500.5,"email":"ap@example.org","insured":false,` +
		`"phone":"+1 (415) 555-0142","start":"2027-03-04","terms":"Net 30","tier":"Preferred"}`)
}

func TestTheCellsOfAnAGGrid(t *testing.T) {
	f := openLibrary(t, "ag-grid")
	cell := func(column string) action.Point {
		return f.point(`middle(document.querySelector('[row-index="2"] [col-id=` + column + `]'))`)
	}
	f.do(action.Type{Point: new(cell("credit")), Text: "99.5", Replace: true, Enter: true})
	f.do(action.Select{Point: cell("country"), Option: "Sudan"})
	f.do(action.Set{Point: cell("insured"), Checked: true})
	f.wantReceived(`{"credit":99.5,"row":3},{"country":"Sudan","row":3},{"insured":true,"row":3}`)
}

func openWidget(t *testing.T, file string) *libraryForm {
	t.Parallel()
	dir, err := widgets.Dir()
	must(t, err)
	site := serve(t, `<script>location = "/`+file+`"</script>`)
	site.Mux.Handle("/", http.FileServer(http.Dir(dir)))
	site.Mux.HandleFunc("POST /save", func(_ http.ResponseWriter, r *http.Request) {
		must(t, r.ParseForm())
		site.Record(r.PostForm.Encode())
	})
	return &libraryForm{visit: openSite(t, site)}
}

func TestSelect2(t *testing.T) {
	f := openWidget(t, "select2.html")
	customer, services := at(280, 170), at(400, 250)
	f.do(action.Select{Point: customer, Option: "Tarnmoor Freight"})
	for _, option := range []string{"Hosting Plus", "Hosting", "Hosting"} {
		f.do(action.Select{Point: services, Option: option})
	}
	f.press(f.words("Create contract"))
	f.wantRecorded("customer=Tarnmoor+Freight&services=Hosting+Plus&services=Hosting")
}

func TestFlatpickr(t *testing.T) {
	f := openWidget(t, "flatpickr.html")
	start := new(at(280, 170))
	f.wantRefusal("the field shows nothing", action.Type{Point: start, Text: "2041-03-09"})
	f.wantRefusal(`the field shows "2041-05-02 12:00"`, action.Type{Point: start, Text: "2041-05-02"})
	f.press(f.words("Book the room"))
	f.wantRecorded("start=2041-05-02+12%3A00")
}

func TestFlatpickrBehindAMask(t *testing.T) {
	f := openWidget(t, "flatpickr-masked.html")
	f.do(action.Type{Point: new(at(200, 120)), Text: "1951/09/28"})
	f.press(f.words("Apply now"))
	f.wantRecorded("born=1951-09-28")
}
