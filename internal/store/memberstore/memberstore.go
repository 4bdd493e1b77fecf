// Package memberstore keeps the terms of memberships and passes.
package memberstore

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

const (
	selectTerms = `SELECT id, buyer, cinema_id, name, shared, pass, first_day, days, tickets, revoked, stopped, test,
		card, created_at, stream_id, order_number, language FROM memberships WHERE `
	columns = "buyer cinema_id name shared pass first_day days tickets revoked stopped test card card_key " +
		"created_at stream_id order_number language"
)

// Upsert is the statement for AddSoldRows. Only what an order can change is rewritten, so an erased buyer stays erased.
var Upsert = &sqldb.Bulk{
	Table: "memberships", Columns: sqldb.Insert("memberships", "id "+columns).Columns,
	OnConflict: "ON CONFLICT (id) DO UPDATE SET revoked = excluded.revoked, test = excluded.test",
}

func addRow(rows *sqldb.Rows, m *rules.Membership) {
	rows.Add(m.ID, m.Buyer, int64(m.Cinema), m.Name, sqldb.Flag(m.Shared), sqldb.Flag(m.Pass), sqldb.DayNumber(m.FirstDay), int64(m.Days),
		m.Tickets, sqldb.Flag(m.Revoked), sqldb.Flag(m.Stopped), sqldb.Flag(m.Test), m.Card, rules.PlainCode(m.Card),
		m.CreatedAt.UnixMicro(), int64(m.Order.Show), m.Order.Number, m.Language)
}

// AddSoldRows adds those of the terms that a change to an order has sold, or taken money back from.
func AddSoldRows(rows *sqldb.Rows, before, after *booking.Order, at time.Time) {
	had := rules.SoldMemberships(before)
	for _, m := range rules.SoldMemberships(after) {
		if !slices.Contains(had, m) {
			m.Card, m.CreatedAt = rules.NewCardCode(), at
			addRow(rows, &m)
		}
	}
}

func query(ctx context.Context, r sqldb.Reader, condition string, args ...any) ([]*rules.Membership, error) {
	return sqldb.List(ctx, r, func(row sqldb.Row, into **rules.Membership) error {
		m := new(rules.Membership)
		var firstDay, days int64
		err := sqldb.Scan(row, &m.ID, &m.Buyer, &m.Cinema, &m.Name, &m.Shared, &m.Pass, &firstDay, &days, &m.Tickets,
			&m.Revoked, &m.Stopped, &m.Test, &m.Card, &m.CreatedAt, &m.Order.Show, &m.Order.Number, &m.Language)
		m.FirstDay, m.Days, *into = sqldb.Day(firstDay), int(days), m
		return err
	}, selectTerms+condition, args...)
}

// Terms has all of a customer's, dated and in order, under each reference that was asked for.
type Terms = map[string][]*rules.Membership

func read(ctx context.Context, r sqldb.Reader, buyers []string) (Terms, error) {
	references, err := customerstore.References(ctx, r, buyers...)
	if err != nil {
		return nil, err
	}
	all, err := query(ctx, r, "buyer = ANY($1)", slices.Concat(slices.Collect(maps.Values(references))...))
	return byCustomer(all, references), err
}

// byCustomer sorts terms out, given all the references of each buyer.
func byCustomer(all []*rules.Membership, references map[string][]string) Terms {
	held := make(Terms, len(references))
	for _, m := range all {
		held[m.Buyer] = append(held[m.Buyer], m)
	}
	terms := make(Terms, len(references))
	for buyer, theirs := range references {
		terms[buyer] = nil
		for _, reference := range theirs {
			terms[buyer] = append(terms[buyer], held[reference]...)
		}
		rules.Schedule(terms[buyer])
	}
	return terms
}
