package history

import (
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
)

// Passwords gathers what was typed into password fields as plain text. The zero value is ready.
type Passwords struct {
	values []string
	// others are the texts of all other actions, such as a user name that equals its password.
	others map[string]bool
}

// Note takes in a run's actions, in order.
func (p *Passwords) Note(acts ...Act) {
	for _, act := range acts {
		if act.Password != "" && !slices.Contains(p.values, act.Password) {
			p.values = append(p.values, act.Password)
		}
		if text := act.text(); act.Password == "" && act.Outcome == Performed && text != "" {
			if p.others == nil {
				p.others = map[string]bool{}
			}
			p.others[text] = true
		}
	}
}

// Any reports whether there is a password.
func (p *Passwords) Any() bool { return len(p.values) > 0 }

// IsPublic reports whether a text has also been typed where it shows.
func (p *Passwords) IsPublic(text string) bool { return p.others[text] }

// Secrets returns the passwords to redact with, under names that are not taken.
func (p *Passwords) Secrets(taken []string) *guard.Secrets {
	secrets := guard.Passwords(p.values, taken)
	for text := range p.others {
		secrets.RedactOwn(text)
	}
	return secrets
}

func (a Act) text() string {
	done, err := action.Unmarshal(a.Action)
	if err != nil {
		return "" // A check is no action.
	}
	text, _ := action.TextOf(done)
	return text
}

// WithoutPasswords returns the run as others may see it: as if each password had been a secret,
// named PASSWORD, PASSWORD_2 and so on. The folder itself keeps them, for a replay.
func (r *Record) WithoutPasswords() (*Record, error) {
	if !r.hasPassword {
		return r, nil
	}
	var passwords Passwords
	for step, err := range r.AllSteps() {
		if err != nil {
			return nil, err
		}
		passwords.Note(step.Acts...)
	}
	h := &hider{passwords.Secrets(r.Setup.Secrets), passwords.values}
	shared := &Record{Run: r.Run, Items: h.items(r.Items), Last: h.step(r.Last), hider: h}
	shared.Setup.Secrets = slices.Concat(r.Setup.Secrets, h.Names())
	shared.Data, shared.Collected = h.RedactJSON(r.Data), h.texts(r.Collected)
	h.hide(&shared.Task, &shared.URL, &shared.Reason, &shared.Answer, &shared.End.Handover)
	return shared, nil
}

// HidePasswords takes out of a text what the run in dir typed into password fields. A run that
// has been pruned tells of none.
func HidePasswords(dir, text string) string {
	record, err := Open(dir)
	if err == nil {
		record, err = record.WithoutPasswords()
	}
	if err == nil && record.hider != nil {
		record.hider.hide(&text)
	}
	return text
}

// hider redacts copies of a run's parts. Its Names are those of the values.
type hider struct {
	*guard.Secrets
	values []string
}

func (h *hider) hide(texts ...*string) {
	for _, text := range texts {
		*text = h.Redact(*text)
	}
}

func each[T any](all []T, change func(*T)) []T {
	all = slices.Clone(all)
	for i := range all {
		change(&all[i])
	}
	return all
}

func (h *hider) texts(all []string) []string { return each(all, func(text *string) { h.hide(text) }) }

func (h *hider) items(all []Item) []Item {
	return each(all, func(item *Item) { h.hide(&item.Text, &item.URL) })
}

func (h *hider) step(s Step) Step {
	h.hide(&s.Task, &s.URL, &s.Title, &s.Rationale, &s.Reasoning, &s.Notes, &s.Handover)
	s.Plan, s.Notices, s.Collected, s.Acts = h.texts(s.Plan), h.texts(s.Notices), h.items(s.Collected), each(s.Acts, h.act)
	s.Remarks = each(s.Remarks, func(r *Remark) { h.hide(&r.Text) })
	s.Problems = each(s.Problems, func(p *Problem) { h.hide(&p.Text, &p.URL) })
	return s
}

func (h *hider) act(act *Act) {
	h.hide(&act.Text, &act.Error)
	act.Targets = each(act.Targets, func(seen *action.Sighting) { seen.Target = seen.Target.Map(h.Redact) })
	act.Fingerprints = each(act.Fingerprints, func(mark *action.Fingerprint) {
		if mark.Locator != nil {
			l := *mark.Locator
			h.hide(&l.Name, &l.RowText, &l.Label, &l.Placeholder, &l.Text, &l.CSS)
			mark.Locator = &l
		}
	})
	a, err := action.Unmarshal(act.Action)
	if err != nil {
		return
	}
	text, _ := action.TextOf(a)
	hidden := h.Redact(text)
	if i := slices.Index(h.values, act.Password); i >= 0 {
		// An HTTP login has the user's name before it.
		hidden = strings.TrimSuffix(text, act.Password) + slot.Of(h.Names()[i])
	}
	said := action.NamingOf(a)
	h.hide(&said.On, &said.Within)
	if hidden != text || said != action.NamingOf(a) {
		a = action.WithNaming(action.WithText(a, hidden), said)
		act.Action, act.Text, act.Password = action.Marshal(a), action.Describe(a, nil), ""
	}
}

// AddSecret notes that the run has come to use a secret, which a replay must then be given.
func (f *Folder) AddSecret(name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.run.Setup.Secrets = append(slices.Clip(f.run.Setup.Secrets), name)
	return f.writeRun()
}
