package salestore

import (
	"cmp"
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/bookingstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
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
	updateBookings   = sqldb.Upsert("bookings", "show_id number", bookingstore.Columns,
		"bookings.status IN ('pending', excluded.status) OR (bookings.status = 'confirmed' AND excluded.status = 'cancelled')",
		"held_event", "request")
	insertEvents = sqldb.Insert("events", "show_id number type at booking details request")
	insertLedger = sqldb.Insert("ledger", "show_id event booking payment type amount currency day at method staff cinema_id parts")
)

const (
	headColumns = "version revised clock cancelled_at next_deadline taken together"
	headGuard   = "show_heads.version < excluded.version AND show_heads.revised <= excluded.revised"
)

// saleRows gathers a batch's rows, table by table.
type saleRows struct {
	heads, freed, taken, newBookings, bookings, payments, refunds, events, ledger *sqldb.Rows
	headsOnly, parties, released, reserved, ticketSales, couponUses, testPayments *sqldb.Rows
	erased                                                                        []*booking.Booking
}

// Commit stores the journals of shows whose heads this transaction has locked, and the
// allowances that it has fetched. It returns the receivers that now have new jobs, and
// fails with [sqldb.ErrUnknownCommit] if it may have worked all the same.
func (t *Tx) Commit(ctx context.Context, shows []*rules.Show, records *rules.Records) (receivers []string, err error) {
	jobs, err := t.store.jobs.NewBatch(ctx, t.tx, t.subscribed)
	if err != nil {
		return nil, err
	}
	events := 0
	for _, show := range shows {
		events += len(show.Journal().Events)
	}
	// In a rush, most events are new holds of about two seats.
	r := saleRows{
		heads: advanceHeads.Rows(), headsOnly: advanceHeadsOnly.WithCapacity(len(shows)),
		freed: freeSeats.Rows(), taken: takeSeats.WithCapacity(2 * events),
		newBookings: insertBookings.WithCapacity(events), bookings: updateBookings.Rows(),
		payments: bookingstore.UpsertPayments.Rows(), refunds: bookingstore.UpsertRefunds.Rows(),
		events: insertEvents.Rows(), ledger: insertLedger.Rows(),
		ticketSales: bookingstore.SumTicketSales.Rows(), couponUses: allowancestore.SumCouponUses.Rows(),
		released: allowancestore.DeleteReservations.Rows(),
		reserved: allowancestore.InsertReservations.Rows(), parties: bookingstore.UpsertParties.Rows(),
		testPayments: bookingstore.InsertTestPayments.Rows(),
	}
	for _, show := range shows {
		if show.Changed() {
			r.addShow(show)
			jobs.AddJournal(show)
		}
		if show.Journal().Blocks {
			if err := t.replaceBlocks(ctx, show); err != nil {
				return nil, err
			}
		}
	}
	emptied, err := allowancestore.RevokeEarnings(ctx, t.tx, r.erased, records)
	if err != nil {
		return nil, err
	}
	return jobs.Receivers, t.tx.Commit(ctx, r.heads, r.headsOnly, r.freed, r.taken, r.newBookings, r.bookings, r.payments, r.refunds,
		r.parties, r.events, r.ledger, allowancestore.UpdateRows(records), emptied, r.released, r.reserved, r.ticketSales, r.couponUses,
		r.testPayments, jobs.DeliveryRows(), jobs.WakeUpRows())
}

func (r *saleRows) addShow(show *rules.Show) {
	// Boxed once here, and not again for each row.
	var id any = int64(show.ID)
	heads := r.heads
	if !show.DeadlineMoved() {
		heads = r.headsOnly
	}
	heads.Add(id, show.Version, show.Revised, sqldb.Micros(show.Clock), sqldb.Micros(show.CancelledAt),
		sqldb.Micros(show.NextDeadline()), int64(show.Taken()), int64(show.Together()))
	journal := show.Journal()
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
		if e.Moved != 0 {
			p := e.After.Payment(e.Payment)
			r.ledger.Add(id, e.Number, e.Booking.Number, e.Payment.Number, string(e.Type), e.Moved,
				p.Currency, sqldb.DayNumber(show.Cinema.BusinessDay(e.At)), e.At.UnixMicro(),
				cmp.Or(e.Till.Method, p.Provider), int64(e.Till.Staff), int64(show.Cinema.ID), sqldb.JSON(e.Parts))
		}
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
	bookings := r.bookings
	if before == nil {
		before, bookings = &noBooking, r.newBookings
	}
	bookingstore.AddBookingRow(bookings, show, number, after, held)
	for i := range after.Payments {
		if i >= len(before.Payments) || before.Payments[i] != after.Payments[i] {
			bookingstore.AddPaymentRow(r.payments, &after.Payments[i])
			bookingstore.AddTestPaymentRow(r.testPayments, before, &after.Payments[i])
		}
	}
	for i := range after.Refunds {
		if i >= len(before.Refunds) || before.Refunds[i] != after.Refunds[i] {
			bookingstore.AddRefundRow(r.refunds, &after.Refunds[i])
		}
	}
	for _, claim := range reservedBy(before) {
		r.released.Add(claim.Key, show, number)
	}
	for _, claim := range reservedBy(after) {
		r.reserved.Add(claim.Key, show, number, claim.Amount, rules.KeptUntil(after).UnixMicro())
	}
}

var (
	noBooking booking.Booking
	noEvent   rules.Event
)

func reservedBy(b *booking.Booking) []private.Claim {
	if b.Status != booking.Pending {
		return nil
	}
	return private.Of(b).Claims
}

func (t *Tx) replaceBlocks(ctx context.Context, show *rules.Show) error {
	if _, err := t.tx.Exec(ctx, "DELETE FROM blocks WHERE show_id = $1", int64(show.ID)); err != nil {
		return err
	}
	rows := showstore.InsertBlocks.Rows()
	for _, seat := range show.Blocked() {
		rows.Add(int64(show.ID), seat)
	}
	return t.tx.Apply(ctx, rows)
}
