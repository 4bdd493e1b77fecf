// Package showstore looks up a show, a cinema, a seat plan or a coupon. To change them, see catalogstore.
package showstore

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// Queries are the package's queries on one store.
type Queries struct {
	db    sqldb.DB
	plans *PlanCache
	lists *priceListCache
}

// New returns the queries of a store.
func New(st *store.Store) Queries {
	return Queries{st.Fenced(), store.Cache[PlanCache](st), store.Cache[priceListCache](st)}
}

// NoShow is the error for a show that does not exist.
func NoShow(id catalog.ID) error { return fault.New(fault.NotFound, "there is no show %s", id) }

// Show reads all that the catalog says about a show.
func (q Queries) Show(ctx context.Context, id catalog.ID) (*catalog.Show, error) {
	return q.ReadShow(ctx, q.db, id)
}

// ReadShow is Show within a transaction.
func (q Queries) ReadShow(ctx context.Context, r sqldb.Reader, id catalog.ID) (*catalog.Show, error) {
	show := &catalog.Show{ID: id, Cinema: &catalog.Cinema{}}
	var opening OpeningRow
	var start, previousStart, plan int64
	var priceLists string
	own := []any{
		&show.Screen, &show.Movie.ID, &show.Movie.Title, sqldb.FromJSON{Into: &show.Movie.MovieDetails},
		&start, &plan, sqldb.FromJSON{Into: &show.Details}, &show.LinkNumber, &previousStart,
	}
	err := sqldb.Require(ctx, r, NoShow(id), slices.Concat(cinemaFields(show.Cinema, &priceLists), opening.Fields(), own), `
		SELECT `+cinemaColumns+`, `+OpeningColumns+`,
			screens.name, movies.id, movies.title, movies.details, shows.starts_at, shows.plan_id, shows.details, shows.link_number,
			shows.previous_start
		FROM shows
		JOIN cinemas ON cinemas.id = shows.cinema_id
		JOIN cities ON cities.id = cinemas.city_id
		JOIN screens ON screens.id = shows.screen_id
		JOIN movies ON movies.id = shows.movie_id
		WHERE shows.id = $1`, int64(id))
	if err != nil {
		return nil, err
	}
	show.Cinema.Policies = show.Cinema.WithDefaults()
	show.Cinema.PriceLists, err = q.lists.decode(show.Cinema.Currency, priceLists)
	if err != nil {
		return nil, err
	}
	show.Start = sqldb.Time(start, show.Cinema.Zone)
	if previousStart != 0 {
		show.PreviousStart = sqldb.Time(previousStart, show.Cinema.Zone)
	}
	show.SalesStart, show.WaitingRoom, err = opening.Decode(show.Cinema.Zone)
	if err != nil {
		return nil, err
	}
	room, err := q.plans.Read(ctx, r, catalog.ID(plan))
	if err != nil {
		return nil, err
	}
	show.SetRoom(room)
	return show, nil
}

// ShowCancelled reports whether a show has been called off.
func (q Queries) ShowCancelled(ctx context.Context, show catalog.ID) (bool, error) {
	return ReadCancelled(ctx, q.db, show)
}

// ReadCancelled is ShowCancelled within a transaction.
func ReadCancelled(ctx context.Context, r sqldb.Reader, show catalog.ID) (bool, error) {
	return sqldb.Exists(ctx, r, "SELECT show_id FROM show_heads WHERE show_id = $1 AND cancelled_at > 0", int64(show))
}

// Standing returns the version at which the catalog last changed a show, and whether it has been called off.
func (q Queries) Standing(ctx context.Context, show catalog.ID) (revised int64, cancelled bool, err error) {
	err = sqldb.Require(ctx, q.db, NoShow(show), []any{&revised, &cancelled},
		"SELECT revised, cancelled_at FROM show_heads WHERE show_id = $1", int64(show))
	return revised, cancelled, err
}

// OpeningColumns go with OpeningRow, in a query that joins shows and movies.
const OpeningColumns = "shows.opening, movies.opening, COALESCE((SELECT switch FROM waiting_rooms WHERE show_id = shows.id), '')"

// OpeningRow is the OpeningColumns of a row.
type OpeningRow struct{ show, movie, position string }

// Fields are the destinations for Scan.
func (r *OpeningRow) Fields() []any { return []any{&r.show, &r.movie, &r.position} }

// Decode returns when the show's sales start, and whether it has a waiting room.
func (r *OpeningRow) Decode(zone *time.Location) (salesStart time.Time, waitingRoom bool, err error) {
	var show, movie catalog.Opening
	err = errors.Join(DecodeOpening(r.show, &show), DecodeOpening(r.movie, &movie))
	opening := show.Or(movie)
	return opening.SalesStart(zone), catalog.RoomSwitch(r.position).Queues(opening), err
}

// EncodeOpening stores nothing for the many shows that have no opening of their own.
func EncodeOpening(o catalog.Opening) string {
	if o == (catalog.Opening{}) {
		return ""
	}
	return sqldb.JSON(o)
}

// DecodeOpening undoes EncodeOpening.
func DecodeOpening(stored string, into *catalog.Opening) error {
	if stored == "" {
		return nil
	}
	return json.Unmarshal([]byte(stored), into)
}

// ReviseShows makes every server drop what it remembers of shows.
func ReviseShows(ctx context.Context, tx sqldb.Tx, shows ...catalog.ID) error {
	return sqldb.RunIn(ctx, tx,
		"UPDATE show_heads SET version = version + 1, revised = version + 1 WHERE show_id = ANY($1)", sqldb.SortedIDs(shows))
}

// InsertBlocks takes seats of shows off sale.
var InsertBlocks = sqldb.Insert("blocks", "show_id seat")

// ReadBlocks lists a show's seats that are off sale.
func ReadBlocks(ctx context.Context, r sqldb.Reader, show catalog.ID) ([]string, error) {
	return sqldb.Values[string](ctx, r, "SELECT seat FROM blocks WHERE show_id = $1", int64(show))
}

// OutOfUseAt lists the seats that are out of use on a show's screen.
func OutOfUseAt(ctx context.Context, r sqldb.Reader, show catalog.ID) ([]string, error) {
	return sqldb.Values[string](ctx, r,
		"SELECT seat FROM out_of_use WHERE screen_id = (SELECT screen_id FROM shows WHERE id = $1)", int64(show))
}

// ScanCoupon reads a coupon from its terms column.
func ScanCoupon(row sqldb.Row, coupon *catalog.Coupon) error {
	return sqldb.Scan(row, sqldb.FromJSON{Into: coupon})
}

// ReadCoupons returns the coupons that have these codes.
func ReadCoupons(ctx context.Context, r sqldb.Reader, codes []string) ([]catalog.Coupon, error) {
	return sqldb.List(ctx, r, ScanCoupon, "SELECT terms FROM coupons WHERE code = ANY($1)", codes)
}

// ReadRedeemable returns what buyers get for these codes. A batch's name is worth nothing, and each of its codes is a coupon for one use.
func ReadRedeemable(ctx context.Context, r sqldb.Reader, codes []string) ([]catalog.Coupon, error) {
	coupons, err := sqldb.List(ctx, r, func(row sqldb.Row, coupon *catalog.Coupon) error {
		var code string
		err := sqldb.Scan(row, &code, sqldb.FromJSON{Into: coupon})
		if code != coupon.Code {
			coupon.Code, coupon.Codes, coupon.Uses = code, 0, 1
		}
		return err
	}, `SELECT code, terms FROM coupons WHERE code = ANY($1)
		UNION ALL SELECT code, (SELECT terms FROM coupons WHERE coupons.code = batch) FROM coupon_codes WHERE code = ANY($1)`, codes)
	return slices.DeleteFunc(coupons, func(c catalog.Coupon) bool { return c.Codes > 0 }), err
}
