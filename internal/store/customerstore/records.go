package customerstore

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// MaxReferences is how many addresses, numbers and callers' references one customer can have.
const MaxReferences = 20

// ErrNoCustomer is for one who does not exist, has been merged or erased, or is out of the caller's reach.
var ErrNoCustomer = fault.New(fault.NotFound, "there is no such customer; they may have been merged with another, or erased")

// read gives the customers that a query on "customers c" selects, with their references.
func read(ctx context.Context, r sqldb.Reader, where *sqldb.Where, limit int) ([]*booking.Customer, error) {
	sql, args := where.SQL("SELECT c.id, c.name, c.account, c.created_at FROM customers c", "ORDER BY c.search, c.id LIMIT ?", int64(limit))
	byAccount := map[string]*booking.Customer{}
	var accounts []string
	customers, err := sqldb.List(ctx, r, func(row sqldb.Row, into **booking.Customer) error {
		c := &booking.Customer{Emails: []string{}, Phones: []string{}, Buyers: []string{}}
		err := sqldb.Scan(row, &c.ID, &c.Name, &c.Account, &c.CreatedAt)
		*into, byAccount[c.Account], accounts = c, c, append(accounts, c.Account)
		return err
	}, sql, args...)
	if len(customers) == 0 {
		return customers, err
	}
	var account, reference string
	return customers, sqldb.Each(ctx, r, []any{&account, &reference}, func() { AddReference(byAccount[account], reference) },
		"SELECT account, reference FROM customer_references WHERE account = ANY($1) ORDER BY reference <> account, reference", accounts)
}

// AddReference lists a reference among a customer's addresses, numbers or callers' references.
func AddReference(c *booking.Customer, reference string) {
	switch email, phone := names.RefEmail(reference), names.RefPhone(reference); {
	case email != "":
		c.Emails = append(c.Emails, names.UnicodeEmail(email))
	case phone != "":
		c.Phones = append(c.Phones, phone)
	default:
		c.Buyers = append(c.Buyers, reference)
	}
}

func byID(ctx context.Context, r sqldb.Reader, id catalog.ID) (*booking.Customer, error) {
	var where sqldb.Where
	where.Add("c.id = ?", int64(id))
	found, err := read(ctx, r, &where, 1)
	if err != nil || len(found) == 0 {
		return nil, cmp.Or[error](err, ErrNoCustomer)
	}
	return found[0], nil
}

// Customer reads one by their id.
func (q Queries) Customer(ctx context.Context, id catalog.ID) (*booking.Customer, error) {
	return byID(ctx, q.db, id)
}

// Known lists the customers who have any of some references.
func (q Queries) Known(ctx context.Context, references []string) ([]*booking.Customer, error) {
	var where sqldb.Where
	where.Add("c.account IN (SELECT account FROM customer_references WHERE reference = ANY(?))", references)
	return read(ctx, q.db, &where, len(references))
}

// Search lists, by name, the customers who have each of some words in their name or in a reference.
// With cinemas, it keeps to those who have ordered at one of them, or were imported there.
func (q Queries) Search(ctx context.Context, words []string, cinemas []catalog.ID, limit int) ([]*booking.Customer, error) {
	var where sqldb.Where
	for _, word := range words {
		pattern := sqldb.Containing(word)
		const like = " LIKE ?" + sqldb.LikeEscape
		// The first test of a reference spares most the second, which is the dearer.
		where.Add("(c.search"+like+" OR c.account IN (SELECT account FROM customer_references WHERE lower(reference)"+like+
			" AND lower(replace(replace(reference, 'usher:email:', ''), 'usher:phone:', ''))"+like+"))", pattern, pattern, pattern)
	}
	if len(cinemas) > 0 {
		const theirs = `(o.buyer = r.reference AND o.buyer <> '' OR o.account = r.reference AND o.account <> '')`
		ids := sqldb.SortedIDs(cinemas)
		where.Add(`(c.cinema_id = ANY(?) OR EXISTS (SELECT 1 FROM customer_references r WHERE r.account = c.account AND (
			EXISTS (SELECT 1 FROM bookings o WHERE `+theirs+` AND (SELECT cinema_id FROM shows WHERE id = o.show_id) = ANY(?))
			OR EXISTS (SELECT 1 FROM orders o WHERE `+theirs+" AND o.cinema_id + 0 = ANY(?)))))", ids, ids, ids)
	}
	return sqldb.InTx(ctx, q.db, sqldb.Search, func(tx sqldb.Tx) ([]*booking.Customer, error) { return read(ctx, tx, &where, limit) })
}

// Rename gives a customer another name.
func (q Queries) Rename(ctx context.Context, id catalog.ID, name string) error {
	return sqldb.Run(ctx, q.db, "UPDATE customers SET name = $2, search = $3 WHERE id = $1", int64(id), name, names.SearchKey(name))
}

// Merge gives one customer all of another's references, and removes the other's record.
// Their orders, points, memberships and consents name references, and so follow.
func (q Queries) Merge(ctx context.Context, into, other catalog.ID) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		_, err := sqldb.Values[int64](ctx, tx, "SELECT id FROM customers WHERE id = ANY($1) ORDER BY id FOR UPDATE",
			sqldb.SortedIDs([]catalog.ID{into, other}))
		if err != nil {
			return err
		}
		stays, err := byID(ctx, tx, into)
		if err != nil {
			return err
		}
		goes, err := byID(ctx, tx, other)
		if err != nil {
			return err
		}
		if len(stays.References())+len(goes.References()) > MaxReferences {
			return fault.New(fault.TooLarge, "a customer can have at most %d addresses, numbers and references", MaxReferences)
		}
		for _, sql := range []string{
			"UPDATE customer_references SET account = $1 WHERE account = $2",
			"UPDATE customers SET (name, search) = (SELECT name, search FROM customers WHERE account = $2) WHERE account = $1 AND name = ''",
			"DELETE FROM customers WHERE account <> $1 AND account = $2",
		} {
			if err := sqldb.RunIn(ctx, tx, sql, stays.Account, goes.Account); err != nil {
				return err
			}
		}
		return InvalidateMembers(ctx, tx)
	})
}

// Erase removes the records and the consents of some references, which must be all that their customers have.
func (q Queries) Erase(ctx context.Context, references []string) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		for _, rows := range []string{"consents WHERE reference", "customer_references WHERE account", "customers WHERE account"} {
			if err := sqldb.RunIn(ctx, tx, "DELETE FROM "+rows+" = ANY($1)", references); err != nil {
				return err
			}
		}
		return InvalidateMembers(ctx, tx)
	})
}

// EraseUnused removes the record of each of some references that is its only one, if nothing is left that it is for.
func (q Queries) EraseUnused(ctx context.Context, references []string) error {
	unused, err := sqldb.Values[string](ctx, q.db, `SELECT account FROM customers c WHERE account = ANY($1)
		AND NOT EXISTS (SELECT 1 FROM customer_references r WHERE r.account = c.account AND reference <> c.account)
		AND NOT EXISTS (SELECT 1 FROM bookings o WHERE `+ofAccount+`) AND NOT EXISTS (SELECT 1 FROM orders o WHERE `+ofAccount+`)
		AND NOT EXISTS (SELECT 1 FROM consents WHERE reference = c.account)
		AND NOT EXISTS (SELECT 1 FROM point_credits p WHERE p.account = c.account)
		AND NOT EXISTS (SELECT 1 FROM memberships WHERE buyer = c.account)`, references)
	if len(unused) == 0 {
		return err
	}
	return q.Erase(ctx, unused)
}

const ofAccount = "o.buyer = c.account AND o.buyer <> '' OR o.account = c.account AND o.account <> ''"

// Additions are what an import adds to the customers.
type Additions struct {
	// Names has, by account, the name of each new customer, and of each stored one who may lack a name.
	Names map[string]string
	// Accounts has that of each new reference.
	Accounts map[string]string
	Cinema   catalog.ID
	At       time.Time
}

var (
	upsertCustomers = &sqldb.Bulk{
		Table: "customers", Columns: strings.Fields("account id name search created_at cinema_id"), OnConflict: keepName,
	}
	insertReferences = sqldb.Insert("customer_references", "reference account")
)

// Add stores them. It fails with [sqldb.ErrConflict] if a reference is there already.
func (a Additions) Add(ctx context.Context, tx sqldb.Tx) error {
	customers, references := upsertCustomers.WithCapacity(len(a.Names)), insertReferences.WithCapacity(len(a.Accounts))
	for _, account := range slices.Sorted(maps.Keys(a.Names)) {
		name := a.Names[account]
		customers.Add(account, newID(), name, names.SearchKey(name), a.At.UnixMicro(), int64(a.Cinema))
	}
	joins := false
	for _, reference := range slices.Sorted(maps.Keys(a.Accounts)) {
		references.Add(reference, a.Accounts[reference])
		joins = joins || a.Accounts[reference] != reference
	}
	if err := tx.Apply(ctx, customers, references); err != nil || !joins {
		return err
	}
	return InvalidateMembers(ctx, tx)
}

// AddUnknown makes a customer without a name of each of some references that is nobody's. It fails as [Additions.Add] does.
func AddUnknown(ctx context.Context, tx sqldb.Tx, references []string, cinema catalog.ID, at time.Time) error {
	known, err := storedAccounts(ctx, tx, references)
	if err != nil {
		return err
	}
	a := Additions{Names: map[string]string{}, Accounts: map[string]string{}, Cinema: cinema, At: at}
	for _, reference := range references {
		if known[reference] == "" {
			a.Names[reference], a.Accounts[reference] = "", reference
		}
	}
	return a.Add(ctx, tx)
}
