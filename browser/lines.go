package browser

import (
	"context"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/target"
)

// Series places a field among those that a form repeats for its lines.
type Series = target.Series

// SeriesOf places the field at a point.
func (r *Row) SeriesOf(ctx context.Context, at action.Point) (Series, error) {
	return r.browser.aim.SeriesOf(ctx, at)
}

// FindInSeries finds a field, scrolled clear, as Browser.Resolve does a target.
func (r *Row) FindInSeries(ctx context.Context, want Series) (action.Point, error) {
	return r.browser.aim.FindInSeries(ctx, want)
}

// ForgetMoved stops reading back those of some entered values that their fields no longer hold. It is
// for a line that the form has moved into its list.
func (r *Row) ForgetMoved(ctx context.Context, values []string) error {
	return r.browser.forms.ForgetMoved(ctx, values)
}
