package form

import (
	"strings"
	"testing"
)

func TestAFieldMayRespellAValueButNotChangeIt(t *testing.T) {
	german := strings.Fields("januar februar märz april mai juni juli august september oktober november dezember")
	for _, c := range []struct {
		want, got, cell string
		isSame          bool
	}{
		{"2027-03-04", "March 4, 2027", "", true},
		{"2027-03-04", "Thu, 4th Mar 2027", "", true},
		{"2027-03-04", "4. März 2027", "", true},
		{"2027-03-04", "04.03.2027", "", true},
		{"25/03/2027", "2027-03-25", "", true},
		{"2027-03-04T14:30", "Mar 4, 2027 2:30 PM", "", true},
		{"03/04/2027", "Mar 4, 2027", "2027-03-04", true},
		{"03/04/2027", "Mar 4, 2027", "2027-04-03", false},
		{"03/04/2027", "Mar 4, 2027", "", false},
		{"03/04/2027", "04/03/2027", "2027-03-04", false},
		{"2027-03-04", "April 3, 2027", "2027-03-04", false},
		{"2027-03-04", "2027-04-03", "2027-03-04", false},
		{"2027-03-04", "March 4, 2026", "", false},
		{"2027-02-30", "March 2, 2027", "", false},
		{"2027-03-04T14:30", "Mar 4, 2027 2:30 AM", "", false},
		{"2027-03-04T14:30", "Mar 4, 2027", "", false},

		{"415-555-0142", "+1 (415) 555-0142", "", true},
		{"20 7946 0958", "+44 20 7946 0958", "", true},
		{"44155550142", "+1 (441) 555-5014", "", false},
		{"+44 2079460958", "+1 (442) 079-4609", "", false},
		{"+4155550142", "+1 (415) 555-0142", "", false},
		{"150", "+1 150", "", false},
	} {
		got := CompareField(c.want, Contents{Value: c.got, Months: german}, []string{"Ada", c.cell})
		if (got <= Formatted) != c.isSame {
			t.Errorf("%q shown as %q, of the cell %q: grade %d", c.want, c.got, c.cell, got)
		}
	}
}
