package audit

import (
	"context"
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/store/documentstore"
	"github.com/usher-cinema/usher/internal/text/paper"
)

// recount is a series as its documents give it.
type recount struct {
	last   int64
	digest [sha256.Size]byte
}

// checkNumbers checks that each series lacks only the numbers which a restore has skipped, and that no document has changed.
func (a *auditor) checkNumbers(ctx context.Context) error {
	if err := a.compareDocuments(ctx); err != nil {
		return err
	}
	counted := map[int64]recount{}
	var buffer []byte
	err := a.books.Documents(ctx, func(row *documentstore.Row) {
		a.Documents++
		so := counted[row.Series]
		a.checkNumber(row, so.last)
		so.last, buffer = row.Serial, row.Chain(&so.digest, buffer)
		counted[row.Series] = so
	})
	if err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(a.papers.Series)) {
		a.checkSeries(a.papers.Series[id], counted[id])
	}
	if !maps.Equal(a.papers.counted, a.papers.Days) {
		a.breach("the daily totals of the documents are not what the documents add up to")
	}
	if a.papers.owned < a.Documents {
		a.breach("%d documents belong to no order", a.Documents-a.papers.owned)
	}
	return nil
}

func (a *auditor) checkNumber(row *documentstore.Row, previous int64) {
	series, number := a.papers.Series[row.Series], documentstore.Number(row.SeriesName, row.Serial)
	if series == nil {
		a.breach("document %d of order %s has no series", row.Serial, row.Order)
		return
	}
	switch next := after(previous, series.Gaps); {
	case row.Serial > next:
		a.breach("the series %s lacks the numbers from %d to %d", series.Name, next, row.Serial-1)
	case row.Serial < next:
		a.breach("document %s has a number that a restore had skipped", number)
	}
	if documentstore.LetterheadID(row.Head) != row.Letterhead {
		a.breach("the seller of document %s has been changed", number)
	}
}

func (a *auditor) checkSeries(series *documentstore.Series, counted recount) {
	switch last := after(counted.last, series.Gaps) - 1; {
	case last != series.Last:
		a.breach("the series %s has counted to %d, but its documents and gaps end at %d", series.Name, series.Last, last)
	case counted.digest != series.Digest:
		a.breach("a document in the series %s has been changed", series.Name)
	}
	for _, note := range paper.SeriesNotes(series.Series) {
		a.Notes = append(a.Notes, note.String())
	}
}

// after is the serial that follows one. The gaps are in order.
func after(serial int64, gaps []booking.Gap) int64 {
	for _, gap := range gaps {
		if gap.First <= serial+1 && serial < gap.Last {
			serial = gap.Last
		}
	}
	return serial + 1
}

func tallyOf(d *booking.Document) documentstore.Tally {
	t := documentstore.Tally{First: d.Serial, Last: d.Serial, Invoices: 1, Total: d.Sign() * d.Total, Tax: d.Sign() * d.Tax()}
	if d.Kind == booking.CreditNote {
		t.Invoices, t.CreditNotes = 0, 1
	}
	return t
}
