package documentstore

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// maxNumberLength is India's limit.
const maxNumberLength = 16

// A series has letters after its year wherever its plain name could repeat a number. These are the causes, and notes explains them.
const (
	taken    = "taken"
	restored = "restored"
	full     = "full"
)

var notes = map[string]string{
	taken:    "another seller, or this one under another tax number, has used the same prefix in this year",
	restored: "it began after a restore, and a series of the plain name may have begun after the backup",
	full:     "the numbers of the series before it had reached 16 characters",
}

// Series is a row of document_series.
type Series struct {
	booking.Series
	ID, Last     int64
	Digest       [sha256.Size]byte
	owner, cause string
	endsAt       int64
}

var upsertSeries = sqldb.Upsert("document_series", "id", "last digest name owner cause ends_at", "document_series.last <= excluded.last")

func (s *Series) addTo(rows *sqldb.Rows) {
	rows.Add(s.ID, s.Last, s.Digest[:], s.Name, s.owner, s.cause, s.endsAt)
}

const selectSeries = "SELECT id, last, digest, name, owner, cause, ends_at FROM document_series "

func scanSeries(row sqldb.Row, into **Series) error {
	s := &Series{}
	var digest []byte
	err := row.Scan(&s.ID, &s.Last, &digest, &s.Name, &s.owner, &s.cause, &s.endsAt)
	copy(s.Digest[:], digest)
	s.Note, *into = notes[s.cause], s
	return err
}

func (s *Series) hasRoom() bool {
	var digits [20]byte
	return len(s.Name)+len("-")+len(strconv.AppendInt(digits[:0], s.Last+1, 10)) <= maxNumberLength
}

// financialYear is one seller's year, under one prefix.
type financialYear struct {
	// name is that of its series, without any letters.
	name, owner  string
	begins, ends time.Time
}

// yearOf goes by the date on the document, and not by its business day.
func yearOf(l Letterhead, at int64) (financialYear, error) {
	zone, err := sqldb.Zone(l.Zone)
	if err != nil {
		return financialYear{}, err
	}
	year, month, _ := sqldb.Time(at, zone).Date()
	if int(month) < l.Seller.YearStart {
		year--
	}
	prefix, begins := strings.ToUpper(l.Seller.InvoicePrefix), time.Date(year, time.Month(l.Seller.YearStart), 1, 0, 0, 0, 0, zone)
	owner := fmt.Sprintf("%s %d %s", prefix, year, sellerKey(l))
	return financialYear{fmt.Sprintf("%s-%02d", prefix, year%100), owner, begins, begins.AddDate(1, 0, 0)}, nil
}

// sellerKey stays the same when a seller with a tax number, or a cinema without a seller, changes its name.
func sellerKey(l Letterhead) string {
	switch {
	case l.Seller.TaxID != "":
		return "tax number " + strings.ReplaceAll(names.Letters(l.Seller.TaxID), " ", "")
	case l.Seller.Name != "":
		return "name " + names.Key(l.Seller.Name)
	}
	return "cinema " + l.Cinema.String()
}

// seriesFor returns the series that has a year's next number.
func (n *numbering) seriesFor(ctx context.Context, year financialYear) (s *Series, err error) {
	s = n.series[year.owner]
	if s == nil {
		found, err := sqldb.List(ctx, n.tx, scanSeries, selectSeries+"WHERE owner = $1 ORDER BY id DESC LIMIT 1", year.owner)
		if err != nil {
			return nil, err
		}
		if len(found) > 0 {
			s = found[0]
		}
	}
	if s == nil || !s.hasRoom() {
		s, err = n.begin(ctx, year, s)
	}
	if err != nil {
		return nil, err
	}
	// A restore goes by this, and a seller can move its year's start while the series runs.
	s.endsAt = max(s.endsAt, year.ends.UnixMicro())
	n.series[year.owner] = s
	return s, nil
}

// begin stores a new series, in place of any that is full. No other has its name.
func (n *numbering) begin(ctx context.Context, year financialYear, before *Series) (*Series, error) {
	s, rows := &Series{owner: year.owner, endsAt: year.ends.UnixMicro()}, upsertSeries.Rows()
	var restoredAt int64
	_, err := sqldb.Get(ctx, n.tx, []any{&s.ID, &restoredAt}, `SELECT (SELECT coalesce(max(id), 0) + 1 FROM document_series),
		coalesce((SELECT CAST(value AS BIGINT) FROM settings WHERE name = $1), 0)`, store.LastRestoreSetting)
	if err != nil {
		return nil, err
	}
	var mark int64
	if restoredAt >= year.begins.UnixMicro() {
		// Three letters, which the lost history has not reached, and which another restore of the backup is unlikely to pick.
		s.cause, mark = restored, 26*27+1+restoredAt%16_001
	}
	for ; ; mark++ {
		s.Name = year.name + letters(mark)
		used, err := sqldb.Exists(ctx, n.tx, "SELECT id FROM document_series WHERE name = $1", s.Name)
		if err != nil {
			return nil, err
		}
		if !used {
			break
		}
		s.cause = cmp.Or(s.cause, taken)
	}
	if before != nil {
		s.cause = full
		before.addTo(rows)
	}
	s.addTo(rows)
	return s, n.tx.Apply(ctx, rows)
}

// letters counts as a spreadsheet's columns do, from nothing for 0.
func letters(n int64) string {
	if n == 0 {
		return ""
	}
	return letters((n-1)/26) + string(rune('A'+(n-1)%26))
}

// ReadSeries reads every series with its gaps, by id.
func ReadSeries(ctx context.Context, r sqldb.Reader) (map[int64]*Series, error) {
	all, err := sqldb.List(ctx, r, scanSeries, selectSeries)
	if err != nil {
		return nil, err
	}
	byID := map[int64]*Series{}
	for _, s := range all {
		byID[s.ID] = s
	}
	var id int64
	var gap booking.Gap
	return byID, sqldb.Each(ctx, r, []any{&id, &gap.First, &gap.Last, &gap.BackedUpAt, &gap.RestoredAt}, func() {
		if s := byID[id]; s != nil {
			s.Gaps = append(s.Gaps, gap)
		}
	}, "SELECT series, first, last, backed_up_at, restored_at FROM document_gaps ORDER BY series, first")
}
