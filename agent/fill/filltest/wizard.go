package filltest

import (
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
)

//go:embed wizard.html
var wizardText string

var (
	wizardPage = template.Must(template.New("").Parse(wizardText))
	// wizardFields are those of each page. Only a row with a Company has the page "company".
	wizardFields = map[string][]string{"start": {"Name", "Company"}, "company": {"Notes"}, "address": {"City", "Code"}}
	pageInText   = regexp.MustCompile(`/apply/\d*/?([a-z]+)`)
)

// WizardColumns are the fields of all the Wizard's pages.
var WizardColumns = []string{"Name", "Company", "Notes", "City", "Code"}

// WizardOptions vary a Wizard.
type WizardOptions struct {
	// InSession keeps the draft's number in a cookie. Otherwise it is in the address.
	InSession bool
	// Reject returns why a page is turned down, or "".
	Reject func(page string, draft url.Values) string
	// OnPage is called once a page is stored, before it is answered.
	OnPage func(page string, draft url.Values)
}

// Draft is an application as the Wizard has it.
type Draft struct {
	Values url.Values
	// Pages are those that were stored, in order. It is complete with "review".
	Pages []string
}

// Wizard is a form of up to four pages, each of which the site stores in a draft.
type Wizard struct {
	*httptest.Server
	// Start is the address of the first page.
	Start   string
	options WizardOptions

	mu     sync.Mutex
	drafts []Draft
}

// ServeWizard starts a Wizard.
func ServeWizard(options WizardOptions) *Wizard {
	z, mux := &Wizard{options: options}, http.NewServeMux()
	mux.HandleFunc("/apply/{page}", z.serve)
	mux.HandleFunc("/apply/{draft}/{page}", z.serve)
	z.Server = httptest.NewServer(mux)
	z.Start = z.URL + "/apply/start"
	return z
}

// Drafts returns all that the site has stored.
func (z *Wizard) Drafts() []Draft {
	z.mu.Lock()
	defer z.mu.Unlock()
	return slices.Clone(z.drafts)
}

func (z *Wizard) serve(w http.ResponseWriter, r *http.Request) {
	page, id, values := r.PathValue("page"), r.PathValue("draft"), url.Values{}
	if cookie, err := r.Cookie("draft"); err == nil && z.options.InSession {
		id = cookie.Value
	}
	number, _ := strconv.Atoi(id) // Without one, the visitor starts again.
	if drafts := z.Drafts(); page != "start" && (number < 1 || number > len(drafts)) {
		http.Redirect(w, r, z.Start, http.StatusSeeOther)
		return
	} else if page != "start" {
		values = maps.Clone(drafts[number-1].Values)
	}
	view := struct {
		Page, Error string
		Fields      []string
		Form        url.Values
	}{page, "", wizardFields[page], values}
	if r.Method == http.MethodPost {
		if r.ParseForm() != nil {
			return // The browser was killed halfway through.
		}
		if maps.Copy(values, r.PostForm); z.options.Reject != nil {
			view.Error = z.options.Reject(page, values)
		}
		if view.Error == "" {
			z.advance(w, r, z.store(number, page, values), values)
			return
		}
	}
	_ = wizardPage.Execute(w, view) // It fails only if the browser has gone.
}

func (z *Wizard) store(number int, page string, values url.Values) int {
	z.mu.Lock()
	defer z.mu.Unlock()
	if page == "start" {
		z.drafts, number = append(z.drafts, Draft{}), len(z.drafts)+1
	}
	z.drafts[number-1] = Draft{values, append(slices.Clone(z.drafts[number-1].Pages), page)}
	return number
}

func (z *Wizard) advance(w http.ResponseWriter, r *http.Request, number int, values url.Values) {
	page := r.PathValue("page")
	if z.options.OnPage != nil {
		z.options.OnPage(page, values)
	}
	next := map[string]string{"start": "address", "company": "address", "address": "review", "review": "done"}[page]
	if page == "start" && values.Get("Company") != "" {
		next = "company"
	}
	if z.options.InSession {
		http.SetCookie(w, &http.Cookie{Name: "draft", Value: strconv.Itoa(number)})
	} else {
		next = fmt.Sprint(number, "/", next)
	}
	http.Redirect(w, r, "/apply/"+next, http.StatusSeeOther)
}

// WizardRows returns applicants 1 to n, of whom every third is no company.
func WizardRows(n int) []Row {
	rows := make([]Row, n)
	for i := range rows {
		rows[i] = Row{"Name": fmt.Sprintf("Applicant %d", i+1), "City": fmt.Sprintf("Town %d", i+1), "Code": fmt.Sprintf("%06d", i+1)}
		if i%3 != 1 {
			rows[i]["Company"], rows[i]["Notes"] = fmt.Sprintf("Firm %d", i+1), fmt.Sprintf("Founded in %d", 1900+i)
		}
	}
	return rows
}

// Mismatch returns how a complete draft differs from its row, or nil.
func (d Draft) Mismatch(row Row) error {
	want := "start address review"
	if row["Company"] != "" {
		want = "start company address review"
	}
	if got := strings.Join(d.Pages, " "); got != want {
		return fmt.Errorf("%s sent the pages %q, not %q", row["Name"], got, want)
	}
	for _, column := range WizardColumns {
		if got := d.Values.Get(column); got != row[column] {
			return fmt.Errorf("%s of %s was saved as %q, not %q", column, row["Name"], got, row[column])
		}
	}
	return nil
}

// WizardModel does the page whose address it is told, and gives up once it is refused something.
func WizardModel(request modeltest.Request) modeltest.Reply {
	pages := pageInText.FindAllStringSubmatch(request.Text(), -1)
	if Turn(request) == 0 || len(pages) == 0 || strings.Contains(request.Text(), "End with") {
		return Script()(request)
	}
	page := pages[len(pages)-1][1]
	if page == "done" {
		return modeltest.Decide(Confirmed)
	}
	var actions []action.Action
	for row, name := range wizardFields[page] {
		actions = append(actions, action.Type{Point: new(Field(row)), Text: "{{" + name + "}}", Replace: true})
	}
	return modeltest.Decide(append(actions, Save)...)
}
