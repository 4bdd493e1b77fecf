package usher

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/importer"
)

// ImportOptions say how to read files. The zero value suits most.
type ImportOptions struct {
	// DryRun checks and reports, and stores nothing.
	DryRun bool
	// Encoding is that of a CSV file without a byte-order mark, such as "windows-1252". Default: UTF-8.
	Encoding string
	// DateOrder is "dmy", "mdy" or "ymd". Without it, a date that its file leaves open to two readings is an error.
	DateOrder string
	// ChangedTimes is for a row without an id that gives a film a new time: [catalog.ReplaceTimes] moves
	// the stored show, and [catalog.AddTimes] keeps both. Without it, such a row is an error.
	ChangedTimes catalog.ChangedTimes
	// OnConflict is for a value that has changed both in a file and by an edit since the last import:
	// [catalog.KeepEdits] or [catalog.OverwriteEdits]. Without it, such a value is an error.
	OnConflict catalog.OnConflict
}

// Import loads venue files (.toml) and programmes (.csv, .xlsx) in the order given. It stores all
// or nothing, and only what has changed in them since the last import. What is wrong in them comes back as [catalog.Problems].
func (u *Usher) Import(ctx context.Context, o ImportOptions, files ...string) (catalog.Report, error) {
	names := importer.Names{
		Encoding: "ImportOptions.Encoding", DateOrder: "ImportOptions.DateOrder",
		Replace: "ImportOptions.ChangedTimes = catalog.ReplaceTimes", Add: "catalog.AddTimes",
		Keep: "ImportOptions.OnConflict = catalog.KeepEdits", Overwrite: "catalog.OverwriteEdits",
	}
	options := importer.Options{Encoding: o.Encoding, DateOrder: o.DateOrder, ChangedTimes: o.ChangedTimes, OnConflict: o.OnConflict, Names: names}
	return importer.Import(ctx, u.app.Programme, options, o.DryRun, files...)
}

// UpdateCatalog adds and corrects cinemas, screens, shows and coupons, with the same checks as Import. It is an edit, as in the
// office: all that it gives holds. To have it compared with the last import instead, set [catalog.Changes.OnConflict].
func (u *Usher) UpdateCatalog(ctx context.Context, changes catalog.Changes) (catalog.Report, error) {
	return u.app.Programme.Apply(ctx, changes, false)
}

// DeleteCoupon withdraws a coupon. Holds that have it keep their discount unless they are changed.
func (u *Usher) DeleteCoupon(ctx context.Context, code string) error {
	return u.app.Programme.DeleteCoupon(ctx, code)
}

// Cities lists the cities. The cursor is the Next of the page before, or "".
func (u *Usher) Cities(ctx context.Context, cursor string) (catalog.Page[catalog.City], error) {
	return u.app.Programme.Cities(ctx, cursor)
}

// Cinemas lists the cinemas of a city or, with "", of all.
func (u *Usher) Cinemas(ctx context.Context, city, cursor string) (catalog.Page[*catalog.Cinema], error) {
	return u.app.Programme.Cinemas(ctx, city, cursor)
}

// Movies lists the movies of the shows that a query finds.
func (u *Usher) Movies(ctx context.Context, q catalog.Query) (catalog.Page[catalog.Movie], error) {
	return u.app.Programme.Movies(ctx, q)
}

// SearchShows finds shows, in the order of their start.
func (u *Usher) SearchShows(ctx context.Context, q catalog.Query) (catalog.Page[catalog.Listing], error) {
	return u.app.Search(ctx, q)
}

// Show returns one show.
func (u *Usher) Show(ctx context.Context, id catalog.ID) (catalog.Listing, error) {
	return u.app.Listing(ctx, id)
}
