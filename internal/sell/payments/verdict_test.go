package payments_test

import (
	"maps"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
)

// checkBuyers goes by the fakes' books alone: what the cinema keeps of each buyer's money is
// what the tickets and the cancellation policy entitle it to, plus what staff are told to pay.
func (r *run) checkBuyers(bookings []*booking.Booking) {
	byHand := map[booking.ID]int64{}
	for cursor, more := "", true; more; more = cursor != "" {
		page, err := r.office.Payments.Refunds(r.Context(), staff, "due", cursor)
		if cursor = page.Next; err != nil {
			r.Fatal(err)
		}
		for _, refund := range page.Items {
			byHand[refund.Booking] += refund.Amount
		}
	}
	buyers := map[booking.ID]*buyer{}
	for _, b := range r.buyers {
		buyers[b.booking.ID] = b
	}
	byID := map[booking.ID]*booking.Booking{}
	rebooked := map[booking.ID]bool{}
	for _, b := range bookings {
		byID[b.ID], rebooked[b.RebookedAs] = b, true
	}
	holds := slices.DeleteFunc(slices.Clone(bookings), func(b *booking.Booking) bool { return rebooked[b.ID] })
	if len(holds) != *purchases || len(buyers) != *purchases {
		r.Fatalf("%d purchases made %d holds, and the buyers know of %d", *purchases, len(holds), len(buyers))
	}
	for _, hold := range holds {
		b, kept := hold, -byHand[hold.ID]
		if next := byID[hold.RebookedAs]; next != nil {
			b, kept = next, kept-byHand[next.ID]
			r.count("a hold is rebooked", 1)
		}
		for _, p := range hold.Payments {
			books := r.accounts[p.Provider].Books(p.ID.String())
			kept += books.Received - books.Refunded - books.Disputed
		}
		switch buyer, due := buyers[hold.ID], entitlement(b); {
		case b.Status == booking.Confirmed && kept == 0:
			r.Errorf("one who %s has tickets, and the cinema has nothing: %+v", buyer.story, b)
		case b.Status == booking.Pending, b.Status == booking.Confirmed && r.calledOff[b.Show]:
			r.Errorf("a booking is still %s: %+v", b.Status, b)
		case buyer.gotTickets && b.Purchase() == nil:
			r.Errorf("a confirmation was lost: %+v", b)
		case kept > due, kept < 0, kept < due && !buyer.meddled:
			r.Errorf("of one who %s, the cinema keeps %d and not %d: %+v", buyer.story, kept, due, b)
		}
		r.count("a booking ends "+string(b.Status), 1)
		for _, refund := range b.Refunds {
			r.count("a refund ends "+string(refund.Status), 1)
			r.count("a refund is for "+string(refund.Reason), 1)
		}
	}
}

func entitlement(b *booking.Booking) (due int64) {
	if b.Purchase() == nil || slices.ContainsFunc(b.Refunds, func(r booking.Refund) bool {
		return r.Payment == b.Purchase().ID && r.Reason == booking.ShowCalledOff
	}) {
		return 0
	}
	for _, line := range b.Lines {
		if due += line.Paid(); line.Cancelled {
			due -= refundPercent.Of(line.Paid())
		}
	}
	return due
}

func (r *run) checkLog() {
	log := r.server.log.String()
	if !strings.Contains(log, "no SMTP server is in use") {
		r.Error("the server did not say that it sends no email")
	}
	for _, never := range []string{fakepay.StripeKey, fakepay.RazorpayKeySecret, fakepay.WebhookSecret, r.server.key, "panic"} {
		if i := strings.Index(log, never); i >= 0 {
			r.Errorf("the server's log has %.500s", log[i:])
		}
	}
}

func (r *run) checkThatEverythingHappened() {
	wanted := []string{
		"the server ends by signal: killed", "a show is called off",
		"weeks later, the bank answers one who has the refund fail later", "weeks later, the bank answers one who disputes, and cancels",
		"a refund ends paid", "a refund ends failed", "a refund ends withheld",
	}
	for _, reason := range []booking.Reason{
		booking.ByBuyer, booking.ShowCalledOff, booking.MadeAtProvider, booking.TooLate, booking.AlreadyCancelled, booking.PaidTwice, booking.WrongAmount,
	} {
		wanted = append(wanted, "a refund is for "+string(reason))
	}
	for _, story := range stories {
		wanted = append(wanted, "a buyer "+story.name)
	}
	for name, account := range r.accounts {
		r.Logf("%s, in paise: %+v", name, account.Totals())
		wanted = append(wanted, name+" delivers a webhook", name+" has a forgery refused")
		for fault := range strings.FieldsSeq("DropRequest LoseReply RateLimit ServerError DelayRefund LoseWebhook DuplicateWebhook ReorderWebhook") {
			r.count(name+" has the fault "+fault, account.Struck()[fault])
			wanted = append(wanted, name+" has the fault "+fault)
		}
	}
	for _, what := range slices.Sorted(maps.Keys(r.tally)) {
		r.Logf("%6d × %s", r.tally[what], what)
	}
	for _, what := range wanted {
		if r.tally[what] == 0 {
			r.Errorf("it never happened that %s", what)
		}
	}
}
