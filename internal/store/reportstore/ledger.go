package reportstore

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Book adds up entries of the ledger: those of one cinema's business day, or of one order at one instant. It has no test payments.
type Book struct {
	Cinema catalog.ID  `json:"-"`
	Day    catalog.Day `json:"-"`
	// At and Order are zero for a whole day. So is Order for gift cards that no order has bought.
	At    time.Time  `json:"-"`
	Order booking.ID `json:"-"`

	Movements []Movement  `json:"movements,omitempty"`
	Memos     money.Memos `json:"memos,omitempty"`
}

// Movement is the sum of the entries of one type, tender and currency.
type Movement struct {
	Type     booking.EventType `json:"type"`
	Method   string            `json:"method"`
	Currency string            `json:"currency"`
	// Count is how many of them brought money in, less how many took it out.
	Count  int64        `json:"count"`
	Amount int64        `json:"amount"`
	Parts  []money.Part `json:"parts,omitempty"`
}

// kind is what the entries of a sum share.
func (m *Movement) kind() [3]string { return [...]string{string(m.Type), m.Method, m.Currency} }

func (m *Movement) emptied() Movement {
	return Movement{Type: m.Type, Method: m.Method, Currency: m.Currency}
}

func (m *Movement) add(other Movement) {
	m.Count += other.Count
	m.Amount += other.Amount
	m.Parts = money.SumParts(m.Parts, other.Parts...)
}

func (b *Book) add(m Movement) {
	i := slices.IndexFunc(b.Movements, func(sum Movement) bool { return sum.kind() == m.kind() })
	if i < 0 {
		i, b.Movements = len(b.Movements), append(b.Movements, m.emptied())
	}
	b.Movements[i].add(m)
}

// SaleBooks returns, in no order, a book for each instant at which the ledger has entries for an order of some cinemas.
// It drops those beyond a limit.
func (t Tx) SaleBooks(ctx context.Context, cinemas []catalog.ID, day catalog.Day, limit int) ([]*Book, error) {
	return t.addUp(ctx, cinemas, sqldb.DayNumber(day), limit)
}

// bookKey is what a Book is for.
type bookKey struct{ cinema, at, stream, order int64 }

// columns are those of the key, with where they are scanned to.
func (k *bookKey) columns(bySale bool) (string, []any) {
	if bySale {
		return "cinema_id, at, stream_id, order_number", []any{&k.cinema, &k.at, &k.stream, &k.order}
	}
	return "cinema_id", []any{&k.cinema}
}

const wholeDays = 0

// entriesOf matches a day's entries at some cinemas, or with nil at all.
func entriesOf(cinemas []catalog.ID, day int64) *sqldb.Where {
	var where sqldb.Where
	where.Add("day = ?", day)
	if cinemas != nil {
		where.In("cinema_id", sqldb.SortedIDs(cinemas))
	}
	return &where
}

// addUp reads a day's entries at some cinemas, or with nil at all. It makes the books of up to so many sales, or else of [wholeDays].
func (t Tx) addUp(ctx context.Context, cinemas []catalog.ID, day int64, sales int) (books []*Book, err error) {
	where := entriesOf(cinemas, day)
	var key bookKey
	byKey := map[bookKey]*Book{}
	book := func() *Book {
		b := byKey[key]
		if b == nil {
			b = &Book{
				Cinema: catalog.ID(key.cinema), Day: sqldb.Day(day),
				At: sqldb.Time(key.at, time.UTC), Order: booking.ID{Show: catalog.ID(key.stream), Number: key.order},
			}
			if sales == wholeDays || len(books) < sales {
				byKey[key], books = b, append(books, b)
			}
		}
		return b
	}
	columns, into := key.columns(sales != wholeDays)
	if err := t.readMovements(ctx, where.Clone(), columns, into, func(m Movement) { book().add(m) }); err != nil {
		return nil, err
	}
	err = t.readMemos(ctx, where, columns, into, func(m money.Memo) { book().Memos.Add(m, 1) })
	return books, err
}

// readMovements scans some columns of each entry into the caller's variables, and gives it the rest. Their Parts are shared.
func (t Tx) readMovements(ctx context.Context, where *sqldb.Where, columns string, into []any, each func(Movement)) error {
	const remembered = 4096
	decoded := map[string][]money.Part{} // most sales are like many others
	var m Movement
	var parts string
	into = append(slices.Clip(into), (*string)(&m.Type), &m.Method, &m.Currency, &m.Amount, &parts)
	where.Add(store.NotTest("ledger", "payment"))
	sql, args := where.SQL("SELECT "+columns+", type, method, currency, amount, parts FROM ledger", "")
	return t.tx.Query(ctx, func(row sqldb.Row) error {
		if err := row.Scan(into...); err != nil {
			return err
		}
		cached, known := decoded[parts]
		m.Parts = cached
		if !known {
			if err := json.Unmarshal([]byte(parts), &m.Parts); err != nil {
				return err
			}
			if len(decoded) == remembered {
				clear(decoded)
			}
			decoded[parts] = m.Parts
		}
		if m.Type == booking.EventCarried { // an exchange from schema 1 has a row for each half, perhaps on two days
			for _, part := range m.Parts {
				m.Amount += part.Gross
			}
		}
		m.Count = int64(cmp.Compare(m.Amount, 0))
		each(m)
		return nil
	}, sql, args...)
}

// readMemos is readMovements for memos.
func (t Tx) readMemos(ctx context.Context, where *sqldb.Where, columns string, into []any, each func(money.Memo)) error {
	var m money.Memo
	into = append(slices.Clip(into), (*string)(&m.Kind), &m.Name, &m.Currency, &m.Quantity, &m.Amount, &m.Tax)
	sql, args := where.SQL("SELECT "+columns+", kind, name, currency, quantity, amount, tax FROM ledger_memos", "")
	return sqldb.Each(ctx, t.tx, into, func() { each(m) }, sql, args...)
}
