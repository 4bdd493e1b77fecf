package programme_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestNoChangeLeavesAShowThatIsNeverOnSale(t *testing.T) {
	each(t, func(f *fixture) {
		const never = "would never be on sale"
		v := rio()
		v.SalesClose = time.Hour
		ids := f.apply(venue(v, withID("a", at("1", "01-23 18:00", "Dune")), opening("2031-01-02 09:00", nil, at("1", "01-08 18:00", "Dune")),
			at("2", "01-08 18:00", "Heat"), at("2", "01-09 18:00", "Dune"))).ShowIDs
		f.cancel(ids[3])
		f.refuse(release("Dune", "2031-01-24 10:00", nil), `"Dune" (Rio, screen 1, 2031-01-23 18:00) `+never)
		f.refuse(release("Dune", "2031-01-23 17:30", nil), never)
		testkit.Contains(f, fmt.Sprint(f.editMovie("Dune", func(r *catalog.Release) { r.OnSale = "2032-01-10 10:00" })), never)
		testkit.Contains(f, f.apply(release("Dune", "2031-01-23 12:00", nil)).String(), "takes 1 show off sale until 2031-01-23 12:00")

		f.refuse(shows(at("1", "01-22 18:00", "Dune")), never)
		f.refuse(shows(withID("a", at("1", "01-22 18:00", "Dune"))), never)
		f.refuse(shows(at("2", "01-08 18:00", "Dune")), never)
		f.refuse(shows(opening("2031-02-01 17:30", nil, at("1", "02-01 18:00", "Heat"))), never)
		v.SalesClose = 7 * time.Hour
		f.refuse(venue(v), never)
		_, err := f.EditShow(f.Context(), ids[1], func(s *catalog.Screening) error { s.OnSale = ""; return nil })
		testkit.Contains(f, fmt.Sprint(err), never)
		err = f.InCinemaTx(f.Context(), sqldb.Snapshot, f.onlyCinema(), func(tx *programme.CinemaTx) error {
			_, err := tx.Relocate(f.Context(), ids[0], booking.Move{Start: "2031-01-22 18:00"})
			return err
		})
		testkit.Contains(f, fmt.Sprint(err), never)

		together := release("Dune", "2031-01-24 10:00", nil)
		together.Screenings = []catalog.Screening{withID("a", at("1", "01-25 18:00", "Dune"))}
		f.apply(together)

		// Shows that are stored so already stand in the way of no other change.
		f.Exec(`UPDATE movies SET opening = '{"on_sale":"2032-01-01 10:00"}'`)
		f.inOffice(func(v *catalog.Venue) { v.Tax = 5 })
		f.Must(f.editMovie("Heat", func(r *catalog.Release) { r.WaitingRoom = new(true) }))
	})
}

func TestStoredTiersThatPayLessForMoreNoticeStopNoOtherChange(t *testing.T) {
	each(t, func(f *fixture) {
		v := rio()
		v.Refunds = []catalog.RefundTier{{Before: time.Hour, Percent: 50}, {Before: 2 * time.Hour, Percent: 99}}
		f.apply(venue(v))
		f.Exec(`UPDATE cinemas SET policies = replace(policies, '"percent":99', '"percent":10')`)
		f.inOffice(func(v *catalog.Venue) { v.Tax = 5 })
		f.editScreen("2", catalog.Screen{Name: "Studio"})
		_, err := f.EditCinema(f.Context(), f.onlyCinema().ID, func(v *catalog.Venue) error {
			v.Refunds = []catalog.RefundTier{v.Refunds[0], {Before: 3 * time.Hour, Percent: 20}}
			return nil
		})
		testkit.Contains(f, fmt.Sprint(err), "less for more notice")
	})
}
