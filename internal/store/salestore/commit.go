package salestore

import (
	"context"

	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/documentstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Changes are the journals of some streams, with their rows.
type Changes struct {
	streams   []*rules.Stream
	rows      *saleRows
	documents documentstore.Queue
}

// Encode does the part of a commit that needs no database, and so no lock.
func Encode(streams []*rules.Stream) *Changes {
	c := &Changes{streams: streams, rows: newSaleRows(streams)}
	for _, stream := range streams {
		if stream.Changed() {
			c.documents.Add(stream)
			c.rows.addStream(stream)
		}
	}
	return c
}

// Commit stores the changes of streams whose heads this transaction has locked, and the
// allowances that it has fetched. It returns the receivers that now have new jobs, and
// fails with [sqldb.ErrUnknownCommit] if it may have worked all the same.
func (t *Tx) Commit(ctx context.Context, c *Changes, records *rules.Records) (receivers []string, err error) {
	jobs, err := t.store.jobs.NewBatch(ctx, t.tx, t.subscribed)
	if err != nil {
		return nil, err
	}
	var blocking []*rules.Show
	for _, stream := range c.streams {
		if stream.Changed() {
			jobs.AddJournal(stream)
		}
		if stream.Journal().Blocks {
			blocking = append(blocking, stream.AsShow())
		}
	}
	if err := sqldb.ForEach(ctx, t.tx, blocking, func(show *rules.Show) error { return t.replaceBlocks(ctx, show) }); err != nil {
		return nil, err
	}
	r := c.rows
	emptied, err := allowancestore.RevokeEarnings(ctx, t.tx, r.erased, records)
	if err != nil {
		return nil, err
	}
	allowances := allowancestore.UpdateRows(records) // before the cache has the passes, and may lend them
	membersVersion := t.store.members.Commit(records, r.memberships.Len() > 0)
	return jobs.Receivers, t.tx.Commit(ctx,
		r.heads, r.headsOnly, r.freed, r.taken, r.newBookings, r.newNamed, r.bookings, r.renamed, r.parties, r.events,
		r.payments, r.newPayments, r.refunds, r.ledger, r.memos, c.documents.Rows(),
		allowances, emptied, r.released, r.reserved, r.ticketSales, r.couponUses,
		r.testPayments, r.orders, r.cards, membersVersion, r.memberships, jobs.DeliveryRows(), jobs.WakeUpRows())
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
