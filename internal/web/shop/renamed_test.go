package shop_test

import (
	"strings"
	"testing"
)

func TestChangingSeatsKeepsTheTicketTypes(t *testing.T) {
	f := newRegal(t)
	f.family().Follow("Change seats").Press("Continue", pick("A3", "A2")...).Says("A2 · Child", "A3 · Adult").
		Follow("Change seats").Press("Best seats for 3").Press("Continue").Says("B3 · Child", "B4 · Adult", "B5 · Adult", "2 × Popcorn")
}

func TestARenamedSnackOrTicketTypeStaysInAnOpenCheckout(t *testing.T) {
	f := newRegal(t)
	checkout, unsaved := f.family(), f.checkout("B1")
	f.Regal(strings.NewReplacer("Popcorn", "Salted popcorn", "child", "junior").Replace(terms))

	checkout.Press("Update").Says("A4 · Child", "2 × Popcorn", "Pay ₹470.00").
		Press("Update", "add:Popcorn", "3").Says("between 0 and 2", "2 × Popcorn").
		Press("Update", "add:Popcorn", "1", "add:Salted popcorn", "1").Says("A4 · Child", "1 × Popcorn", "1 × Salted popcorn").
		Press("Pay ₹470.00").Press("Pay ₹470.00").Says("You’re booked")
	unsaved.Press("Pay", "add:Popcorn", "1", "email", "other@example.com").Says(`does not sell "Popcorn"`, "Salted popcorn", "Pay ₹350.00")
}
