package shop_test

import (
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
)

// family is a checkout with something in every field.
func (f *fixture) family() *testbrowser.Page {
	f.Helper()
	return f.checkout("A3", "A4").
		Press("Update", "type:A4", "child", "add:Popcorn", "2", "coupon", "TEN", "email", "patron@example.com", "phone", "98765 43210").
		Says("Pay ₹470.00")
}

func TestOtherSeatsAfterAFailedPaymentKeepTheOrder(t *testing.T) {
	for name, choose := range map[string]func(f *fixture, failed *testbrowser.Page) *testbrowser.Page{
		"by the link": func(_ *fixture, failed *testbrowser.Page) *testbrowser.Page {
			return failed.Follow("Choose other seats").Press("Continue", pick("A5", "A6")...)
		},
		"by the show's page": func(f *fixture, failed *testbrowser.Page) *testbrowser.Page {
			return failed.Get(f.seatsURL()).Press("Best seats for 2", "wheelchair", "on").Press("Continue")
		},
		"on another device": func(f *fixture, failed *testbrowser.Page) *testbrowser.Page {
			return f.Visit(failed.URL.Path).Follow("Choose other seats").Press("Continue", pick("A5", "A6")...)
		},
		"once a seat has gone": func(f *fixture, failed *testbrowser.Page) *testbrowser.Page {
			elsewhere := f.Visit(failed.URL.Path)
			f.take(f.Evening, "A3")
			return elsewhere.Press("Hold the same seats").Follow("instead").Press("Continue")
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newRegal(t)
			failed := f.family().Press("Pay").Press("Fail").Says("The payment failed")
			checkout := choose(f, failed).Says("· Adult ₹200.00", "· Child ₹100.00", "2 × Popcorn", "Discount TEN", "Pay ₹470.00", "!no longer")
			if !strings.Contains(checkout.Source, `value="patron@example.com"`) || !strings.Contains(checkout.Source, "919876543210") {
				t.Errorf("the contact is gone from %s", checkout.Source)
			}
		})
	}
}

func TestAHoldThatLapsesOnTheSeatPageKeepsItsOrder(t *testing.T) {
	f := newRegal(t)
	seats := f.family().Follow("Change seats")
	f.Clock.Advance(time.Hour)
	seats.Press("Continue", pick("A5", "A6")...).Says("A6 · Child", "Pay ₹470.00").Press("Update", "add:Popcorn", "1")
	seats.Press("Continue", pick("A5", "A6")...).Says("1 × Popcorn")
}

func TestWhatCannotBeOrderedAgainIsSaid(t *testing.T) {
	f := newRegal(t)
	failed := f.family().Press("Pay").Press("Fail")
	f.Regal(strings.ReplaceAll(terms, "Popcorn", "Nachos"))
	failed.Press("Hold the same seats").Says("earlier order is no longer available", "A4 · Child", "Discount TEN", "Pay ₹270.00")
}
