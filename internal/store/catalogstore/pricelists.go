package catalogstore

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// PriceLists has the lists of each currency, by name.
type PriceLists map[string][]catalog.PriceList

var upsertPriceLists = sqldb.Upsert("price_lists", "currency", "lists", "")

func (p PriceLists) rows() *sqldb.Rows {
	rows := upsertPriceLists.Rows()
	for _, currency := range slices.Sorted(maps.Keys(p)) {
		rows.Add(currency, sqldb.JSON(p[currency]))
	}
	return rows
}

// PriceLists returns them all.
func (r reads) PriceLists(ctx context.Context) (PriceLists, error) {
	all := PriceLists{}
	return all, r.from.Query(ctx, func(row sqldb.Row) error {
		var currency string
		var lists []catalog.PriceList
		err := sqldb.Scan(row, &currency, sqldb.FromJSON{Into: &lists})
		all[currency] = lists
		return err
	}, "SELECT currency, lists FROM price_lists")
}

// InCurrency returns the cinemas that have a currency.
func (t CinemaTx) InCurrency(ctx context.Context, currency string) ([]*catalog.Cinema, error) {
	return sqldb.List(ctx, t.tx, showstore.ScanCinema, showstore.SelectCinemas+" WHERE cinemas.currency = $1 ORDER BY cinemas.id", currency)
}

// PricedShow is a show as far as price lists care.
type PricedShow struct {
	ID    catalog.ID
	Start time.Time
	catalog.Details
}

// Priced returns a cinema's shows that start from an instant on and are not cancelled: all, or those that name a price list.
func (t ShowTx) Priced(ctx context.Context, cinema *catalog.Cinema, from time.Time, all bool) ([]PricedShow, error) {
	pattern := `%"price_list":%`
	if all {
		pattern = "%"
	}
	return sqldb.List(ctx, t.tx, func(row sqldb.Row, show *PricedShow) error {
		var start int64
		err := sqldb.Scan(row, &show.ID, &start, sqldb.FromJSON{Into: &show.Details})
		show.Start = sqldb.Time(start, cinema.Zone)
		return err
	}, `SELECT id, starts_at, details FROM shows WHERE cinema_id = $1 AND starts_at >= $2 AND details LIKE $3
		AND (SELECT cancelled_at FROM show_heads WHERE show_id = shows.id) = 0 ORDER BY starts_at, id`,
		int64(cinema.ID), from.UnixMicro(), pattern)
}
