package moves_test

import (
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
)

func TestAShowMovesWithItsAudienceAndTheirCodesStayValid(t *testing.T) {
	each(t, func(w *world) {
		wheelchair, family, premium, held := w.Buy("A1", "A2"), w.Buy("B1", "B2", "B3", "B4"), w.Buy("C3", "C4"), w.Hold("A5", "A6")
		family, err := w.Sales.Cancel(w.Context(), trusted, family.ID, booking.Cancellation{Seats: []string{"B1"}})
		w.Must(err)
		w.Must(w.Sales.Block(w.Context(), trusted, w.Evening, []string{"B5", "B6"}, true))
		viewer, err := w.Live.Watch(w.Context(), catalog.OnlineChannel, w.Evening, 0)
		w.Must(err)
		defer viewer.Close()

		preview := w.preview(booking.Move{Screen: "large"})
		w.has(family, "confirmed B2 B3 B4")
		w.wasTold()
		w.Must(w.tryMove(booking.Move{Screen: "large"}))

		for i, b := range []*booking.Booking{wheelchair, family, premium, held} {
			after := w.Reload(b)
			w.Equal("the total", after.Total, b.Total)
			for n, ticket := range w.Tickets.Tickets(b) {
				id, line, _ := w.Tickets.Parse(ticket.Code)
				w.Equal("the old code's booking and seat", []any{id, after.Lines[line].Seat}, []any{b.ID, preview.Shows[0].Bookings[i].Seats[n]})
				w.Equal("the new code", w.Tickets.Tickets(after)[n].Code, ticket.Code)
			}
		}
		w.has(wheelchair, "confirmed K9 K10")
		entry := w.admit(wheelchair)
		w.Equal("the wheelchair user's old ticket at the door", []any{entry.Verdict, entry.Screen, entry.Seat}, "[admitted Large K10]")
		w.has(family, "confirmed L3 L4 L5")
		w.has(premium, "confirmed M5 M6")
		w.Equal("the house seats", w.Seats(w.Evening, booking.Blocked), "L7 L8")
		l := w.listing(w.Evening)
		w.Equal("the listing", []any{l.Screen, l.Seats, l.SeatsAvailable}, "[Large 24 13]")
		if event := string(viewer.Next(w.Context())); !strings.Contains(event, "snapshot") || !strings.Contains(event, `{"id":"M5","status":"booked"}`) {
			w.Errorf("a viewer on another server gets %s", event)
		}
		w.wasTold("It is now in Large, and not in Screen 1", "seats L3, L4, L5, in place of B2, B3, B4", "still work", "This is not a ticket yet")
		w.has(w.Confirm(held), "confirmed K7 K8")
		w.Equal("the refund, under the usual terms", w.quote(premium), 35000)
	})
}

func TestNobodyIsDroppedOrWorseOffUnlessThatWasApproved(t *testing.T) {
	each(t, func(w *world) {
		first, premium := w.Buy("B1", "B2"), w.Buy("C1", "C2")
		late := w.Confirm(w.HoldAt(w.Evening, booking.Request{Email: new(testapp.Email), Seats: []string{"A3", "A4"}, Coupon: new("ONCE")}))
		wheelchair, held := w.Buy("A1"), w.Hold("B5", "B6")
		m := booking.Move{Screen: "Small"}
		preview := w.preview(m)
		var fates [][]any
		for _, r := range preview.Shows[0].Bookings {
			fates = append(fates, []any{r.Unseated, r.Downgraded, r.Refund})
		}
		w.Equal("unseated, downgraded and refund", fates, "[[false false 0] [false true 0] [true false 36000] [true false 20000] [true false 0]]")

		m.CancelUnseated = true
		w.Refused(w.tryMove(m), fault.PreviewOutdated, "approve a preview")
		m.Consent = booking.Consent{Preview: preview.Digest}
		w.Refused(w.tryMove(m), fault.DoesNotFit, "nothing was changed")
		m.CancelUnseated = true
		unforeseen := w.Buy("A5", "A6")
		w.Refused(w.tryMove(m), fault.PreviewOutdated, "no longer")
		w.Equal("the screen", w.listing(w.Evening).Screen, "1")

		m.Preview = w.preview(m).Digest
		harmless := w.Buy("B3")
		w.Must(w.tryMove(m))
		for _, b := range []*booking.Booking{late, wheelchair, unforeseen} {
			b = w.Reload(b)
			w.Equal("the status and refund", []any{b.Status, b.RefundTotal, b.Refunds[0].Reason}, []any{"cancelled", b.Total, "unseated"})
		}
		w.has(held, "cancelled B5 B6")
		w.Equal("the seats sold", w.Seats(w.Evening, booking.Booked), "X1 X2 X3 X4 X5")
		w.Equal("the refunds on offer", []int64{w.quote(first), w.quote(harmless), w.quote(premium)}, "[20000 10000 70000]")
		w.wasTold("refund of ₹360.00", "refund of ₹200.00", "refund of ₹400.00", "are released", "for a full refund", "in place of B1, B2", "in place of B3")

		_, err := w.Sales.Confirm(w.Context(), trusted, held.ID, testapp.Paid(held))
		w.Refused(err, fault.BookingCancelled, "owed back")
		other := w.Import("", header+"Pune,Regal,1,Badlands,2031-01-23 19:00,90,")[0]
		w.HoldAt(other, booking.Request{Email: new(testapp.Email), Count: 1, Coupon: new("ONCE")})
	})
}

func TestANewTimeIsToldAndGivesTheRightToAFullRefund(t *testing.T) {
	each(t, func(w *world) {
		early, held, reserved := w.Buy("B1", "B2"), w.Hold("B3"), w.Hold("C1")
		_, err := w.Payments.Start(w.Context(), trusted, access.OrderOf(reserved.ID), booking.Checkout{Provider: booking.Counter})
		w.Must(err)
		w.move(booking.Move{Start: "2031-01-23 16:00"})
		w.wasTold("now starts on Thursday 23 January 2031 at 4:00 pm, and not on Thursday 23 January 2031 at 7:00 pm", "You still have seat B3", "until Thursday 23 January 2031 at 3:40 pm")
		w.has(early, "confirmed B1 B2")
		w.Equal("the refunds", []int64{w.quote(early), w.quote(w.Confirm(held)), w.quote(w.Buy("B4"))}, "[40000 20000 10000]")

		w.Clock.Set(w.listing(w.Evening).StartsAt.Add(time.Hour))
		w.has(reserved, "expired C1")
		w.Equal("the refund of one who missed it", w.quote(early), 40000)
		w.Clock.Advance(2 * time.Hour)
		_, err = w.Sales.Quote(w.Context(), trusted, early.ID, booking.Cancellation{})
		w.Refused(err, fault.CancellationClosed, "begun")
	})
}

func TestAdmissionsLastThroughADelayButNotAPostponement(t *testing.T) {
	each(t, func(w *world) {
		b := w.Buy("B1", "B2")
		w.Clock.Set(w.listing(w.Evening).StartsAt.Add(5 * time.Minute))
		w.admit(b)
		m := booking.Move{Screen: "Large", Start: "2031-01-23 19:30"}
		w.Equal("admitted", w.preview(m).Shows[0].Bookings[0].Admitted, true)
		w.move(m)
		w.Equal("a second scan", w.admit(b).Verdict, booking.AlreadyIn)
		w.move(booking.Move{Start: "2031-01-24 19:00"})
		w.Equal("a scan on the new day", w.admit(b).Verdict, booking.Admitted)
	})
}

func TestALargerRoomGoesToTheWaitlistFirstAndAnOfferMovesToo(t *testing.T) {
	each(t, func(w *world) {
		w.move(booking.Move{Screen: "Small"})
		w.Buy("X1", "X2", "X3")
		var parties []booking.Party
		for _, count := range []int{2, 3} {
			party, err := w.Sales.Join(w.Context(), trusted, w.Evening, booking.Wish{Count: count})
			w.Must(err)
			parties = append(parties, party)
		}
		w.Equal("the parties", []any{parties[0].Status, parties[1].Status}, "[offered waiting]")
		w.move(booking.Move{Screen: "Large"})
		w.Equal("the seats offered by that commit", w.listing(w.Evening).SeatsAvailable, 24-8)
		for _, party := range parties {
			b := w.Reload(&booking.Booking{ID: party.ID})
			w.Equal("the offer", []any{b.Offered, len(w.Confirm(b).Seats)}, []any{true, party.Count})
		}
	})
}

func TestACompanionWhoBookedLaterStaysBesideTheWheelchair(t *testing.T) {
	each(t, func(w *world) {
		w.Import(venue("Large", "K cr.rrr.rcw"), "")
		var bookings []*booking.Booking
		for _, seat := range []string{"A1", "A2"} {
			b, err := w.Sales.Hold(w.Context(), access.Program().For("patron"), w.Evening, &booking.Request{Seats: []string{seat}})
			w.Must(err)
			bookings = append(bookings, w.Confirm(b))
		}
		w.move(booking.Move{Screen: "Large"})
		w.has(bookings[0], "confirmed K8")
		w.has(bookings[1], "confirmed K7")
	})
}

func TestAMoveIsCheckedAsAnImportIsAndTwoShowsCanSwap(t *testing.T) {
	each(t, func(w *world) {
		others := w.Import("", header+"Pune,Regal,Large,Badlands,2031-01-23 21:10,90,\nPune,Regal,1,Metropolis,2031-01-23 22:00,90,")
		ours, theirs := w.Buy("C1", "C2"), w.Confirm(w.HoldAt(others[0], booking.Request{Email: new(testapp.Email), Seats: []string{"K1", "K2"}}))
		for phrase, m := range map[string]booking.Move{
			"until 21:15, with adverts and cleaning": {Screen: "Large"},
			"Metropolis":                             {Screen: "Large", Swap: true},
			"has no screen":                          {Screen: "9"},
			"has passed":                             {Start: "2031-01-19 19:00"},
			"not a date and time":                    {Start: "seven"},
		} {
			w.Refused(w.tryMove(m), fault.Invalid, phrase)
		}
		w.Refused(w.tryMove(booking.Move{OutOfUse: []string{"Z9"}}), fault.UnknownSeat, "Z9")
		_, err := w.Moves.Move(w.Context(), access.APIKey("local", access.Only(1)), w.Evening, booking.Move{Screen: "Small"}, true)
		w.Refused(err, fault.Forbidden, "other cinemas")

		_, err = w.Sales.CancelShow(w.Context(), trusted, others[1])
		w.Must(err)
		w.move(booking.Move{Screen: "Large", Swap: true})
		w.Equal("the screens", []string{w.listing(w.Evening).Screen, w.listing(others[0]).Screen}, "[Large 1]")
		w.has(ours, "confirmed M1 M2")
		w.has(theirs, "confirmed B1 B2")

		_, err = w.Moves.Move(w.Context(), trusted, others[1], booking.Move{Screen: "Small"}, false)
		w.Refused(err, fault.ShowCancelled, "cancelled")
		w.Clock.Set(w.listing(w.Evening).StartsAt.Add(2 * time.Hour))
		w.Refused(w.tryMove(booking.Move{Screen: "Small"}), fault.SalesClosed, "over")
	})
}

func TestARetriedMoveHasOneEffect(t *testing.T) {
	each(t, func(w *world) {
		b, keyed := w.Buy("B1"), access.Program().WithKey("first")
		retry := func(screen string) error {
			_, err := w.Moves.Move(w.Context(), keyed, w.Evening, booking.Move{Screen: screen}, false)
			return err
		}
		w.Must(retry("Large"))
		w.Must(w.tryMove(booking.Move{Screen: "Large"}))
		w.move(booking.Move{Screen: "Small"})
		w.Must(retry("Large"))
		w.Refused(retry("1"), fault.IdempotencyMismatch, "different")
		w.Equal("the screen and the moves", []any{w.listing(w.Evening).Screen, w.Reload(b).Moves.Count}, "[Small 2]")
	})
}

func TestEditingAPlanNeverSilentlyLosesOrRelabelsASoldSeat(t *testing.T) {
	each(t, func(w *world) {
		kept, lost := w.Buy("B1", "B2"), w.Buy("C3", "C4")
		w.Must(w.Sales.Block(w.Context(), trusted, w.Evening, []string{"A3"}, true))
		w.Import(venue("1", "A wc.rrrr/B rrrr.rr/C pp/D pppppp"), "")
		w.has(lost, "confirmed C3 C4")
		w.move(booking.Move{Start: "2031-01-23 19:00"})
		w.Equal("the seats before the show is moved", w.listing(w.Evening).Seats, 16)
		w.wasTold()

		w.move(booking.Move{Screen: "1"})
		w.has(kept, "confirmed B1 B2")
		w.has(lost, "confirmed D3 D4")
		w.wasTold("You now have seats D3, D4, in place of C3, C4")
		w.Equal("the blocks", w.Seats(w.Evening, booking.Blocked), "A3")
		w.Buy("D5", "D6")
	})
}

func TestEveryWayOfCancellingPutsAMovedSeatBackOnSale(t *testing.T) {
	each(t, func(w *world) {
		whole, part, overridden, unseated := w.Buy("B1"), w.Buy("B2", "B3"), w.Buy("B4"), w.Buy("A1", "A2")
		released, failed := w.Hold("C1"), w.Hold("C2")
		w.Hold("C3")
		w.move(booking.Move{Screen: "Large"})
		w.move(booking.Move{OutOfUse: []string{"K10"}})
		w.has(unseated, "cancelled K9 K10")
		w.Must(w.Sales.Block(w.Context(), trusted, w.Evening, []string{"K10"}, false))
		cancel := func(b *booking.Booking, c booking.Cancellation) {
			_, err := w.Sales.Cancel(w.Context(), trusted, b.ID, c)
			w.Must(err)
		}
		cancel(whole, booking.Cancellation{})
		cancel(overridden, booking.Cancellation{Override: new(catalog.Percent(100))})
		cancel(released, booking.Cancellation{})
		for _, seat := range w.Reload(part).Seats {
			cancel(part, booking.Cancellation{Seats: []string{seat}})
		}
		_, err := w.Sales.Confirm(w.Context(), trusted, failed.ID, booking.Report{ID: "declined", Status: booking.PaymentFailed})
		w.Must(err)
		w.Clock.Advance(time.Hour)
		for _, row := range []string{"K1 K2 K3 K4 K5 K6 K7 K8 K9 K10", "L1 L2 L3 L4 L5 L6 L7 L8", "M1 M2 M3 M4 M5 M6"} {
			w.Buy(strings.Fields(row)...)
		}
	})
}
