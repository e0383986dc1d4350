package guard

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
)

const password = `p@ss W/ö"rd&<1>%`

func holding(value string) func(string) (string, bool) {
	return func(string) (string, bool) { return value, true }
}

// newSecrets takes secrets as "SPEC=value".
func newSecrets(t testing.TB, start string, entries ...string) *Secrets {
	t.Helper()
	var list []Secret
	for _, entry := range entries {
		spec, value, _ := strings.Cut(entry, "=")
		secret, err := ParseSecret(spec, holding(value))
		if err != nil {
			t.Fatal(err)
		}
		list = append(list, secret)
	}
	secrets, err := NewSecrets(list, start)
	if err != nil {
		t.Fatal(err)
	}
	return secrets
}

func TestASecretIsTypedOnlyOnItsHost(t *testing.T) {
	secrets := newSecrets(t, "https://shop.example/login", "PW=one", "PW@*.sso.example=one", "CARD@pay.example=two")
	for _, c := range []struct{ text, frame, want, cause string }{
		{"a {{PW}} {{other}} {{PW}}", "https://SHOP.example:8443/x", "a one {{other}} one", ""},
		{"{{PW}}", "https://eu.sso.example", "one", ""},
		{"{{other}}", "about:blank", "{{other}}", ""},
		{"{{PW}}", "https://www.shop.example", "", "--secret PW@www.shop.example"},
		{"{{PW}}", "https://shop.example@other.example", "", "this field is on other.example"},
		{"{{PW}}{{CARD}}", "https://shop.example", "", "only for pay.example"},
		{"{{PW}}", "http://shop.example", "", "plain http"},
		{"{{PW}}", "data:text/html,shop.example", "", "not in an http or https page"},
	} {
		got, err := secrets.Expand(c.text, c.frame, time.Time{})
		if got != c.want || (err != nil) != (c.cause != "") || !strings.Contains(fmt.Sprint(err), c.cause) {
			t.Errorf("%s in %s gave %q, %v", c.text, c.frame, got, err)
		}
	}
	if names := secrets.Names(); !slices.Equal(names, []string{"PW", "CARD"}) {
		t.Errorf("the names are %v", names)
	}
}

func TestASeedTypesTheCurrentCodeAndIsRedacted(t *testing.T) {
	// The seed, time and code are from the test vectors of RFC 6238.
	const seed = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
	for entry, want := range map[string]string{
		"A_TOTP=gezd gnbv gy3t qojq gezd gnbv gy3t qojq": "287082",
		"CODE=otpauth://totp/a?digits=8&secret=" + seed:  "94287082",
	} {
		secrets := newSecrets(t, "http://localhost", entry)
		placeholder := "{{" + secrets.Names()[0] + "}}"
		if got, err := secrets.Expand(placeholder, "http://localhost", time.Unix(59, 0)); got != want {
			t.Errorf("%s gave %q, %v", entry, got, err)
		}
		if got := secrets.Redact(seed); got != placeholder {
			t.Errorf("the seed became %s", got)
		}
	}
}

func TestABadSecretIsRefusedWithoutShowingItsValue(t *testing.T) {
	for _, c := range []struct{ spec, value, want string }{
		{"PW", "", "PW is not set"},
		{"PW=hunter1", "x", "never a value"},
		{"PW@a b", "hunter1", "not a host"},
		{"PW_TOTP", "hunter1", "not a TOTP seed"},
		{"PW", "otpauth://totp/%zz?secret=hunter1", "not a TOTP seed"},
		{"PW", "hunter1", "give --url"},
		{"PW@a.example", "hunter1{{PW}}", "holds a secret's placeholder"},
	} {
		secret, err := ParseSecret(c.spec, holding(c.value))
		if err == nil {
			_, err = NewSecrets([]Secret{secret}, "")
		}
		if shown := fmt.Sprintf("%v %v %#[2]v", err, secret); !strings.Contains(shown, c.want) || strings.Contains(shown, "hunter1") {
			t.Errorf("%s: %s", c.spec, shown)
		}
	}
}

func TestNilSecretsChangeNothing(t *testing.T) {
	var secrets *Secrets
	const text = `"{{PW}}"`
	got, err := secrets.Expand(text, "", time.Time{})
	if err != nil || got != text || secrets.Redact(text) != text || string(secrets.RedactJSON([]byte(text))) != text ||
		secrets.Uses(text) || secrets.Names() != nil || secrets.Rule() != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func jsonEscape(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func base64Of(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestEncodedValuesAreRedacted(t *testing.T) {
	secrets := newSecrets(t, "a.example", "PW="+password)
	for _, form := range []string{
		password, url.QueryEscape(password), url.PathEscape(password),
		strings.ToUpper(password), url.QueryEscape(url.QueryEscape(password)), jsonEscape(password), jsonEscape(jsonEscape(password)),
		html.EscapeString(password), url.QueryEscape(jsonEscape(password)), base64Of(password), url.QueryEscape(base64Of(password)),
	} {
		if got := secrets.Redact("?q=" + form + "#x"); got != "?q={{PW}}#x" {
			t.Errorf("%s became %s", form, got)
		}
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		if got := secrets.Redact(base64Of(user + password + "!")); !strings.Contains(got, "{{PW}}") {
			t.Errorf("the login of %s became %s", user, got)
		}
	}
}

func TestTheLongestValueWinsAndPlaceholdersStay(t *testing.T) {
	secrets := newSecrets(t, "a.example", "PASSWORD=pass", "LONG=pass123")
	if got := secrets.Redact("pass123 pass {{PASSWORD}} pas {{pass}}"); got != "{{LONG}} {{PASSWORD}} {{PASSWORD}} pas {{{{PASSWORD}}}}" {
		t.Errorf("got %s", got)
	}
}

func TestRedactedJSONStaysValid(t *testing.T) {
	secrets := newSecrets(t, "a.example", "PW="+password, "PIN=4821", "WORD=null")
	for raw, want := range map[string]string{
		`{"` + jsonEscape(password) + `": ["a", "x 4821", 4821, 0.48215, null]}`: `{"{{PW}}": ["a", "x {{PIN}}", "{{PIN}}", 0.48215, null]}`,
		`{"x": 4821, "y": "4821"}`: `{"x": 4821, "y": "{{PIN}}"}`,
		`{"pin": 4821`:             `"{\"pin\": {{PIN}}"`,
	} {
		if got := string(secrets.RedactJSON([]byte(raw))); got != want {
			t.Errorf("%s became %s", raw, got)
		}
	}
}

func TestAnyMixOfEscapesIsRedactedOnceAndForAll(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	alphabet := []rune(`aZ25 %+&\"'/{}é😀;#`)
	escapes := []func(string) string{strings.Clone, strings.ToUpper, url.QueryEscape, url.PathEscape, html.EscapeString, jsonEscape}
	for range 300 {
		var value, spelled strings.Builder
		for range 4 + random.IntN(10) {
			character := string(alphabet[random.IntN(len(alphabet))])
			value.WriteString(character)
			spelled.WriteString(escapes[random.IntN(len(escapes))](character))
		}
		secrets := newSecrets(t, "a.example", "A="+value.String())
		if got := secrets.Redact("~" + spelled.String() + "~"); got != "~{{A}}~" {
			t.Fatalf("%q spelled %q became %q", &value, &spelled, got)
		}
		once := secrets.Redact(value.String()[:2] + spelled.String() + value.String() + value.String()[2:])
		if twice := secrets.Redact(once); twice != once {
			t.Fatalf("%q: %q became %q", &value, once, twice)
		}
	}
}

func BenchmarkRedact(b *testing.B) {
	secrets := newSecrets(b, "a.example", "PW="+password, "USER=administrator")
	text := strings.Repeat("The page at https://shop.example/search?q=blue%20mug shows 12 results. ", 15)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		secrets.Redact(text)
	}
}

func TestASecretInReserveCountsOnlyOnceItIsNamed(t *testing.T) {
	code := Secret{name: "CODE", value: "k7-31x9-qq"}.InReserve()
	s, err := NewSecrets([]Secret{code}, "https://shop.example")
	if err != nil || s.Admit("type {{OTHER}}") != nil || s.Uses("{{CODE}}") || s.Rule() != nil || !s.Expected() {
		t.Fatalf("it is in use before it is named (%v)", err)
	}
	if err := s.Admit("type {{CODE}}"); err != nil || s.Redact("is k7-31x9-qq") != "is {{CODE}}" {
		t.Errorf("it is not hidden once it is named (%v)", err)
	}
	if _, err := s.Expand("{{CODE}}", "https://other.example", time.Now()); err == nil {
		t.Error("it is not bound to the start page")
	}
	if s, err = NewSecrets([]Secret{code}, ""); err != nil || s.Admit("{{CODE}}") == nil {
		t.Errorf("without a host, it is to fail only when it is named (%v)", err)
	}
}
