package setup_test

import (
	"fmt"
	"testing"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

func TestANewOwnerGetsFromRowsAndSeatsToASoldSeat(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		o := testsite.Open(t, db, app.Config{})
		welcome := o.Browser(o.Hire(staff.Owner)).Get(o.URL + "/office").Says("Welcome. Add your cinema")
		refused := welcome.Press("Add the cinema", "name", "Rio", "city", "London", "timezone", "London", "currency", "pounds", "prices.regular", "9.50").
			Says("“Time zone” must be", "“Currency” must be a known code of three letters")
		editor := refused.Press("Add the cinema", "timezone", "Europe/London", "currency", "gbp").Says("Rio is added", "96 in all")
		editor.Press("Fill in", "rows", "0").Says("whole numbers from 1 to 200", "96 in all")
		editor.Press("Fill in", "rows", "28", "per_row", "5", "name", "Studio").Says("140 Regular £9.50").
			Press("Add the screen").Says("Screen Studio is added, with 140 seats", "Go on to the programme")

		show := o.Import("", "city,cinema,screen,movie,start,minutes\nLondon,Rio,Studio,First Night,2031-01-23 19:00,90")[0]
		sold := sell(t, o, show, "", "AB5")
		testkit.Equal(t, "the total", sold.Total, 950)
		o.Browser(o.Hire(staff.Door)).Get(o.Tickets.Link(sold.ID)).Says("First Night", "AB5")
	})
}

func TestANewPlanNeverLosesOrRelabelsASoldSeat(t *testing.T) {
	onBoth(t, func(t *testing.T, r *regal) {
		sold := sell(t, r.Site, r.Evening, "", "C8")
		editor := r.tab("/screens").Follow("Screen 1").Says("24 in all", "!Remove", "!Still on an old plan")
		editor.Press("Save the screen", "plan", "A rrr\n\nB rx").Says("Line 3: row B has 'x'")
		unpriced := editor.Press("Save the screen", "plan", "A rrr\nB ll").Says("“Recliner” is missing", "5 in all")
		saved := unpriced.Press("Save the screen", "prices.recliner", "600").Says("Still on an old plan", "Monsoon Café , Thu 23 Jan, 7:00 pm", "!2:00 pm")
		reseat := saved.Follow("Reseat")
		testkit.Equal(t, "the page to reseat on", fmt.Sprint(reseat.URL.Path, " ", reseat.Status), "/office/shows/"+r.Evening.String()+"/move 200")
		r.tab("/screens").Says("1 show on an old plan")

		testkit.Equal(t, "the sold show's seats", len(r.Show(r.Evening).Plan.Seats()), 24)
		r.manager.Get(r.Tickets.Link(sold.ID)).Says("C8")
		testkit.Equal(t, "a new seat's price", sell(t, r.Site, r.Matinee, "", "B2").Total, 60000)
		r.tab("/prices").Press("Save", "prices.2.remove", "yes").Says(`There must be a price for "premium" seats, since "Monsoon Café"`)
		r.Audit()
	})
}

func TestAnOpenEditorUndoesNobodyElsesPlanOrName(t *testing.T) {
	t.Parallel()
	r := openRegal(t, testdb.SQLite(t), "", app.Config{})
	screen := func() string {
		room := testkit.Get(r.Programme.ScreenSetups(t.Context(), r.Cinema))[0]
		return fmt.Sprint(room.Name, " ", room.Capacity)
	}
	editor := r.tab("/screens").Follow("Screen 1")
	editor.Press("Save the screen", "plan", "A rrr")
	editor.Press("Save the screen", "name", "Grand")
	testkit.Equal(t, "the screen", screen(), "Grand 3")
	testkit.Equal(t, "a show's screen", r.Show(r.Evening).Screen, "Grand")
	refused := editor.Press("Save the screen", "plan", "A rr").Says("Somebody else has changed this plan meanwhile")
	testkit.Equal(t, "the screen", screen(), "Grand 3")
	refused.Press("Save the screen")
	testkit.Equal(t, "the screen", screen(), "Grand 2")
	r.tab("/screens/new").Press("Add the screen", "name", "grand").Says(`There is already a screen called "grand"`)
	testkit.Equal(t, "the screen", screen(), "Grand 2")
}

func TestOnlyAScreenWithoutShowsIsRemoved(t *testing.T) {
	onBoth(t, func(t *testing.T, r *regal) {
		list := r.tab("/screens/new").Press("Add the screen")
		list.Follow("Screen 2").Press("Save the screen", "name", "1").Says("There is already a screen")
		r.manager.Send("POST", list.Follow("Screen 1").URL.String()+"/remove", nil).Says("This screen has shows")
		list.Follow("Screen 2").Follow("Remove").Says("96 seats").Press("Remove the screen").Says("Screen 2 is removed")
		testkit.Equal(t, "the screens", len(testkit.Get(r.Programme.ScreenSetups(t.Context(), r.Cinema))), 1)
	})
}

const drawnPlan = `{"zones": [{"position": {"x": 0, "y": 0}, "rows": [{"row_number": "1", "seats": [
	{"seat_number": "1", "position": {"x": 0, "y": 0}, "category": "PREMIUM"},
	{"seat_number": "2", "position": {"x": 25, "y": 4}, "category": "Box <b>"},
	{"seat_number": "3", "position": {"x": 50, "y": 9}, "category": "Box <b>"}]}]}]}`

func TestAnUploadedPlanIsPreviewedAndAsksForItsPrices(t *testing.T) {
	onBoth(t, func(t *testing.T, r *regal) {
		editor := r.tab("/screens/new")
		editor.Press("Preview the file").Says("Choose a file first")
		editor.Upload("Preview the file", "file", "hall.json", []byte("{\n[")).Says("This is not a pretix seating plan", "96 in all")
		// Saving with a file that has not been seen only previews it.
		preview := editor.Upload("Add the screen", "file", "hall.json", []byte(drawnPlan), "name", "Hall").
			Says("This is a preview", "1 Premium ₹350.00", "2 Box <b>", "Prices of the new classes")
		testkit.Equal(t, "the screens after the preview", len(testkit.Get(r.Programme.ScreenSetups(t.Context(), r.Cinema))), 1)
		preview.Press("Add the screen").Says("“Box <b>” is missing").Press("Add the screen", "prices.Box <b>", "500").
			Follow("Hall").Says("3 in all").Press("Save the screen", "name", "Great Hall").Says("Screen Great Hall is saved", "3 in all")

		show := r.Import("", "city,cinema,screen,movie,start,minutes\nPune,Regal,Great Hall,Gala,2031-01-23 19:00,90")[0]
		testkit.Equal(t, "the total", sell(t, r.Site, show, "", "1-1", "1-2").Total, 85000)
	})
}
