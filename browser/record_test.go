package browser

import "testing"

func TestWhatAListLoadsAtItsEndIsWaitedFor(t *testing.T) {
	t.Parallel()
	v := open(t, `<p style="height: 3000px">Ann</p><p id=more></p>
		<script>onscroll = () => fetch('/').then(() => setTimeout(() => more.textContent = 'Zoe', 100))</script>`)
	_, err := v.browser.NewRow(nil).Listing(t.Context())
	must(t, err)
	must(t, v.browser.Settle(t.Context()))
	page, err := v.browser.Read(t.Context())
	if must(t, err); len(page.Find("Zoe", "")) != 1 {
		t.Errorf("the page has %+v", page.Lines)
	}
}
