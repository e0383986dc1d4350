package fill_test

import (
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
)

func newWizard(t *testing.T, options filltest.WizardOptions, rows []filltest.Row) (*fixture, *filltest.Wizard) {
	d, wizard := newFixture(t, filltest.Options{}, filltest.WizardModel), filltest.ServeWizard(options)
	t.Cleanup(wizard.Close)
	d.job.Config.URL = wizard.Start
	d.load(rows)
	return d, wizard
}
