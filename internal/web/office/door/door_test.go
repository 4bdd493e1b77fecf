package door_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// open gives the tickets of the evening show, which is about to begin, and one of the matinee.
func open(t *testing.T) (o *testsite.Site, evening []booking.Ticket, matinee booking.Ticket) {
	o = testsite.Open(t, t.TempDir()+"/usher.db", app.Config{})
	late, early := o.Regal("")
	var sold [2][]booking.Ticket
	for n, b := range []booking.Booking{{Show: late, Seats: []string{"A3", "A4"}}, {Show: early, Seats: []string{"B1"}}} {
		hold, err := o.Sales.Hold(t.Context(), access.Program(), b.Show, &booking.Request{Seats: b.Seats})
		if err == nil {
			hold, err = o.Sales.Collect(t.Context(), access.Program(), hold.ID, booking.Cash, hold.Total)
		}
		if err != nil {
			t.Fatal(err)
		}
		sold[n] = o.Tickets.Tickets(hold)
	}
	o.Clock.Set(time.Date(2031, time.January, 23, 13, 20, 0, 0, time.UTC))
	return o, sold[0], sold[1][0]
}

func TestTheDoorWorksWithoutScripts(t *testing.T) {
	o, evening, _ := open(t)
	door := o.Browser(o.Hire(staff.Door)).Get(o.URL + "/office").Says("Ready")
	admitted := door.Press("Check", "code", evening[0].ShortCode).Says("Come in", "A3", "1 more ticket in this party")
	door.Press("Check", "code", evening[0].ShortCode).Says("Come in")
	again := admitted.Press("Check", "code", evening[0].Code).Says("Already in", "came in at 6:50 pm")
	again.Press("Undo the admission").Says("unused again").Press("Check", "code", evening[0].Code).Says("Come in").
		Follow("Earlier scans").Says("Already in", "Undone", "The door")
}

func TestATicketThatIsOnlyEarlyOrLateIsNotForTheWrongShow(t *testing.T) {
	o, evening, matinee := open(t)
	o.Clock.Advance(-3 * time.Hour)
	door := o.Browser(o.Hire(staff.Door)).Get(o.URL + "/office")
	door.Press("Check", "code", evening[0].Code).Says("Too early", "It admits from Thu 23 Jan, 5:00 pm", "!Wrong show")
	o.Clock.Advance(3 * time.Hour)
	door.Press("Check", "code", matinee.Code).Says("Too late", "That show has ended", "!Wrong show")
}

// showToCamera stands a drawing in for the camera, and leaves all of the decoding to the page.
const showToCamera = `(navigator.mediaDevices.getUserMedia = async () => {
	const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
	const pen = canvas.getContext("2d");
	const symbol = new Path2D(/ d="([^"]*)"/.exec(%s)[1]);
	setInterval(() => {
		pen.reset();
		pen.fillStyle = "#ddd";
		pen.fillRect(0, 0, 640, 480);
		pen.setTransform(7, 1, -1, 7, 200, 70);
		pen.fillStyle = "#222";
		pen.fill(symbol);
	}, 50);
	return canvas.captureStream();
})`

// loseFirstAnswer lets a scan reach the server, and then fails it.
const loseFirstAnswer = `(window.fetch = ((real) => async (...request) => {
	await real(...request);
	window.fetch = real;
	throw new TypeError("the connection was lost");
})(window.fetch))`

func TestAPhoneGoesOnScanningAfterRefusalsAndALostAnswer(t *testing.T) {
	o, evening, matinee := open(t)
	tab := testbrowser.Start(t).Open(t, o.Link(o.Hire(staff.Door), "/office"), testbrowser.Phone)
	tab.Type("#code", "junk\r")
	tab.Says("Not a ticket")
	tab.Type("#code", matinee.Code+"\r")
	tab.Says("This ticket is for Thu 23 Jan, 2:00 pm")
	tab.Accessible()
	tab.Until(loseFirstAnswer)
	tab.Type("#code", evening[0].Code+"\r")
	tab.Says("1 more ticket in this party")
	tab.Accessible()

	picture, err := tickets.SVG(i18n.Source, evening[1].Code)
	if err != nil {
		t.Fatal(err)
	}
	quoted, _ := json.Marshal(string(picture))
	tab.Until(fmt.Sprintf(showToCamera, quoted))
	tab.Click("#camera")
	tab.Until(`document.querySelector(".yes .place")?.textContent.startsWith("A4")`)
}
