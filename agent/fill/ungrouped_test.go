package fill

import (
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

func TestWhichTasksPlainlyNeedAGroup(t *testing.T) {
	const orders, hours = "Order No.,Item / 7,Mug / 7,Pot / 8,Cup", "Employee,Day / Ann,Mon / Ann,Tue"
	for _, c := range []struct{ table, task, form, want string }{
		{orders, "Enter each order with its lines", "", "Order No."},
		{orders, "Create the purchase orders and their items", "", "Order No."},
		{orders, "Rows with the same order number belong together", "", "Order No."},
		{orders, "One invoice per order", "", "Order No."},
		{orders, "Enter each order", "Customer\n+ Add another line\nSave", "Order No."},
		{orders, "Enter each order", "Customer\nSave", ""},
		{orders, "Enter each order with its lines; each row is a form of its own", "", ""},
		{orders, "Open the order and add the item to it", "Item\nAdd line", ""},
		{"Order,Item / 7,Mug / 8,Pot", "Enter each order with its lines", "", ""},
		{"Order,Item / 7,Mug / 7,Mug", "Enter each order with its lines", "", ""},
		{hours, "Log the hours for each employee", "", ""},
		{"Name,City / Ann,Oslo / Bob,Oslo", "Add each person, with the city and both address lines", "Add line", ""},
	} {
		lines := strings.Split(c.table, " / ")
		s := &sheet.Sheet{Columns: strings.Split(lines[0], ",")}
		for _, line := range lines[1:] {
			s.Rows = append(s.Rows, sheet.Row{Cells: strings.Split(line, ",")})
		}
		if got := groupColumn(s, c.task, c.form); got != c.want {
			t.Errorf("%q on %q groups by %q, want %q", c.task, c.table, got, c.want)
		}
	}
}
