package memberstore

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Standing is what is stored already about those who are to be granted terms.
type Standing struct {
	// Terms and Accounts are by reference, and Cards has the account of each plain code that is somebody's.
	Terms           map[string][]*rules.Membership
	Accounts, Cards map[string]string
}

// Write runs work in a transaction, which it may end with [sqldb.ErrRollback].
func (q Queries) Write(ctx context.Context, work func(sqldb.Tx) error) error {
	return sqldb.WriteMany(ctx, q.db, work)
}

// BeginGrant locks out a cinema's other grants, so that a list which is sent twice at once is stored once.
func BeginGrant(ctx context.Context, tx sqldb.Tx, cinema catalog.ID, terms []*rules.Membership) (s Standing, err error) {
	if _, err := sqldb.Exists(ctx, tx, "SELECT id FROM cinemas WHERE id = $1 FOR UPDATE", int64(cinema)); err != nil {
		return s, err
	}
	var buyers, cards []string
	for _, m := range terms {
		buyers, cards = append(buyers, m.Buyer), append(cards, rules.PlainCode(m.Card))
	}
	buyers = slices.Compact(slices.Sorted(slices.Values(buyers)))
	s.Terms, err = read(ctx, tx, buyers)
	if err != nil {
		return s, err
	}
	s.Accounts, err = customerstore.Accounts(ctx, tx, buyers...)
	if err != nil {
		return s, err
	}
	s.Cards, err = cardHolders(ctx, tx, cards)
	return s, err
}

// Add stores terms that one cinema grants at one time, and the jobs that go with them. It makes their holders customers.
func Add(ctx context.Context, tx sqldb.Tx, terms []*rules.Membership, jobs []rules.Job) error {
	if len(terms) == 0 {
		return nil
	}
	rows := Upsert.WithCapacity(len(terms))
	var buyers []string
	for _, m := range terms {
		addRow(rows, m)
		buyers = append(buyers, m.Buyer)
	}
	if err := customerstore.AddUnknown(ctx, tx, buyers, terms[0].Cinema, terms[0].CreatedAt); err != nil {
		return err
	}
	if err := customerstore.InvalidateMembers(ctx, tx); err != nil {
		return err
	}
	return tx.Apply(ctx, rows, jobstore.WakeRows(jobs))
}
