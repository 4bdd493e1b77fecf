package documentstore

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Row is a document as it is stored. One that is still in the queue has no series and no serial.
type Row struct {
	Series, Serial      int64
	Order               booking.ID
	At, Day, Letterhead int64
	Content             string
	// Head is its letterhead's JSON, and SeriesName its series' name.
	Head, SeriesName string
}

const selectRows = `SELECT series, serial, order_number, stream_id, at, day, letterhead, content,
	coalesce((SELECT details FROM letterheads WHERE id = letterhead), ''),
	coalesce((SELECT name FROM document_series WHERE id = series), '') FROM documents `

func scanRow(row sqldb.Row, r *Row) error {
	return row.Scan(&r.Series, &r.Serial, &r.Order.Number, (*int64)(&r.Order.Show), &r.At, &r.Day, &r.Letterhead, &r.Content,
		&r.Head, &r.SeriesName)
}

// Record is a decoded Row.
type Record struct {
	booking.Document
	// Sale is that of its lines: see [booking.Line].
	Sale int
	// Under is the tally that counts it, once it has a number.
	Under DayKey
}

// Decoder decodes rows, and each letterhead only once.
type Decoder map[string]Letterhead

// Decode leaves out what a correction has from its invoice.
func (known Decoder) Decode(r *Row) (Record, error) {
	l, found := known[r.Head]
	if !found {
		if err := json.Unmarshal([]byte(r.Head), &l); err != nil {
			return Record{}, fmt.Errorf("the seller of a document of order %s cannot be read: %w", r.Order, err)
		}
		known[r.Head] = l
	}
	var draft rules.Draft
	zone, err := sqldb.Zone(l.Zone)
	if err := cmp.Or(err, json.Unmarshal([]byte(r.Content), &draft)); err != nil {
		return Record{}, fmt.Errorf("a document of order %s cannot be read: %w", r.Order, err)
	}
	d := booking.Document{
		Number: Number(r.SeriesName, r.Serial), Series: r.SeriesName, Serial: r.Serial, Kind: booking.InvoiceDocument,
		Reason: draft.Reason, IssuedAt: sqldb.Time(r.At, zone), Order: r.Order, Cinema: l.Cinema, Venue: l.Name, Buyer: draft.Buyer,
		Seller: booking.Business{Name: cmp.Or(l.Seller.Name, l.Name), Address: l.Address, TaxID: l.Seller.TaxID},
		Lines:  draft.DocumentLines(zone), Taxes: []booking.TaxPart{}, Currency: l.Currency, Locale: l.Locale, Language: draft.Language,
	}
	if draft.Credit {
		d.Kind = booking.CreditNote
	}
	for _, line := range d.Lines {
		d.Total, d.Taxes = d.Total+line.Total, money.AddTaxParts(d.Taxes, line.Taxes)
	}
	return Record{d, draft.Sale, DayKey{r.Day, l.Cinema, r.Series}}, nil
}

// Number is the number of a document.
func Number(series string, serial int64) string { return series + "-" + strconv.FormatInt(serial, 10) }

func (known Decoder) list(ctx context.Context, r sqldb.Reader, condition string, args ...any) ([]Record, error) {
	return sqldb.List(ctx, r, func(row sqldb.Row, into *Record) (err error) {
		var stored Row
		err = scanRow(row, &stored)
		if err == nil {
			*into, err = known.Decode(&stored)
		}
		return err
	}, selectRows+condition, args...)
}

// ReadOrders reads the numbered documents of some orders, each order's oldest first.
func ReadOrders(ctx context.Context, r sqldb.Reader, orders []booking.ID) (map[booking.ID][]Record, error) {
	byOrder, numbers := make(map[booking.ID][]Record, len(orders)), make([]int64, len(orders))
	for i, id := range orders {
		byOrder[id], numbers[i] = []Record{}, id.Number
	}
	records, err := Decoder{}.list(ctx, r, "WHERE order_number = ANY($1)", numbers)
	slices.SortFunc(records, byTime)
	for _, record := range records {
		if own, wanted := byOrder[record.Order]; wanted {
			byOrder[record.Order] = append(own, record)
		}
	}
	return byOrder, err
}

func byTime(a, b Record) int {
	return cmp.Or(a.IssuedAt.Compare(b.IssuedAt), strings.Compare(a.Series, b.Series), cmp.Compare(a.Serial, b.Serial))
}

// complete returns the document, and gives a correction the number, time and buyer of its invoice among its order's.
func (r Record) complete(ofOrder []Record) booking.Document {
	for _, other := range ofOrder {
		if r.Reason != "" && other.Reason == "" && other.Sale == r.Sale {
			r.Corrects, r.CorrectsAt, r.Buyer = other.Number, other.IssuedAt, other.Buyer.Clone()
		}
	}
	return r.Document
}

// OfOrders reads the numbered documents of some orders, order by order and oldest first. It is never nil.
func (q Queries) OfOrders(ctx context.Context, orders ...booking.ID) ([]booking.Document, error) {
	return sqldb.InTx(ctx, q.db, sqldb.Lookup, func(tx sqldb.Tx) ([]booking.Document, error) { return readDocuments(ctx, tx, orders...) })
}

func readDocuments(ctx context.Context, r sqldb.Reader, orders ...booking.ID) ([]booking.Document, error) {
	byOrder, err := ReadOrders(ctx, r, orders)
	documents := []booking.Document{}
	for _, id := range orders {
		for _, record := range byOrder[id] {
			documents = append(documents, record.complete(byOrder[id]))
		}
		delete(byOrder, id)
	}
	return documents, err
}

// EachRow calls each for every numbered document, by series and serial.
func EachRow(ctx context.Context, r sqldb.Reader, each func(*Row)) error {
	var stored Row
	return r.Query(ctx, func(row sqldb.Row) error {
		err := scanRow(row, &stored)
		if err == nil {
			each(&stored)
		}
		return err
	}, selectRows+"ORDER BY series, serial")
}

// ReadQueue reads the documents that wait for their numbers.
func ReadQueue(ctx context.Context, r sqldb.Reader) (rows []Row, err error) {
	bundles, err := sqldb.List(ctx, r, scanBundle, selectBundles)
	for _, b := range bundles {
		for line := range strings.Lines(b.drafts) {
			d, err := parseDraft(line)
			if err != nil {
				return nil, err
			}
			rows = append(rows, Row{Order: d.order, At: b.at, Day: b.day, Content: d.content, Head: b.letterhead})
		}
	}
	return rows, err
}
