package shows

import (
	"cmp"
	"net/url"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/moves"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/walltime"
	"github.com/usher-cinema/usher/internal/web/office"
)

var movePage = newPage("move")

type moveView struct {
	showHeader
	Screens []moves.ScreenUse
	Move    booking.Move
	// Start is what the field shows.
	Start   string
	Preview *preview
}

func consent(c *office.Call) booking.Consent {
	return booking.Consent{Preview: c.PostFormValue("preview"), CancelUnseated: c.PostForm.Has("cancel_unseated")}
}

func askedMove(c *office.Call) booking.Move {
	return booking.Move{
		Screen: c.FormValue("screen"), Start: c.FormValue("start"), Seating: catalog.Seating(c.FormValue("seating")),
		Swap: c.Form.Has("swap"), Consent: consent(c),
	}
}

// renderMove shows the form and, once that has been sent, the preview as things now stand.
func (p pages) renderMove(c *office.Call, refusal error) (err error) {
	current := c.Show.Start.Format(walltime.PickerLayout)
	view := moveView{showHeader: headerOf(c), Move: askedMove(c), Start: cmp.Or(c.FormValue("start"), current)}
	// The field has neither seconds nor an offset, so one that was left alone might be read as another instant.
	if view.Move.Start == current {
		view.Move.Start = ""
	}
	view.Screens, err = p.Moves.Screens(c.Context(), c.Caller(), c.Cinema.ID, c.Show.ID)
	if err != nil {
		return err
	}
	if c.Form.Has("screen") || c.Form.Has("start") {
		result, err := p.Moves.Move(c.Context(), c.Caller(), c.Show.ID, view.Move, true)
		refusal = cmp.Or(err, refusal)
		if err == nil {
			fields := url.Values{"screen": c.Form["screen"], "start": {view.Move.Start}, "swap": c.Form["swap"], "seating": c.Form["seating"]}
			view.Preview = newPreview(c, p.Channels(), result, c.Language.T("Move the show"), fields)
		}
	}
	return c.Answer(refusal, movePage, view)
}

func (p pages) move(c *office.Call) error {
	result, err := p.Moves.Move(c.Context(), c.Caller(), c.Show.ID, askedMove(c), false)
	if err != nil {
		return p.renderMove(c, err)
	}
	if len(result.Shows) == 0 {
		return c.Done(office.ShowPath(c.Show.ID), "%s is there already.", showName(c.Show))
	}
	to := result.Shows[0].To
	return c.Done(office.ShowPath(c.Show.ID), "Moved %s to %s, %s.%s",
		showName(c.Show), display.Screen(to.Screen), display.ShortWhen(c.Cinema, to.StartsAt), summary(result))
}

var outOfUsePage = newPage("outofuse")

type outOfUseView struct {
	showHeader
	Seats []string
	// Everywhere is set for all of the screen's coming shows.
	Everywhere bool
	Preview    *preview
}

func everywhere(c *office.Call) bool { return c.FormValue("at") == "screen" }

func (p pages) outOfUse(c *office.Call, preview bool) (moves.Result, error) {
	if everywhere(c) {
		change := booking.Breakage{Screen: c.Show.Screen, OutOfUse: c.Form["seat"], Consent: consent(c)}
		return p.Moves.SetOutOfUse(c.Context(), c.Caller(), c.Cinema.ID, change, preview)
	}
	return p.Moves.Move(c.Context(), c.Caller(), c.Show.ID, booking.Move{OutOfUse: c.Form["seat"], Consent: consent(c)}, preview)
}

// At is the address of this page for the "show" or for its "screen".
func (v outOfUseView) At(at string) string {
	return v.Path + "/out-of-use?" + url.Values{"seat": v.Seats, "at": {at}}.Encode()
}

func (p pages) renderOutOfUse(c *office.Call, refusal error) error {
	view := outOfUseView{showHeader: headerOf(c), Seats: c.Form["seat"], Everywhere: everywhere(c)}
	if len(view.Seats) == 0 {
		return p.refuse(c, errNonePicked)
	}
	result, err := p.outOfUse(c, true)
	if err == nil {
		view.Preview = newPreview(c, p.Channels(), result, c.Language.T("Take out of use"), url.Values{"seat": view.Seats, "at": c.Form["at"]})
		// Shows that are added later are affected even if none is now.
		view.Preview.NoChanges = view.Preview.NoChanges && !view.Everywhere
	}
	return c.Answer(cmp.Or(err, refusal), outOfUsePage, view)
}

func (p pages) takeOutOfUse(c *office.Call) error {
	result, err := p.outOfUse(c, false)
	if err != nil || len(c.Form["seat"]) == 0 {
		return p.renderOutOfUse(c, err)
	}
	back, seats := office.ShowPath(c.Show.ID), someSeats(c.Form["seat"])
	if everywhere(c) {
		return c.Done(back, "Took %s out of use at every coming show in %s.%s", seats, display.Screen(c.Show.Screen), summary(result))
	}
	return c.Done(back, "Took %s out of use at %s.%s", seats, showName(c.Show), summary(result))
}

func (p pages) putBack(c *office.Call) error {
	seats := c.PostForm["back"]
	change := booking.Breakage{Screen: c.Show.Screen, BackInUse: seats}
	if _, err := p.Moves.SetOutOfUse(c.Context(), c.Caller(), c.Cinema.ID, change, false); err != nil {
		return p.refuse(c, err)
	}
	return c.Done(office.ShowPath(c.Show.ID), "Put %s back in use in %s.", someSeats(seats), display.Screen(c.Show.Screen))
}
