package salestore

import (
	"context"

	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/documentstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
)

// Commit stores the journals of streams whose heads this transaction has locked, and the
// allowances that it has fetched. It returns the receivers that now have new jobs, and
// fails with [sqldb.ErrUnknownCommit] if it may have worked all the same.
func (t *Tx) Commit(ctx context.Context, streams []*rules.Stream, records *rules.Records) (receivers []string, err error) {
	jobs, err := t.store.jobs.NewBatch(ctx, t.tx, t.subscribed)
	if err != nil {
		return nil, err
	}
	r := newSaleRows(streams)
	var documents documentstore.Queue
	for _, stream := range streams {
		if stream.Changed() {
			documents.Add(stream)
			r.addStream(stream)
			jobs.AddJournal(stream)
		}
		if stream.Journal().Blocks {
			if err := t.replaceBlocks(ctx, stream.AsShow()); err != nil {
				return nil, err
			}
		}
	}
	emptied, err := allowancestore.RevokeEarnings(ctx, t.tx, r.erased, records)
	if err != nil {
		return nil, err
	}
	membersVersion := t.store.members.Commit(records, r.memberships.Len() > 0)
	return jobs.Receivers, t.tx.Commit(ctx,
		r.heads, r.headsOnly, r.freed, r.taken, r.newBookings, r.newNamed, r.bookings, r.renamed, r.parties, r.events,
		r.payments, r.newPayments, r.refunds, r.ledger, r.memos, documents.Rows(),
		allowancestore.UpdateRows(records), emptied, r.released, r.reserved, r.ticketSales, r.couponUses,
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
