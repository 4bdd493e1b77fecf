package documentstore

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// perCommit keeps SQLite's one writer from sales for no more than a few milliseconds.
const perCommit = 1000

var (
	lockNumbering    = sqldb.Lock("settings", "name", "value")
	deleteUnnumbered = sqldb.Delete("unnumbered_documents", "turn stream_id version")
	upsertLetterhead = sqldb.Upsert("letterheads", "id", "details", "letterheads.details = excluded.details")
	insertDocuments  = sqldb.Insert("documents", "series serial order_number stream_id at day letterhead content")
	addToDays        = func() *sqldb.Bulk {
		sum := sqldb.Sum("document_days", "day cinema_id series", "invoices credit_notes total tax")
		sum.Columns, sum.OnConflict = append(sum.Columns, "first", "last"), sum.OnConflict+", last = excluded.last"
		return sum
	}()
)

// LastQueued returns the turn of the latest drafts that wait for their numbers, and 0 if none do.
func (q Queries) LastQueued(ctx context.Context) (turn int64, err error) {
	_, err = sqldb.Get(ctx, q.db, []any{&turn}, "SELECT coalesce(max(turn), 0) FROM unnumbered_documents")
	return turn, err
}

// OfOrder is OfOrders for one, unless it has drafts that wait for their numbers. Then it returns only the turn of the latest.
func (q Queries) OfOrder(ctx context.Context, order booking.ID) (documents []booking.Document, turn int64, err error) {
	err = sqldb.Transact(ctx, q.db, sqldb.Lookup, func(tx sqldb.Tx) error {
		return tx.Pipeline(ctx, func() error {
			// SQLite would plan the query anew for each call if the pattern were a bare argument.
			_, err := sqldb.Get(ctx, tx, []any{&turn}, "SELECT coalesce(max(turn), 0) FROM unnumbered_documents WHERE drafts LIKE '%' || $1",
				strconv.FormatInt(order.Number, 10)+" %")
			return err
		}, func() (err error) {
			documents, err = readDocuments(ctx, tx, order)
			return err
		})
	})
	if turn != 0 {
		documents = nil
	}
	return documents, turn, err
}

// Number numbers the oldest drafts in one transaction, unless none up to a turn is left. It reports whether some still are.
// Servers take turns at it, and a failure leaves the drafts in the queue.
func (q Queries) Number(ctx context.Context, upTo int64) (more bool, err error) {
	return sqldb.InTx(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) (bool, error) {
		if err := tx.Apply(ctx, lockNumbering.Row("documents/lock", "")); err != nil {
			return false, err
		}
		count, more, err := countNext(ctx, tx, upTo)
		if err != nil || count == 0 {
			return false, err
		}
		bundles, err := sqldb.List(ctx, tx, scanBundle, selectBundles+" LIMIT $1", count)
		if err != nil {
			return false, err
		}
		n := numbering{
			tx: tx, documents: insertDocuments.WithCapacity(len(bundles)), done: deleteUnnumbered.Rows(),
			letterheads: map[string]Letterhead{}, series: map[string]*Series{}, days: Days{},
		}
		for _, b := range bundles {
			if err := n.add(ctx, b); err != nil {
				return false, err
			}
		}
		// A slow commit may have added a row before those that were counted, and so pushed one of them out.
		return more || bundles[len(bundles)-1].turn < upTo, n.write(ctx)
	})
}

// countNext is how many bundles make one commit.
func countNext(ctx context.Context, tx sqldb.Tx, upTo int64) (count int64, more bool, err error) {
	var turn, size, sum int64
	due := false
	err = sqldb.Each(ctx, tx, []any{&turn, &size}, func() {
		due = due || turn <= upTo
		if sum < perCommit {
			count, sum = count+1, sum+size
		} else if turn <= upTo {
			more = true
		}
	}, "SELECT turn, size FROM unnumbered_documents ORDER BY turn, stream_id, version LIMIT $1", int64(perCommit+1))
	if !due {
		return 0, false, err
	}
	return count, more, err
}

// numbering is one transaction's work.
type numbering struct {
	tx              sqldb.Tx
	documents, done *sqldb.Rows
	// letterheads are by their JSON, and series by their owner.
	letterheads map[string]Letterhead
	series      map[string]*Series
	days        Days
	buffer      []byte
}

func (n *numbering) add(ctx context.Context, b bundle) error {
	letterhead, known := n.letterheads[b.letterhead]
	if !known {
		if err := json.Unmarshal([]byte(b.letterhead), &letterhead); err != nil {
			return err
		}
		n.letterheads[b.letterhead] = letterhead
	}
	year, err := yearOf(letterhead, b.at)
	if err != nil {
		return err
	}
	r := Row{At: b.at, Day: b.day, Letterhead: LetterheadID(b.letterhead)}
	var at, day, letterheadID any = r.At, r.Day, r.Letterhead // boxed once
	for line := range strings.Lines(b.drafts) {
		d, err := parseDraft(line)
		if err != nil {
			return err
		}
		s, err := n.seriesFor(ctx, year)
		if err != nil {
			return err
		}
		s.Last++
		r.Series, r.Serial, r.Order, r.Content = s.ID, s.Last, d.order, d.content
		n.buffer = r.Chain(&s.Digest, n.buffer)
		n.documents.Add(r.Series, r.Serial, r.Order.Number, int64(r.Order.Show), at, day, letterheadID, r.Content)
		n.days.Add(DayKey{r.Day, letterhead.Cinema, r.Series}, Tally{r.Serial, r.Serial, 1 - d.creditNote, d.creditNote, d.total, d.tax})
	}
	n.done.Add(b.turn, b.stream, b.version)
	return nil
}

func (n *numbering) write(ctx context.Context) error {
	letterheads, series, days := upsertLetterhead.Rows(), upsertSeries.Rows(), addToDays.Rows()
	for details := range n.letterheads {
		letterheads.Add(LetterheadID(details), details)
	}
	for _, s := range n.series {
		s.addTo(series)
	}
	for key, t := range n.days {
		days.Add(key.Day, int64(key.Cinema), key.Series, t.Invoices, t.CreditNotes, t.Total, t.Tax, t.First, t.Last)
	}
	return n.tx.Apply(ctx, n.done, letterheads, series, n.documents, days)
}

// LetterheadID is the id of a letterhead with this JSON.
func LetterheadID(details string) int64 {
	digest := sha256.Sum256([]byte(details))
	return int64(binary.BigEndian.Uint64(digest[:]) >> 17) // six bytes in SQLite
}

// Chain takes the row into its series' digest. It returns the buffer, for the next call.
func (r *Row) Chain(digest *[sha256.Size]byte, buffer []byte) []byte {
	buffer = append(buffer[:0], digest[:]...)
	for _, figure := range [...]int64{r.Serial, r.Order.Number, int64(r.Order.Show), r.At, r.Day, r.Letterhead} {
		buffer = binary.AppendVarint(buffer, figure)
	}
	buffer = append(buffer, r.Content...)
	*digest = sha256.Sum256(buffer)
	return buffer
}
