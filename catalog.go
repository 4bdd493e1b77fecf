package usher

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/core/access"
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
	options := importer.Options{
		Encoding: o.Encoding, DateOrder: o.DateOrder, ChangedTimes: o.ChangedTimes, OnConflict: o.OnConflict, Names: names,
	}
	return importer.Import(ctx, u.app.Programme, options, o.DryRun, files...)
}

// UpdateCatalog adds and corrects cinemas, screens, shows and coupons, with the same checks as Import. It is an edit, as in the
// office: all that it gives holds. To have it compared with the last import instead, set [catalog.Changes.OnConflict].
func (u *Usher) UpdateCatalog(ctx context.Context, changes catalog.Changes) (catalog.Report, error) {
	return u.app.Programme.Apply(ctx, changes, false)
}

// DeleteCoupon withdraws a coupon. A hold that has it must drop it before it can be paid for.
func (u *Usher) DeleteCoupon(ctx context.Context, code string) error {
	return u.app.Programme.DeleteCoupon(ctx, code)
}

// CouponCodes lists the single-use codes of a batch, which is a coupon with [catalog.Coupon.Codes].
func (u *Usher) CouponCodes(ctx context.Context, batch string) ([]catalog.BatchCode, error) {
	return u.app.Programme.BatchCodes(ctx, batch)
}

// Cities lists the cities. The cursor is the Next of the page before, or "".
func (u *Usher) Cities(ctx context.Context, cursor string) (catalog.Page[catalog.City], error) {
	return u.app.Search.Cities(ctx, cursor)
}

// Cinemas lists the cinemas of a city or, with "", of all.
func (u *Usher) Cinemas(ctx context.Context, city, cursor string) (catalog.Page[*catalog.Cinema], error) {
	return u.app.Search.Cinemas(ctx, city, cursor)
}

// Movies lists the movies of the shows that a query finds.
func (u *Usher) Movies(ctx context.Context, q catalog.Query) (catalog.Page[catalog.Movie], error) {
	return u.app.Search.Movies(ctx, q)
}

// SearchShows finds shows, in the order of their start. Hidden ones need [catalog.Query.Hidden].
func (u *Usher) SearchShows(ctx context.Context, q catalog.Query) (catalog.Page[catalog.Listing], error) {
	return u.app.SearchShows(ctx, q)
}

// Show returns one show, even a hidden one.
func (u *Usher) Show(ctx context.Context, id catalog.ID) (catalog.Listing, error) {
	return u.app.Listing(ctx, id)
}

// ReplaceShowLink gives a show that is reached by link another, and returns it. The old one stops working.
func (u *Usher) ReplaceShowLink(ctx context.Context, id catalog.ID) (string, error) {
	if err := u.app.Programme.ReplaceLink(ctx, id); err != nil {
		return "", err
	}
	show, err := u.app.Listing(ctx, id)
	return show.Link, err
}

// FindMovies lists by title the movies that have a text in it, whether or not they have shows.
// The cursor is the Next of the page before, or "".
func (u *Usher) FindMovies(ctx context.Context, text, cursor string) (catalog.Page[catalog.Movie], error) {
	found, err := u.app.Search.FindMovies(ctx, text, cursor)
	page := catalog.Page[catalog.Movie]{Next: found.Next}
	for _, record := range found.Items {
		page.Items = append(page.Items, record.Movie)
	}
	return page, err
}

// MergeMovie makes two movies one. The second stays, and gets the first's shows, tickets and coupons,
// and its poster and opening where it has none. Imports take the first's title for the second's.
func (u *Usher) MergeMovie(ctx context.Context, movie, into catalog.ID) error {
	_, err := u.app.Programme.MergeMovie(ctx, movie, into)
	return err
}

// DeleteMovie removes a movie that has no shows, past or coming.
func (u *Usher) DeleteMovie(ctx context.Context, movie catalog.ID) error {
	return u.app.Programme.DeleteMovie(ctx, movie)
}

// PreviewMove says what MoveShow would do, and changes nothing.
func (u *Usher) PreviewMove(ctx context.Context, show catalog.ID, m booking.Move) (booking.Reseating, error) {
	result, err := u.app.Moves.Move(ctx, access.Program(), show, m, true)
	return result.Reseating, err
}

// MoveShow takes a show to another screen or time, or off some of its seats, and reseats and tells its buyers.
// If some would come off worse, the move needs the preview's digest as its [booking.Consent].
func (u *Usher) MoveShow(ctx context.Context, show catalog.ID, m booking.Move) (booking.Reseating, error) {
	result, err := u.app.Moves.Move(ctx, access.Program(), show, m, false)
	return result.Reseating, err
}

// PreviewBreakage says what SetOutOfUse would do, and changes nothing.
func (u *Usher) PreviewBreakage(ctx context.Context, cinema catalog.ID, b booking.Breakage) (booking.Reseating, error) {
	result, err := u.app.Moves.SetOutOfUse(ctx, access.Program(), cinema, b, true)
	return result.Reseating, err
}

// SetOutOfUse takes seats of a screen out of use, or puts them back, at all of its coming shows. It reseats as MoveShow does.
func (u *Usher) SetOutOfUse(ctx context.Context, cinema catalog.ID, b booking.Breakage) (booking.Reseating, error) {
	result, err := u.app.Moves.SetOutOfUse(ctx, access.Program(), cinema, b, false)
	return result.Reseating, err
}

// SetName stores the shop's name for every server on the database. With "" the shop uses its default.
func (u *Usher) SetName(ctx context.Context, name string) error {
	return u.app.Brand.Change(ctx, brand.Change{Name: &name})
}

// SetColour stores the shop's colour, as "#rrggbb". With "" the shop uses its default.
func (u *Usher) SetColour(ctx context.Context, colour string) error {
	return u.app.Brand.Change(ctx, brand.Change{Colour: &colour})
}

// SetLanguages narrows the languages that buyers may choose to these tags, such as "de" and "en". With none they may choose any.
func (u *Usher) SetLanguages(ctx context.Context, tags ...string) error {
	return u.app.Brand.Change(ctx, brand.Change{Languages: new(catalog.NamesOf(tags...))})
}

// SetLogo stores the shop's logo, or with nil removes it.
// An image is a PNG, JPEG, WebP or GIF file of at most 2 MiB and 4096 pixels a side.
func (u *Usher) SetLogo(ctx context.Context, image []byte) error {
	if image == nil {
		return u.app.Brand.RemoveLogo(ctx)
	}
	return u.app.Brand.SetLogo(ctx, image)
}

// SetPoster stores a movie's poster, or with nil removes it. It takes the same images as SetLogo.
func (u *Usher) SetPoster(ctx context.Context, movie catalog.ID, image []byte) error {
	if image == nil {
		return u.app.Brand.RemovePicture(ctx, brand.Poster, movie)
	}
	return u.app.Brand.SetPicture(ctx, brand.Poster, movie, image)
}

// SetStill does the same for the scene at the top of a movie's page.
func (u *Usher) SetStill(ctx context.Context, movie catalog.ID, image []byte) error {
	if image == nil {
		return u.app.Brand.RemovePicture(ctx, brand.Still, movie)
	}
	return u.app.Brand.SetPicture(ctx, brand.Still, movie, image)
}

// Translations lists the cinemas' own words in a language, such as "de". [Usher.UpdateCatalog] changes them.
func (u *Usher) Translations(ctx context.Context, language string) ([]catalog.Translation, error) {
	return u.app.Glossary.Translations(ctx, language)
}

// Seasons lists the seasons and festivals by name. [Usher.UpdateCatalog] adds and changes them.
func (u *Usher) Seasons(ctx context.Context) ([]catalog.Season, error) {
	return u.app.Programme.Seasons(ctx)
}

// DeleteSeason removes a season's page. Its shows stay.
func (u *Usher) DeleteSeason(ctx context.Context, name string) error {
	return u.app.Programme.DeleteSeason(ctx, name)
}
