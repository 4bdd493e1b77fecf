package shows

import (
	"cmp"
	"net/url"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/cinema/moves"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/walltime"
	"github.com/usher-cinema/usher/internal/web/office"
)

var movePage = page("move")

type moveView struct {
	about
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
	return booking.Move{Screen: c.FormValue("screen"), Start: c.FormValue("start"), Swap: c.Form.Has("swap"), Consent: consent(c)}
}

func (p pages) previewMove(c *office.Call) error { return p.renderMove(c, nil) }

// renderMove shows the form and, once that has been sent, the preview as things now stand.
func (p pages) renderMove(c *office.Call, refusal error) (err error) {
	view := moveView{about: aboutShow(c), Move: askedMove(c), Start: cmp.Or(c.FormValue("start"), c.Show.Start.Format(walltime.PickerLayout))}
	// The field has neither seconds nor an offset, so one that was left alone might be read as another instant.
	if view.Move.Start == c.Show.Start.Format(walltime.PickerLayout) {
		view.Move.Start = ""
	}
	if view.Screens, err = p.Moves.Screens(c.Context(), c.Caller(), c.Cinema.ID, c.Show.ID); err != nil {
		return err
	}
	if c.Form.Has("screen") || c.Form.Has("start") {
		result, err := p.Moves.Move(c.Context(), c.Caller(), c.Show.ID, view.Move, true)
		if refusal = cmp.Or(err, refusal); err == nil {
			view.Preview = newPreview(c, p.Channels(), result, "Move the show", url.Values{"screen": c.Form["screen"], "start": {view.Move.Start}, "swap": c.Form["swap"]})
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
		return c.Done(office.ShowPath(c.Show.ID), "%s is there already.", name(c.Show))
	}
	to := result.Shows[0].To
	return c.Done(office.ShowPath(c.Show.ID), "Moved %s to %s, %s.%s",
		name(c.Show), display.Screen(to.Screen), display.ShortWhen(c.Cinema, to.StartsAt), outcome(result))
}
