package guard

import "testing"

func TestInertKeepsOnlyWhatAReaderSees(t *testing.T) {
	const text = "a\x1b[2J\u009b\x00\r\n\tb\u202e\u2066\u200b\U000E0041\u2028👩\u200d💻\xff"
	if got := Inert(text); got != "a[2J\n\tb\n👩\u200d💻\ufffd" {
		t.Errorf("got %q", got)
	}
}

func TestLineIsOneBoundedLine(t *testing.T) {
	for limit, want := range map[int]string{0: "", 1: "…", 6: "é b c…", 7: "é b c d", 99: "é b c d"} {
		if got := Line(" é\n\tb\rc \a d\n", limit); got != want {
			t.Errorf("limit %d gave %q", limit, got)
		}
	}
}
