package demo

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	firewoodPrice = 15
	maxField      = 80
)

// stays are the numbers of nights on offer.
var stays = []int{2, 3, 5, 7}

// booking is the content of the form. CabinID names a cabin that exists.
type booking struct {
	CabinID, Name, Email string
	Nights               int
	Firewood             bool
}

// problems holds a message for each field of a booking that is wrong.
type problems struct {
	Name, Email, Nights string
}

func readBooking(c cabin, form url.Values) (booking, problems) {
	nights, _ := strconv.Atoi(form.Get("nights")) // anything else is 0, which is not on offer
	b := booking{
		CabinID:  c.ID,
		Name:     strings.TrimSpace(form.Get("name")),
		Email:    strings.TrimSpace(form.Get("email")),
		Nights:   nights,
		Firewood: form.Has("firewood"),
	}
	var wrong problems
	if b.Name == "" || len(b.Name) > maxField {
		wrong.Name = "Enter the guest’s name"
	}
	if address, err := mail.ParseAddress(b.Email); err != nil || address.Address != b.Email || len(b.Email) > maxField {
		wrong.Email = "Enter an email address"
	}
	if !slices.Contains(stays, b.Nights) {
		wrong.Nights = "Choose how long to stay"
	}
	return b, wrong
}

// Reference depends only on the booking's content, so that a recorded answer stays right.
// It has no letter O, and no hyphen, which this font draws like a dash.
func (b booking) Reference() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d %t", b.CabinID, b.Name, b.Email, b.Nights, b.Firewood))
	return fmt.Sprintf("FW%d", 10000+binary.BigEndian.Uint32(sum[:])%90000)
}

// Cabin returns the cabin that was booked.
func (b booking) Cabin() cabin {
	c, _ := cabinByID(b.CabinID)
	return c
}

// Total is the price of the stay in dollars.
func (b booking) Total() int {
	total := b.Nights * b.Cabin().Price
	if b.Firewood {
		total += firewoodPrice
	}
	return total
}

// String quotes what a visitor typed, so it is safe to print on a terminal.
func (b booking) String() string {
	firewood := "without"
	if b.Firewood {
		firewood = "with"
	}
	return fmt.Sprintf("%s, %d nights %s firewood, for %q (%q), reference %s",
		b.Cabin().Name, b.Nights, firewood, b.Name, b.Email, b.Reference())
}
