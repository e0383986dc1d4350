package guard

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/guard/guardtest"
)

func TestWhatCountsAsASecret(t *testing.T) {
	for _, c := range guardtest.Cases {
		secrets := newSecrets(t, "https://shop.example", "S="+c.Value)
		if got := secrets.RedactOwn(c.Task); got != c.Task {
			t.Errorf("with %s, the task became %q", c.Value, got)
		}
		if got, want := secrets.Redact(c.Plain()), c.Redacted("{{S}}"); got != want {
			t.Errorf("with %s, got %q, want %q", c.Value, got, want)
		}
	}
}

func TestEscapesDoNotJoinAWeakSecretToItsNeighbours(t *testing.T) {
	secrets := newSecrets(t, "a.example", "S=admin")
	const text = `?q=%22admin%22&next=%2Fadmin%2Fusers&to=admin%40a.example "a\nadmin"`
	if got, want := secrets.Redact(text), `?q=%22{{S}}%22&next=%2Fadmin%2Fusers&to=admin%40a.example "a\n{{S}}"`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestATaskThatSpellsOutASecretDoesNotUncoverIt(t *testing.T) {
	for value, task := range map[string]string{
		"Tr0ub4dor&3x": "type %s", "hunter2": "type %s", "123456789": "type %s", "swordfish": "log in as ada with %s", "1234": "my PIN is %s",
	} {
		secrets := newSecrets(t, "a.example", "S="+value)
		if got := secrets.RedactOwn(strings.Replace(task, "%s", value, 1)); got != strings.Replace(task, "%s", "{{S}}", 1) {
			t.Errorf("the task became %q", got)
		}
		if got := secrets.Redact("it is " + value); got != "it is {{S}}" {
			t.Errorf("afterwards, got %q", got)
		}
	}
}

func TestNoEightCharactersOfATokenSurviveRegroupingAndCutting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 4))
	const alphabet = "abcdefXYZ0123456789"
	for range 300 {
		value := make([]byte, 12+random.IntN(30))
		for i := range value {
			value[i] = alphabet[random.IntN(len(alphabet))]
			if i%6 == 0 {
				value[i] = '0' + value[i]%10
			}
		}
		from := random.IntN(len(value) - shortestPart)
		piece := value[from : from+shortestPart+random.IntN(len(value)-from-shortestPart+1)]
		var groups []string
		for group := range slices.Chunk(piece, 1+random.IntN(5)) {
			groups = append(groups, string(group))
		}
		shown := strings.Join(groups, []string{"", " ", "-", ".", "\u00a0", " – ", "%20", "&nbsp;", "\n"}[random.IntN(9)])
		if got := newSecrets(t, "a.example", "S="+string(value)).Redact("(" + shown + "…)"); got != "({{S}}…)" {
			t.Fatalf("%s shown as %q became %q", value, shown, got)
		}
	}
}

func TestSecretsThatShareAPartKeepTheirNames(t *testing.T) {
	secrets := newSecrets(t, "a.example", "OLD=Tr0ub4dor-one", "NEW=Tr0ub4dor-two")
	if got := secrets.Redact("Tr0ub4dor-two Tr0ub4dor-one"); got != "{{NEW}} {{OLD}}" {
		t.Errorf("got %s", got)
	}
}

func TestASecretIsFoundAcrossItems(t *testing.T) {
	secrets := newSecrets(t, "a.example", "S=4929123456781881")
	if got := secrets.RedactEach([]string{"a\nb", "4929", "1234", "5678", "1881", "c"}); !slices.Equal(got, []string{"a\nb", "{{S}}", "c"}) {
		t.Errorf("got %q", got)
	}
}

func TestVerbatimRedactionIsThatOfStoredFingerprints(t *testing.T) {
	secrets := newSecrets(t, "a.example", "PW=admin", "CARD=4929123456781881")
	secrets.RedactOwn("as admin")
	if got := secrets.RedactVerbatim("Administration 4929 1234 5678 1881"); got != "{{PW}}istration 4929 1234 5678 1881" {
		t.Errorf("got %s", got)
	}
}
