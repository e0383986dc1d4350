package ui

import "testing"

func TestTheWindowNamesItsControlsInPlaceOfFlags(t *testing.T) {
	for message, want := range map[string]string{
		"the limit of 5 steps was reached (--max-steps)":                                              "the limit of 5 steps was reached, which you can raise in Settings",
		"5 turns in a row failed (--max-failures). The last: no":                                      "5 turns in a row failed. The last: no",
		"a.example is blocked: it is not an allowed host; to permit it, add --allow a.example.":       "a.example is blocked: it is not an allowed host; to permit it, list a.example under “Allowed sites” in Settings.",
		"the key ctrl+p is not allowed; --keys allows more":                                           "the key ctrl+p is not allowed",
		"it timed out: no reply within 2m0s; raise --model-timeout, or lower --effort":                "it timed out: no reply within 2m0s",
		"it is still limiting the rate; try again later, or with fewer --workers":                     "it is still limiting the rate; try again later",
		"m refused to answer; reword the task, or choose another --model":                             "m refused to answer; reword the task, or choose another model",
		`"a.pdf" is not a file that was given. No file was given; the user can give one with --file.`: `"a.pdf" is not a file that was given. No file was given; attach it to a new task.`,
		"it rejected the request; fovea doctor tests each part":                                       "it rejected the request; “Test and save” in Settings tests each part",
		"--hint has 9000 bytes": "the setting “hint” has 9000 bytes",
		`line 3, run "fovea run --yes" failed: unknown option --silent (--timeout)`: `line 3, run "fovea run --yes" failed: unknown option --silent, which you can raise in Settings`,
	} {
		if got := inWindowWords(message); got != want {
			t.Errorf("%s\nbecame %s\n  want %s", message, got, want)
		}
	}
}
