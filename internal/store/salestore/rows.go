package salestore

import (
	"cmp"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/memberstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// The guards repeat in the database what the rules have checked already, so that a bug cannot get past both.
var (
	advanceHeads = sqldb.Upsert("show_heads", "show_id", headColumns, headGuard)
	// SQLite rewrites an index whenever its column is set, and most commits leave the next deadline alone.
	advanceHeadsOnly = sqldb.Upsert("show_heads", "show_id", headColumns, headGuard, "next_deadline")
	freeSeats        = sqldb.Delete("show_seats", "show_id seat booking")
	takeSeats        = sqldb.Insert("show_seats", "show_id seat booking")
	insertBookings   = sqldb.Insert("bookings", "show_id number "+bookingstore.Columns)
	insertNamed      = sqldb.Insert("bookings", "show_id number "+bookingstore.Columns+bookingstore.IndexedColumns)
	renameBookings   = sqldb.Upsert("bookings", "show_id number", bookingstore.Columns+bookingstore.IndexedColumns, statusGuard,
		"held_event", "request")
	// Most changes leave alone whom a booking names, and with that five indexes.
	updateBookings = sqldb.Upsert("bookings", "show_id number", bookingstore.Columns, statusGuard,
		"buyer", "account", "held_event", "request")
	insertEvents = sqldb.Insert("events", "show_id number type at booking details request")
	insertLedger = sqldb.Insert("ledger", "stream_id event order_number payment type amount currency day at method staff cinema_id parts")
)

const (
	headColumns = "version revised clock cancelled_at next_deadline taken together"
	headGuard   = "show_heads.version < excluded.version AND show_heads.revised <= excluded.revised"
	statusGuard = "bookings.status IN ('pending', excluded.status) OR (bookings.status = 'confirmed' AND excluded.status = 'cancelled')"
)

// saleRows gathers a batch's rows, table by table.
type saleRows struct {
	heads, headsOnly, freed, taken, events, parties             *sqldb.Rows
	newBookings, newNamed, bookings, renamed, orders            *sqldb.Rows
	newPayments, payments, testPayments, refunds, ledger, memos *sqldb.Rows
	released, reserved, cards, memberships                      *sqldb.Rows
	ticketSales, couponUses                                     *sqldb.Rows
	erased                                                      []*booking.Booking
}

// newSaleRows makes room for a rush, in which each event is a new hold of about two seats, or else its payment.
func newSaleRows(streams []*rules.Stream) *saleRows {
	var holds, paid int
	for _, stream := range streams {
		journal := stream.Journal()
		paid += len(journal.Ledger)
		holds += max(0, len(journal.Events)-len(journal.Ledger))
	}
	return &saleRows{
		heads:        advanceHeads.Rows(),
		headsOnly:    advanceHeadsOnly.WithCapacity(len(streams)),
		freed:        freeSeats.Rows(),
		taken:        takeSeats.WithCapacity(2 * holds),
		events:       insertEvents.WithCapacity(paid),
		parties:      bookingstore.UpsertParties.Rows(),
		newBookings:  insertBookings.WithCapacity(holds),
		newNamed:     insertNamed.Rows(),
		bookings:     updateBookings.WithCapacity(paid),
		renamed:      renameBookings.Rows(),
		orders:       bookingstore.UpsertOrders.Rows(),
		newPayments:  bookingstore.InsertPayments.WithCapacity(paid),
		payments:     bookingstore.UpsertPayments.Rows(),
		testPayments: bookingstore.InsertTestPayments.Rows(),
		refunds:      bookingstore.UpsertRefunds.Rows(),
		ledger:       insertLedger.WithCapacity(paid),
		memos:        store.InsertMemos.Rows(),
		released:     allowancestore.DeleteReservations.Rows(),
		reserved:     allowancestore.InsertReservations.Rows(),
		cards:        allowancestore.UpsertCards.Rows(),
		memberships:  memberstore.Upsert.Rows(),
		ticketSales:  bookingstore.SumTicketSales.WithCapacity(min(paid, len(streams))),
		couponUses:   allowancestore.SumCouponUses.Rows(),
	}
}

func (r *saleRows) addStream(stream *rules.Stream) {
	// Boxed once here, and not again for each row.
	var id any = int64(stream.StreamID)
	r.addHead(id, stream)

	journal := stream.Journal()
	var held []*rules.Event
	for i := range journal.Events {
		e := &journal.Events[i]
		if bookingstore.InBookingRow(e) {
			held = append(held, e)
			continue
		}
		r.events.Add(id, e.Number, string(e.Type), e.At.UnixMicro(), e.Subject(),
			sqldb.JSON(&e.EventDetails), bookingstore.EncodeRequest(&e.Request))
		if e.Type == booking.EventErased {
			r.erased = append(r.erased, e.After)
		}
	}
	cinema := stream.Venue()
	for i := range journal.Ledger {
		e := &journal.Ledger[i]
		r.ledger.Add(id, e.Event, e.Payment.Booking.Number, e.Payment.Number, string(e.Type), e.Amount, e.Currency,
			sqldb.DayNumber(cinema.BusinessDay(e.At)), e.At.UnixMicro(), e.Till.Method, int64(e.Till.Staff),
			int64(cinema.ID), sqldb.JSON(e.Parts))
	}
	for i, m := range journal.Memos {
		key := store.MemoKey{Day: cinema.BusinessDay(m.At), At: m.At, Order: m.Order, Event: stream.Version, Line: int64(i)}
		store.AddMemoRow(r.memos, key, m.Memo)
	}
	for _, change := range journal.NetOrders() {
		r.addOrder(id, cmp.Or(change.Before, &noOrder), change.After, stream.Now())
	}
	changes := journal.Net()
	bookingstore.AddTicketSalesRows(r.ticketSales, id, changes)
	allowancestore.AddCouponUseRows(r.couponUses, id, changes)
	// New bookings come in the order of their events.
	for _, change := range changes {
		first := &noEvent
		if len(held) > 0 && held[0].Booking == change.After.ID {
			first, held = held[0], held[1:]
		}
		r.addChange(id, change, first)
	}
	bookingstore.AddPartyRows(r.parties, journal.Parties)
}

func (r *saleRows) addHead(id any, stream *rules.Stream) {
	heads := r.headsOnly
	var deadline, taken, together int64
	if show := stream.AsShow(); show != nil {
		deadline, taken, together = sqldb.Micros(show.NextDeadline()), int64(show.Taken()), int64(show.Together())
		if show.DeadlineMoved() {
			heads = r.heads
		}
	}
	heads.Add(id, stream.Version, stream.Revised, sqldb.Micros(stream.Clock), sqldb.Micros(stream.CancelledAt), deadline, taken, together)
}

func (r *saleRows) addOrder(stream any, before, after *booking.Order, now time.Time) {
	if !after.Lone() {
		bookingstore.AddOrderRow(r.orders, after)
		allowancestore.AddCardRows(r.cards, before, after, now)
		memberstore.AddSoldRows(r.memberships, before, after, now)
	}
	for i := range after.Payments {
		p := &after.Payments[i]
		switch {
		case i >= len(before.Payments) && after.Lone(): // a larger order may have taken over its first hold's payments
			bookingstore.AddPaymentRow(r.newPayments, after, p)
		case i >= len(before.Payments) || before.Payments[i] != *p || money.Invoiced(before, p) != money.Invoiced(after, p):
			bookingstore.AddPaymentRow(r.payments, after, p)
		default:
			continue
		}
		bookingstore.AddTestPaymentRow(r.testPayments, before, p)
	}
	bookingstore.AddTestOrderRow(r.testPayments, before, after)
	for i := range after.Refunds {
		if i >= len(before.Refunds) || before.Refunds[i] != after.Refunds[i] {
			bookingstore.AddRefundRow(r.refunds, &after.Refunds[i])
		}
	}
	_, had := rules.CardClaims(before)
	for _, claim := range had {
		r.released.Add(claim.Key, stream, after.ID.Number)
	}
	_, has := rules.CardClaims(after)
	for _, claim := range has {
		r.reserved.Add(claim.Key, stream, after.ID.Number, claim.Amount, rules.OrderKeptUntil(after).UnixMicro())
	}
}

func (r *saleRows) addChange(show any, change rules.Change, held *rules.Event) {
	before, after := change.Before, change.After
	var number any = after.ID.Number
	had, has := rules.SeatsOf(before), rules.SeatsOf(after)
	for _, seat := range had {
		if !slices.Contains(has, seat) {
			r.freed.Add(show, seat, number)
		}
	}
	for _, seat := range has {
		if !slices.Contains(had, seat) {
			r.taken.Add(show, seat, number)
		}
	}
	bookings, indexed := r.renamed, bookingstore.IndexedOf(after)
	switch {
	case before != nil:
		if before.Buyer == after.Buyer && before.SharedWith() == after.SharedWith() && bookingstore.IndexedOf(before) == indexed {
			bookings = r.bookings
		}
	case indexed == (bookingstore.Indexed{}): // a plain hold has fewer columns to write
		before, bookings = &noBooking, r.newBookings
	default:
		before, bookings = &noBooking, r.newNamed
	}
	bookingstore.AddBookingRow(bookings, show, number, after, held, indexed)
	for _, claim := range reservedBy(before) {
		r.released.Add(claim.Key, show, number)
	}
	for _, claim := range reservedBy(after) {
		r.reserved.Add(claim.Key, show, number, claim.Amount, rules.KeptUntil(after).UnixMicro())
	}
}

var (
	noBooking booking.Booking
	noOrder   booking.Order
	noEvent   rules.Event
)

// reservedBy leaves out the claims on passes, which are found through the booking's own row.
func reservedBy(b *booking.Booking) (claims []private.Claim) {
	for _, claim := range private.Of(b).Claims {
		if b.Status == booking.Pending && !rules.IsPassKey(claim.Key) {
			claims = append(claims, claim)
		}
	}
	return claims
}
