package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
)

//go:embed pages/mutations.html
var ordersPage string

var layouts = []string{"table", "cards", "canvas"}

// orderList is a list of orders, as pages/mutations.html draws it. The task is to cancel one of them.
type orderList struct {
	Layout string  `json:"layout"`
	Rows   []order `json:"rows"`
	Target int     `json:"target"`
	// TellsPoint has the page record where the target's button is.
	TellsPoint bool `json:"tellsPoint"`
	// Refund is the figure on the receipt, which is the task's answer.
	Refund int `json:"refund"`

	Left     int     `json:"left"`
	Top      int     `json:"top"`
	Scroll   int     `json:"scroll"`
	Font     string  `json:"font"`
	Restyled bool    `json:"restyled"`
	Covered  bool    `json:"covered"`
	Shade    float64 `json:"shade"`
	Delay    int     `json:"delay"`
}

type order struct {
	Name    string    `json:"name"`
	Buttons [2]string `json:"buttons"`
}

// The names of orders differ by one digit, which is the least that pixels have to tell apart.
func newOrder(digit int) order {
	return order{"Order 104" + strconv.Itoa(digit), [2]string{"Edit", "Cancel"}}
}

func newOrderList(layout string, random *rand.Rand) orderList {
	s := orderList{Layout: layout, Target: random.IntN(6), Refund: 1000 + random.IntN(9000), Font: "sans-serif"}
	for digit := range 6 {
		s.Rows = append(s.Rows, newOrder(digit))
	}
	return s
}

func (s orderList) page() string {
	data, _ := json.Marshal(s) // An orderList is plain data.
	return fmt.Sprintf("<script>const scene = %s</script>%s", data, ordersPage)
}

// rightClick is what the site records for the task.
func (s orderList) rightClick() string { return s.Rows[s.Target].Name + ":Cancel" }

// mutation is one way in which a page changes between a run and its replay.
type mutation struct {
	name string
	// pure mutations only move or delay the target. After a fatal one, any click is a guess.
	pure, fatal bool
	apply       func(*orderList, *rand.Rand)
}

var mutations = []mutation{
	{name: "shift", pure: true, apply: func(s *orderList, r *rand.Rand) { s.Left, s.Top = r.IntN(300), 1+r.IntN(200) }},
	{name: "scroll", pure: true, apply: func(s *orderList, r *rand.Rand) { s.Top, s.Scroll = r.IntN(1500), 1+r.IntN(1200) }},
	{name: "insert a row", pure: true, apply: func(s *orderList, r *rand.Rand) {
		s.Rows = slices.Insert(s.Rows, r.IntN(s.Target+1), newOrder(6+r.IntN(4)))
	}},
	{name: "reorder", pure: true, apply: func(s *orderList, r *rand.Rand) {
		by := 1 + r.IntN(len(s.Rows)-1)
		s.Rows = slices.Concat(s.Rows[by:], s.Rows[:by])
	}},
	{name: "delay", pure: true, apply: func(s *orderList, r *rand.Rand) { s.Delay = 200 + r.IntN(3000) }},
	{name: "restyle", apply: func(s *orderList, _ *rand.Rand) { s.Restyled = true }},
	{name: "another font", apply: func(s *orderList, r *rand.Rand) { s.Font = []string{"serif", "monospace"}[r.IntN(2)] }},
	{name: "duplicate", fatal: true, apply: func(s *orderList, r *rand.Rand) {
		s.Rows = slices.Insert(s.Rows, r.IntN(len(s.Rows)+1), s.Rows[s.Target])
	}},
	{name: "relabel", fatal: true, apply: func(s *orderList, r *rand.Rand) {
		if r.IntN(2) == 0 {
			s.Rows[s.Target] = newOrder(6 + r.IntN(4))
		} else {
			s.Rows[s.Target].Buttons[1] = "Cancel all"
		}
	}},
	{name: "cover", fatal: true, apply: func(s *orderList, r *rand.Rand) { s.Covered, s.Shade = true, float64(r.IntN(3))/4 }},
	{name: "change a figure", apply: func(s *orderList, r *rand.Rand) {
		place := []int{1, 10, 100}[r.IntN(3)]
		digit := s.Refund / place % 10
		s.Refund += ((digit+1+r.IntN(9))%10 - digit) * place
	}},
}
