package fill_test

import (
	"html/template"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/testdata/check"
)

// scripted makes the form send itself by a script, in which form is its data and save sends that.
func scripted(script template.HTML) filltest.Options {
	return filltest.Options{Extra: `<p id=said role=status></p><script>onsubmit = async (e) => {
		e.preventDefault();
		const form = new FormData(e.target), post = (to, body) => fetch(to, {method: 'POST', body}), save = () => post('/customers', form);
		const thank = () => { e.target.reset(); said.textContent = 'Thank you.' };
		` + script + `}</script>`}
}

func TestACallThatFailsAfterTheSaveRejectsNoRow(t *testing.T) {
	d := newFixture(t, scripted(`await save();
		if (form.get('Name').endsWith('2')) await post('/nowhere', form.get('Name'));
		if (form.get('Name').endsWith('3')) return post('/nowhere').then(() => Object.assign(said, {className: 'error', textContent: 'No mail.'}));
		thank()`), filltest.Plain())
	rows := filltest.Rows(3)
	d.load(rows)
	d.job.Ledger.Retry = true
	_, results := d.fill("saved saved unknown")
	check.Words(t, results[1]["fovea_reason"], "saved, but then POST /nowhere answered 40")
	d.fill("saved saved unknown")
	d.wantSaved(rows...)
}

func TestARowWaitsOutItsUndoWindow(t *testing.T) {
	d := newFixture(t, scripted(`thank(); setTimeout(save, 1200)`), filltest.Plain())
	rows := filltest.Rows(2)
	d.load(rows)
	d.fill("saved saved")
	d.wantSaved(rows...)
}
