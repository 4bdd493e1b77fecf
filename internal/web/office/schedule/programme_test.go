package schedule_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
)

const turnaround = "adverts = \"30m\"\ncleaning = \"30m\""

func (f *fixture) hold(show catalog.ID, seats ...string) (*booking.Booking, error) {
	return f.Sales.Hold(f.Context(), access.Program().For("buyer"), show, &booking.Request{Seats: seats})
}

// wantDrawn checks the left edge and the width of each rectangle of a class.
func (f *fixture) wantDrawn(page *testbrowser.Page, class string, want ...string) {
	f.Helper()
	var got []string
	for _, rect := range page.Elements("rect") {
		attribute := func(name string) string { value, _ := testbrowser.Attribute(rect, name); return value }
		if attribute("class") == class {
			got = append(got, attribute("x")+" "+attribute("width"))
		}
	}
	if !slices.Equal(got, want) {
		f.Errorf("%s is drawn at %q, want %q", class, got, want)
	}
}

func TestTheWeekIsDrawnToScaleWithItsClashes(t *testing.T) {
	each(t, turnaround, func(f *fixture) {
		// Friday's row runs for ten hours, from 17:00 until 03:00.
		ids := f.schedule("1,Early,2031-01-24 17:00,120", "1,Next,2031-01-24 20:00,60", "2,Late,2031-01-25 00:30,90", "1,Last Week,2031-01-24 00:30,60")
		_, err := f.hold(ids[0], "A1", "A2")
		f.Must(err)
		week := f.get("/programme?week=2031-01-29").Says("Fri 24 Jan to Thu 30 Jan 2031", "3 shows, with 2 of 20 seats", "17:00 25% Early", "!Last Week", "!clash")
		f.wantDrawn(week, "adverts", "0.00% 5.00%", "30.00% 5.00%", "75.00% 5.00%")
		f.wantDrawn(week, "film", "5.00% 20.00%", "35.00% 10.00%", "80.00% 15.00%")
		f.wantDrawn(week, "cleaning", "25.00% 5.00%", "45.00% 5.00%", "95.00% 5.00%")
		f.wantDrawn(week, "filled", "0.00% 6.25%", "30.00% 0.00%", "75.00% 0.00%")
		week.Says("00:30 0% Late Saturday 25 January").Follow("Screen 2").Says("1 show,", "!Early")
		week.Follow("The week before").Says("Last Week")

		f.Import(venue("Saga", "adverts = \"30m\"\ncleaning = \"1h\""), "")
		week = f.get("/programme?week=2031-01-24").Says("1 clash", "Early at 17:00 needs the screen until 20:30, but next is Next at 20:00")
		f.wantDrawn(week, "clash", "27.27% 4.55%")
	})
}

func TestAddingShowsOffersTheLastDetailsAndNeverReplacesAShow(t *testing.T) {
	each(t, turnaround, func(f *fixture) {
		form := f.get("/programme?week=2031-01-24").Follow("Add a show in Screen 2 on Friday 24")
		typed := []string{"film", "Persona", "minutes", "1h 25m", "rating", "15", "times", "6 pm, 00:30", "until", "2031-01-27", "days", "fri", "days", "sun"}
		form.Press("Preview", typed...).Says("This would add 4 shows", "New to the programme: Persona")
		f.wantStarts()
		form.Press("Add shows", typed...).Says("Persona: added 4 shows.")
		form.Get(form.URL.String()).Press("Add shows", typed...).Says("added 0 shows, beside 4 already")
		f.wantStarts("01-24 18:00+01", "01-25 00:30+01", "01-26 18:00+01", "01-27 00:30+01")

		refused := form.Press("Add shows", "film", "Shame", "minutes", "60", "times", "18:00", "until", "2031-01-26").Says("would make 2 clashes", `overlaps "Persona" at 18:00`)
		f.wantDrawn(refused, "clash", "0.00% 22.22%", "0.00% 22.22%")
		refused.Press("Add shows", "skip", "yes").Says("This would add 1 show", "is left out, since it would overlap").Press("Add shows").Says("Shame: added 1 show.")

		form.Press("Add, then another", "film", "persona", "day", "2031-02-01", "times", "12:00", "price:regular", "80,50").Says("added 1 show", "Repeat daily")
		if last := f.shows()[5]; last.Movie != "Persona" || last.Minutes != 85 || last.Rating != "15" || last.Screen != "2" || last.Prices["regular"] != 8050 {
			f.Errorf("got %+v", last)
		}
	})
}

func TestARefusedFormSaysWhatToChangeAndKeepsWhatWasTyped(t *testing.T) {
	f := one(t, "")
	form := f.get("/programme/add")
	for want, fields := range map[string][]string{
		"Give the film’s title":       {"film", " "},
		"Give the length in minutes":  {"minutes", "long"},
		`"35:00" has a time that no`:  {"times", "35:00"},
		`"late" is not a time`:        {"times", "18:00 late"},
		"Give from 1 to 48 times":     {"times", ""},
		"is not a date":               {"day", "soon"},
		"19 January 2031 is over":     {"day", "2031-01-19"},
		"within a year":               {"until", "2033-01-01"},
		"Tick at least one weekday":   {"until", "2031-01-21", "days", ""},
		"none of the chosen weekdays": {"until", "2031-01-21", "days", "sat"},
		`has no screen "9"`:           {"screen", "9"},
		"is not an amount":            {"price:premium", "dear"},
		"not before the show's start": {"on_sale", "2031-01-21T10:00"},
		"skip it":                     {"day", "2031-03-29", "times", "02:30"},
	} {
		for pair := range slices.Chunk([]string{"film", "Persona", "minutes", "85", "times", "18:00", "tags", "<kept>"}, 2) {
			if !slices.Contains(fields, pair[0]) {
				fields = append(fields, pair...)
			}
		}
		if page := form.Press("Add shows", fields...).Says(want); page.Status != 400 || !strings.Contains(page.Source, `value="&lt;kept&gt;"`) {
			t.Errorf("%q has the status %d, or lost its fields", want, page.Status)
		}
	}
	f.wantStarts()
}

func TestRepeatsKeepTheirTimeWhenTheClocksChange(t *testing.T) {
	each(t, "", func(f *fixture) {
		add := func(screen, times, from, until string) *testbrowser.Page {
			return f.get("/programme/add").Press("Add shows", "film", "Persona", "minutes", "240", "screen", screen, "times", times, "day", from, "until", until)
		}
		asked := add("1", "18:00 02:30", "2031-03-28", "2031-03-30").Says("02:30 on Sunday 30 March is left out: the clocks go forward")
		f.wantStarts()
		asked.Press("Add shows").Says("added 5 shows")
		add("1", "18:00 02:30", "2031-10-25", "2031-10-26").Says("02:30 on Sunday 26 October starts before the clocks go back").Press("Add shows")
		add("2", "23:00", "2031-10-25", "").Says("added 1 show")
		f.wantStarts("03-28 18:00+01", "03-29 02:30+01", "03-29 18:00+01", "03-30 18:00+02", "03-31 02:30+02",
			"10-25 18:00+02", "10-25 23:00+02", "10-26 02:30+02", "10-26 18:00+01", "10-27 02:30+01")

		// The night has two hours that are called two, and four hours from 23:00 end in the second.
		week := f.get("/programme?week=2031-10-25").Says("01:00 02:00 02:00 03:00")
		if !strings.Contains(week.Source, "Sat 25 Oct, 23:00. Ends at 02:00.") {
			f.Error("the late show does not end at 02:00")
		}
		f.manager.Get(f.URL + "/shows/" + f.shows()[3].ID.String()).Says("Sun 30 Mar, 18:00")
	})
}

func TestCopyingAWeekKeepsItsTimesWhenTheClocksChange(t *testing.T) {
	each(t, "", func(f *fixture) {
		ids := f.Import("", `city,cinema,screen,movie,start,minutes,id,on_sale,price_regular
Stockholm,Saga,1,Persona,2031-03-23 18:00,85,p,2031-03-23 09:00,80
Stockholm,Saga,1,Shame,2031-03-23 02:30,85,,,
Stockholm,Saga,1,Shame,2031-03-28 00:30,85,,,
Stockholm,Saga,2,Ended,2031-03-22 18:00,85,,,
Stockholm,Saga,2,Shame,2031-03-24 18:00,85,,,
Stockholm,Saga,2,Shame,2031-03-25 18:00,85,,,
Stockholm,Saga,2,Gala,2031-04-01 19:00,85,,,
Stockholm,Saga,1,Shame,2031-10-19 02:30,85,,,
Stockholm,Saga,1,Shame,2031-10-19 18:00,85,,,`)
		_, err := f.Sales.CancelShow(f.Context(), access.Program(), ids[4])
		f.Must(err)
		spring := f.get("/programme?week=2031-03-28").Follow("Copy last week").Says("would add 3 shows", "30 March is left out", `would overlap "Gala"`)
		kept := []string{"film", f.shows()[1].MovieID.String(), "film", f.shows()[2].MovieID.String()}
		spring.Press("Copy the shows", kept...).Says("copied 2 shows")
		f.get("/programme/copy?week=2031-10-24").Says("before the clocks go back").Press("Copy the shows")

		f.Clock.Set(time.Date(2031, 3, 28, 12, 0, 0, 0, time.UTC))
		f.manager = f.Browser(f.member)
		f.wantStarts("03-30 18:00+02", "04-01 19:00+02", "04-04 00:30+02", "10-19 02:30+02", "10-19 18:00+02", "10-26 02:30+02", "10-26 18:00+01")
		copied := f.shows()[0]
		if copied.SalesStartAt.Format(time.RFC3339) != "2031-03-30T09:00:00+02:00" || copied.Prices["regular"] != 8000 {
			f.Errorf("got %+v", copied)
		}
		_, err = f.Sales.CancelShow(f.Context(), access.Program(), copied.ID)
		f.Must(err)
		f.get("/programme/copy?week=2031-03-28").Says("since it was cancelled", "beside 1 already")
		f.Clock.Advance(72 * time.Hour)
		f.manager = f.Browser(f.member)
		f.get("/programme/copy?week=2031-03-28").Says("leaves out 3 shows that would be in the past")
	})
}

func TestSalesAndRefundsGoByTheCinemasClock(t *testing.T) {
	f := one(t, `refunds = [{ before = "2h", percent = 100 }]`)
	f.get("/programme/add").Press("Add shows", "film", "Persona", "minutes", "85", "day", "2031-07-01", "times", "18:00", "on_sale", "2031-07-01T10:00")
	show := f.shows()[0].ID
	f.Clock.Set(time.Date(2031, 7, 1, 7, 59, 59, 0, time.UTC))
	if _, err := f.hold(show, "A1"); !errors.Is(err, fault.NotOnSale) {
		t.Fatalf("a second early: %v", err)
	}
	f.Clock.Advance(time.Second)
	held, err := f.hold(show, "A1")
	f.Must(err)
	_, err = f.Sales.Confirm(t.Context(), access.Program(), held.ID, booking.Report{ID: "paid", Status: booking.PaymentSuccess, Amount: held.Total})
	f.Must(err)
	f.Clock.Set(time.Date(2031, 7, 1, 13, 59, 0, 0, time.UTC))
	quote := func() (booking.Quote, error) {
		return f.Sales.Quote(t.Context(), access.Program().For("buyer"), held.ID, booking.Cancellation{})
	}
	if got, err := quote(); err != nil || got.Amount != held.Total {
		t.Errorf("at 15:59 in Stockholm: %+v, %v", got, err)
	}
	f.Clock.Advance(2 * time.Minute)
	if got, err := quote(); err != nil || got.Amount != 0 {
		t.Errorf("at 16:01 in Stockholm: %+v, %v", got, err)
	}
}

func TestEditingChangesDetailsAndShowsAClashThatItWouldMake(t *testing.T) {
	each(t, "", func(f *fixture) {
		ids := f.Import("", `city,cinema,screen,movie,start,minutes,on_sale,price_regular,tags
Stockholm,Saga,1,Persona,2031-11-01 18:00,85,2031-10-26 02:30+01:00,80,subtitled
Stockholm,Saga,1,Shame,2031-11-01 20:00,85,,,`)
		form := f.showPage(ids[0], "/edit")
		form.Press("Save").Says("Nothing was changed")
		f.wantDrawn(form.Press("Save", "minutes", "180").Says(`overlaps "Shame" at 20:00`), "clash", "75.00% 12.50%")
		form.Press("Save", "film", "The Silence", "tags", "", "price:regular", "", "on_sale", "", "waiting_room", "true").Says(`movie from "Persona" to "The Silence"`)
		if got := f.shows()[0]; got.ID != ids[0] || len(got.Tags)+len(got.Prices) > 0 || !got.SalesStartAt.IsZero() || !got.WaitingRoom {
			f.Errorf("got %+v", got)
		}
		_, err := f.hold(ids[1], "A1")
		f.Must(err)
		form = f.showPage(ids[1], "/edit").Says("!Delete")
		form.Press("Save", "film", "Persona").Says("has seats sold or held")
		form.Press("Save", "rating", "15").Says(`rating from none to "15"`)
	})
}

func TestOnlyAShowThatNeverHadABookingCanBeDeleted(t *testing.T) {
	each(t, "", func(f *fixture) {
		ids := f.schedule("1,Mistake,2031-01-24 12:00,60", "1,Called Off,2031-01-24 15:00,60", "1,Wanted,2031-01-24 18:00,60")
		ctx := f.Context()
		f.Must(f.Sales.Block(ctx, access.Program(), ids[0], []string{"A1"}, true))
		_, err := f.Sales.CancelShow(ctx, access.Program(), ids[1])
		f.Must(err)
		f.get("/programme?week=2031-01-24").Says("Cancelled: Called Off")
		f.showPage(ids[0], "/edit").Follow("Delete").Press("Delete the show").Says("Deleted Mistake")
		f.showPage(ids[1], "/edit").Says("cannot be edited").Follow("Delete").Press("Delete the show").Says("1 show,", "!Cancelled:")
		if _, err := f.hold(ids[0], "A2"); !errors.Is(err, fault.NotFound) {
			f.Errorf("a hold in the deleted show: %v", err)
		}

		asked := f.showPage(ids[2], "/delete")
		_, err = f.hold(ids[2], "A1")
		f.Must(err)
		f.Clock.Advance(time.Hour)
		asked.Press("Delete the show").Says("can only be cancelled")
		f.wantStarts("01-24 18:00+01")
		f.Work()
		f.Audit()
	})
}
