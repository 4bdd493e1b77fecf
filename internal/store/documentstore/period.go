package documentstore

import (
	"context"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Period is the documents of some cinemas' business days, within a transaction.
type Period struct {
	Days Days
	// Series has every one, by id.
	Series map[int64]*Series

	r           sqldb.Reader
	from, to    int64
	letterheads []int64
}

// ReadPeriod reads the tallies, and no document yet.
func ReadPeriod(ctx context.Context, r sqldb.Reader, cinemas []catalog.ID, from, to catalog.Day) (p *Period, err error) {
	p = &Period{r: r, from: sqldb.DayNumber(from), to: sqldb.DayNumber(to)}
	p.Days, err = ReadDays(ctx, r, p.from, p.to)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(p.Days, func(key DayKey, _ Tally) bool { return !slices.Contains(cinemas, key.Cinema) })
	p.Series, err = ReadSeries(ctx, r)
	if err != nil {
		return nil, err
	}
	var id int64
	var l Letterhead
	return p, sqldb.Each(ctx, r, []any{&id, sqldb.FromJSON{Into: &l}}, func() {
		if slices.Contains(cinemas, l.Cinema) {
			p.letterheads = append(p.letterheads, id)
		}
	}, "SELECT id, details FROM letterheads")
}

// ReadDays reads the tallies from one business day to another.
func ReadDays(ctx context.Context, r sqldb.Reader, from, to int64) (Days, error) {
	days := Days{}
	var key DayKey
	var t Tally
	into := []any{&key.Day, &key.Cinema, &key.Series, &t.First, &t.Last, &t.Invoices, &t.CreditNotes, &t.Total, &t.Tax}
	return days, sqldb.Each(ctx, r, into, func() { days[key] = t }, `SELECT day, cinema_id, series, first, last,
		invoices, credit_notes, total, tax FROM document_days WHERE day BETWEEN $1 AND $2`, from, to)
}

// documentsAtOnce bounds the records that are in memory beside the documents that are made of them.
const documentsAtOnce = 1000

// AppendDocuments adds those of the period in one series, from one serial to another, until the list is as long as most.
func (p *Period) AppendDocuments(ctx context.Context, list []booking.Document, series, first, last int64, most int) ([]booking.Document, error) {
	for len(list) < most && first <= last {
		some, err := p.documents(ctx, series, first, last, min(most-len(list), documentsAtOnce))
		if len(some) == 0 || err != nil {
			return list, err
		}
		list, first = append(list, some...), some[len(some)-1].Serial+1
	}
	return list, nil
}

func (p *Period) documents(ctx context.Context, series, first, last int64, limit int) ([]booking.Document, error) {
	records, err := Decoder{}.list(ctx, p.r,
		"WHERE series = $1 AND serial BETWEEN $2 AND $3 AND day BETWEEN $4 AND $5 AND letterhead = ANY($6) ORDER BY serial LIMIT $7",
		series, first, last, p.from, p.to, p.letterheads, int64(limit))
	if err != nil {
		return nil, err
	}
	var corrected []booking.ID
	for _, record := range records {
		if record.Reason != "" {
			corrected = append(corrected, record.Order)
		}
	}
	byOrder, err := ReadOrders(ctx, p.r, corrected)
	documents := make([]booking.Document, len(records))
	for i, record := range records {
		documents[i] = record.complete(byOrder[record.Order])
	}
	return documents, err
}
