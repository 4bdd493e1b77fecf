package schedule_test

import (
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/store/showstore"
)

func TestTheImportPageAsksAboutAConflict(t *testing.T) {
	f := one(t, "")
	priced := func(price string) string { return strings.Replace(venue("Saga", ""), "120", price, 1) }
	f.upload("saga.toml", priced("130")).says("a conflict: Saga has prices.regular", "use “Keep”").press("on_conflict", "keep").press().says("nothing changed")
	f.upload("saga.toml", priced("130")).says("There is nothing to import", "Saga keeps what was set")
	f.upload("saga.toml", priced("140")).press("on_conflict", "overwrite").press().says("1 cinema changed")
	if cinema, err := showstore.New(f.Store).Cinema(t.Context(), f.cinema.ID); err != nil || cinema.Prices["regular"] != 14000 {
		t.Errorf("got %+v, %v", cinema, err)
	}
}

func TestTheManagerOfTheOnlyCinemaImportsFilmsAndCoupons(t *testing.T) {
	f := one(t, "")
	const shared = "[[movie]]\ntitle = 'Dune'\n[[coupon]]\ncode = 'TEN'\npercent = 10"
	f.upload("shared.toml", shared).press().says("1 film added, 1 coupon added")
	f.Import(venue("Rival", ""), "")
	f.upload("shared.toml", shared).says("concerns every cinema")
}
