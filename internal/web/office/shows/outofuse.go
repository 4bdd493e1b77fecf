package shows

import (
	"cmp"
	"net/url"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/cinema/moves"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/web/office"
)

var outOfUsePage = page("outofuse")

type outOfUseView struct {
	about
	Seats []string
	// Everywhere is set for all of the screen's coming shows.
	Everywhere bool
	Preview    *preview
}

func everywhere(c *office.Call) bool { return c.FormValue("at") == "screen" }

func (p pages) outOfUse(c *office.Call, preview bool) (moves.Result, error) {
	if everywhere(c) {
		return p.Moves.SetOutOfUse(c.Context(), c.Caller(), c.Cinema.ID, booking.Breakage{Screen: c.Show.Screen, OutOfUse: c.Form["seat"], Consent: consent(c)}, preview)
	}
	return p.Moves.Move(c.Context(), c.Caller(), c.Show.ID, booking.Move{OutOfUse: c.Form["seat"], Consent: consent(c)}, preview)
}

// At is the address of this page for the "show" or for its "screen".
func (v outOfUseView) At(at string) string {
	return v.Path + "/out-of-use?" + url.Values{"seat": v.Seats, "at": {at}}.Encode()
}

func (p pages) previewOutOfUse(c *office.Call) error { return p.renderOutOfUse(c, nil) }

func (p pages) renderOutOfUse(c *office.Call, refusal error) error {
	view := outOfUseView{about: aboutShow(c), Seats: c.Form["seat"], Everywhere: everywhere(c)}
	if len(view.Seats) == 0 {
		return p.refuse(c, errNonePicked)
	}
	result, err := p.outOfUse(c, true)
	if err == nil {
		view.Preview = newPreview(c, p.Channels(), result, "Take out of use", url.Values{"seat": view.Seats, "at": c.Form["at"]})
		// Shows that are added later are affected even if none is now.
		view.Preview.Idle = view.Preview.Idle && !view.Everywhere
	}
	return c.Answer(cmp.Or(err, refusal), outOfUsePage, view)
}

func (p pages) takeOutOfUse(c *office.Call) error {
	result, err := p.outOfUse(c, false)
	if err != nil || len(c.Form["seat"]) == 0 {
		return p.renderOutOfUse(c, err)
	}
	at := name(c.Show)
	if everywhere(c) {
		at = "every coming show in " + display.Screen(c.Show.Screen)
	}
	return c.Done(office.ShowPath(c.Show.ID), "Took %s out of use at %s.%s", someSeats(c.Form["seat"]), at, outcome(result))
}

func (p pages) putBack(c *office.Call) error {
	seats := c.PostForm["back"]
	if _, err := p.Moves.SetOutOfUse(c.Context(), c.Caller(), c.Cinema.ID, booking.Breakage{Screen: c.Show.Screen, BackInUse: seats}, false); err != nil {
		return p.refuse(c, err)
	}
	return c.Done(office.ShowPath(c.Show.ID), "Put %s back in use in %s.", someSeats(seats), display.Screen(c.Show.Screen))
}
