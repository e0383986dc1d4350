// Package guardtest holds the examples that both redacted text and masked pictures must agree with.
package guardtest

import (
	"regexp"
	"strings"
)

// Case is a text that a page shows during a task, with «guillemets» around what counts as the secret.
type Case struct{ Value, Task, Text string }

var marked = regexp.MustCompile(`«[^»]*»`)

// Plain returns the text as the page shows it.
func (c Case) Plain() string { return strings.NewReplacer("«", "", "»", "").Replace(c.Text) }

// Redacted returns the text with a filler in place of each secret.
func (c Case) Redacted(filler string) string { return marked.ReplaceAllLiteralString(c.Text, filler) }

// Cases are the examples.
var Cases = []Case{
	{"4242424242424242", "", "Pay with «4242 4242 4242 4242»? Visa ending in 4242, or 424242******4242"},
	{"4929123456781881", "", "«4929-1234-5678-1881», «4929.1234.5678.1881», «4929\u00a01234\u00a05678\u00a01881», card_«4929_1234_5678».pdf"},
	{"4929 1234 5678 1881", "", "x«4929123456781881»x, «49291234»…, …«5678 1881», 4929123…"},
	{"sk_live_9fQ2xLm7Rt4Zb", "", "«sk_live_9fQ2x»…, «SK-LIVE-9FQ2XLM», …«xLm7Rt4Zb», keys start with sk_live_"},
	{"Password123!", "", "Password, new password, «Password1», «Password123%21»"},
	{"SuperSecretPassword!", "", "Password, «SuperSecre»…, «SuperSecretPa»…"},
	{"correct-horse-battery", "", "«correct-hors», «correct horse battery», the correct battery"},
	{"ada.lovelace@analytical.example", "", "«ada.lovelace@analyt»…, bob@analytical.example, https://analytical.example"},
	{"https://hooks.example/T0123/B4567xyz", "", "https://hooks.example/help, «T0123/B4567»…"},
	{"Administrator1!", "log in as Administrator", "Hello Administrator, «Administrator1!»"},
	{"hunter2", "", "x«HUNTER2»x, hunter"},

	{"1234", "", "Order 9912345, total 51234.00, 1234.50, 12.34, 555-1234, /orders/1234, pages 1 2 3 4 5"},
	{"1234", "", "It is «1234». ?p=«1234»&q, («1 2 3 4»), «12-34», pin-«1234».txt"},
	{"1234", "open order 1234", "Order 1234, ?id=1234&pin=«1234», your PIN is «1234»"},
	{"123456789", "", "«123-45-6789», «12345678»…, 99123456789"},
	{"admin", "open /admin/users", "/admin/users, admin@shop.example, Admin, administration, ada/«admin», «ADMIN»"},
	{"admin", "log in as admin", "Hello admin, ?user=admin&pw=«admin», wrong password: «admin», http://ada:«admin»@shop.example"},
	{"admin", "log in with admin/admin", "Hello admin"},
	{"password", "", "Password, New Password, «password»"},
}
