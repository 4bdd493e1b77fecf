package programme_test

import (
	"errors"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestNewPoliciesReachEveryShowOfThatCinemaAlone(t *testing.T) {
	each(t, func(f *fixture) {
		ritzy, there := rio(), at("1", "01-23 18:00", "A")
		ritzy.Name, there.Cinema = "Ritzy", "Ritzy"
		ids := f.apply(catalog.Changes{
			Venues: []catalog.Venue{rio(), ritzy}, Screenings: []catalog.Screening{at("1", "01-23 18:00", "A"), at("2", "12-23 18:00", "A"), there},
		}).ShowIDs
		f.book(ids[0], 1)

		dearer := rio()
		dearer.Name, dearer.Prices["regular"], dearer.Hold, dearer.Screens = "RIO", 1000, time.Minute, nil
		testkit.Contains(f, f.apply(venue(dearer)).String(), `name from "Rio" to "RIO", prices from "premium £12.50, regular £9.50" to "premium £12.50, regular £10.00", hold from "5m" to "1m"`)
		f.wantRevisions(ids, 2, 2, 1)
		if cinema := f.App.Show(ids[0]).Cinema; cinema.Prices["regular"] != 1000 || cinema.Name != "RIO" {
			f.Errorf("stored %+v", cinema)
		}

		delete(dearer.Prices, "premium")
		f.refuse(venue(dearer), `screen "1": there is no price for its "premium" seats`)
	})
}

func TestVenueIsCheckedAndDescribedOnce(t *testing.T) {
	each(t, func(f *fixture) {
		f.refuse(catalog.Changes{Venues: []catalog.Venue{rio(), rio()}}, `venue 2: "Rio" in "London" is already described at venue 1`)
		nowhere := rio()
		nowhere.Timezone = "Europe/Dalston"
		f.refuse(venue(nowhere, at("1", "01-23 18:00", "A")), "venue 1: timezone")
	})
}

func TestNewPlanIsForComingShowsWithoutBookings(t *testing.T) {
	each(t, func(f *fixture) {
		ids := f.apply(venue(rio(), at("1", "01-10 18:00", "Past"), at("1", "01-23 18:00", "Sold"), at("1", "01-24 18:00", "Lapsed"),
			at("1", "01-25 18:00", "Free"), at("2", "01-25 18:00", "Next Door"))).ShowIDs
		f.book(ids[1], 1)
		f.book(ids[2], 0)
		f.Clock.Set(f.Clock.Now().AddDate(0, 0, 14))

		refitted := rio()
		refitted.Screens[0].Plan = "A rrrrrrrr\nB rr"
		testkit.Contains(f, f.apply(venue(refitted)).String(), "a new plan of 10 seats in place of one of 6",
			"1 show moved to the new plan", "the old plan stays for 2 shows with bookings")
		f.wantRevisions(ids, 1, 1, 1, 2, 1)
		for i, want := range [][2]int{{6, 4}, {6, 3}, {6, 4}, {10, 8}, {3, 3}} {
			listing, err := f.Search.Listing(f.Context(), ids[i])
			if f.Must(err); [2]int{listing.Seats, listing.SeatsTogether} != want || len(f.App.Show(ids[i]).Plan.Seats()) != want[0] {
				f.Errorf("%s has %d seats, %d together", listing.Movie, listing.Seats, listing.SeatsTogether)
			}
		}
		testkit.Contains(f, f.apply(venue(refitted)).String(), "Nothing changed.")

		delete(refitted.Prices, "premium")
		f.refuse(venue(refitted), `"premium" seats, since "Sold"`, `"premium" seats, since "Lapsed"`)
		f.Clock.Set(f.Clock.Now().AddDate(0, 1, 0))
		f.apply(venue(refitted))
	})
}

func TestZoneChangeKeepsLocalTimesOrIsRefused(t *testing.T) {
	each(t, func(f *fixture) {
		night := at("1", "03-30 02:30", "Night")
		ids := f.apply(venue(rio(), at("1", "01-23 23:30", "Late"), night)).ShowIDs
		moved := rio()
		moved.Timezone = "Europe/Paris"
		f.refuse(venue(moved), `"Night" (Rio, screen 1, 2031-03-30 02:30) cannot keep its time`)

		moved.Timezone = "Asia/Kolkata"
		testkit.Contains(f, f.apply(venue(moved, night)).String(), "Shows:   0 added")
		if got := f.App.Show(ids[0]).Start.Format(time.RFC3339); got != "2031-01-23T23:30:00+05:30" {
			f.Errorf("it starts at %s", got)
		}
		f.wantRevisions(ids, 2, 2)

		f.book(ids[0], 0)
		f.refuse(venue(rio()), `cannot change, since there are bookings, as for "Late"`)
	})
}

func TestCurrencyCannotChangeUnderAmountsInTheOldOne(t *testing.T) {
	each(t, func(f *fixture) {
		gala := at("1", "01-23 18:00", "Gala")
		gala.WrittenPrices = map[string]string{"regular": "30"}
		id := f.apply(venue(rio(), gala)).ShowIDs[0]
		inYen := rio()
		inYen.Currency = "JPY"
		f.refuse(venue(inYen), "prices of its own in the old currency")
		if f.apply(venue(inYen, gala)); f.App.Show(id).Prices["regular"] != 30 {
			f.Errorf("prices = %v", f.App.Show(id).Prices)
		}
		f.book(id, 1)
		f.refuse(venue(rio(), gala), "there are bookings")
	})
}

func TestCouponsAreAddedCorrectedAndWithdrawn(t *testing.T) {
	each(t, func(f *fixture) {
		changes := catalog.Changes{Coupons: []catalog.Coupon{{Code: "spring", Percent: 10}, {Code: "FIVER", Amount: 500, Currency: "GBP"}}}
		testkit.Contains(f, f.apply(changes).String(), "Coupons: 2 added")
		changes.Coupons[0].Uses = 5
		testkit.Contains(f, f.apply(changes).String(), "0 added, 1 updated, 1 unchanged", "coupon SPRING: uses")
		f.refuse(catalog.Changes{Coupons: []catalog.Coupon{{Code: "a", Percent: 1}, {Code: "A", Percent: 2}}}, `coupon 2: code "A" is there twice`)

		f.Must(f.DeleteCoupon(f.Context(), "fiver"))
		for _, code := range []string{"fiver", "\x00"} {
			if err := f.DeleteCoupon(f.Context(), code); !errors.Is(err, fault.NotFound) {
				f.Errorf("deleting %q: %v", code, err)
			}
		}
		left, err := f.Coupons(f.Context(), "")
		if f.Must(err); len(left.Items) != 1 || left.Items[0].Code != "SPRING" || left.Items[0].Uses != 5 {
			f.Errorf("left: %+v", left)
		}
	})
}
