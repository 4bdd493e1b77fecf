package shows

import (
	"html/template"
	"net/url"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/cinema/moves"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/internal/web/seatmap"
)

// mostDrawn keeps the preview for a whole screen light. Further shows have only their lists.
const mostDrawn = 6

// preview is a reseating, with the form that applies it.
type preview struct {
	Cinema *catalog.Cinema
	// The form sends Fields and Digest to Path.
	Path, Button, Digest string
	Fields               url.Values
	NoChanges            bool
	Shows                []showPreview
	// BlocksOnly counts the further shows at which only blocks change.
	BlocksOnly int
	OverQuota  []booking.Excess
	// These count bookings, at all of the shows.
	Affected, Split, Downgraded, Unseated, Unreachable int
	Refund                                             int64
}

type showPreview struct {
	booking.ShowReseating
	// Was and Is name the screen and the time, and Before and After draw the room.
	Was, Is       string
	Before, After template.HTML
	Rescheduled   bool
	// Urgent are the bookings that staff must know about.
	Urgent, Others []reseatRow
}

type reseatRow struct {
	booking.Reseat
	// Outcome is the CSS class of its seats.
	Outcome     string
	Unreachable bool
	RefundText  string
}

func outcomeOf(r booking.Reseat) string {
	switch {
	case r.Unseated:
		return "unseated"
	case r.Harmed():
		return "worse"
	case slices.Equal(r.Seats, r.Before):
		return "stays"
	}
	return "moves"
}

func newPreview(c *office.Call, channels app.Channels, result moves.Result, button string, fields url.Values) *preview {
	p := &preview{Cinema: c.Cinema, Path: c.URL.Path, Button: button, Digest: result.Digest, Fields: fields, NoChanges: len(result.Shows) == 0}
	slot := func(s booking.Slot) string {
		return i18n.Commas([]i18n.Text{display.Screen(s.Screen), display.ShortWhen(c.Cinema, s.StartsAt)}).In(c.Language)
	}
	for i, show := range result.Shows {
		if len(show.Bookings) == 0 && show.From == show.To && show.Show != c.Show.ID {
			p.BlocksOnly++
			continue
		}
		p.OverQuota = append(p.OverQuota, show.OverQuota...)
		view := showPreview{ShowReseating: show, Was: slot(show.From), Is: slot(show.To)}
		view.Rescheduled = !show.From.StartsAt.Equal(show.To.StartsAt)
		for _, r := range show.Bookings {
			unreachable := !channels.CanContact(r.Contact) && (r.Status == booking.Confirmed || r.Reserved)
			row := reseatRow{r, outcomeOf(r), unreachable, c.Cinema.FormatMoney(r.Refund)}
			p.count(row)
			if r.Harmed() || r.Admitted || r.Wheelchair || row.Unreachable {
				view.Urgent = append(view.Urgent, row)
			} else {
				view.Others = append(view.Others, row)
			}
		}
		worst := []string{"unseated", "worse", "moves", "stays"}
		slices.SortStableFunc(view.Urgent, func(a, b reseatRow) int { return slices.Index(worst, a.Outcome) - slices.Index(worst, b.Outcome) })
		if len(p.Shows) < mostDrawn {
			view.Before = draw(c.Language, result.Before[i], c.Language.T("Before: %s", view.Was), show.Bookings, false)
			view.After = draw(c.Language, result.After[i], c.Language.T("After: %s", view.Is), show.Bookings, true)
		}
		p.Shows = append(p.Shows, view)
	}
	return p
}

func (p *preview) count(r reseatRow) {
	p.Affected, p.Refund = p.Affected+1, p.Refund+r.Refund
	counters := map[*int]bool{&p.Split: r.Split, &p.Downgraded: r.Downgraded, &p.Unseated: r.Unseated, &p.Unreachable: r.Unreachable}
	for count, set := range counters {
		if set {
			*count++
		}
	}
}

func statusMarks(l *i18n.Language) map[booking.SeatStatus]seatmap.Mark {
	return map[booking.SeatStatus]seatmap.Mark{
		booking.Held:    {Class: "stays", Note: ": " + l.T("held")},
		booking.Booked:  {Class: "stays", Note: ": " + l.T("sold")},
		booking.Blocked: {Class: "blocked", Note: ": " + l.T("blocked")},
	}
}

func draw(l *i18n.Language, seats *rules.Snapshot, label string, bookings []booking.Reseat, after bool) template.HTML {
	if seats.Show.Unreserved() {
		places := len(seats.Status)
		taken := l.N(places, "Unreserved: %d of %d place taken.", "Unreserved: %d of %d places taken.", seats.Taken, places)
		return template.HTML("<p>" + template.HTMLEscapeString(taken) + "</p>")
	}
	marks, byStatus := map[string]seatmap.Mark{}, statusMarks(l)
	for i, seat := range seats.Show.Plan.Seats() {
		marks[seat.ID] = byStatus[seats.Status[i]]
	}
	for _, r := range bookings {
		for n, old := range r.Before {
			switch mark := (seatmap.Mark{Class: outcomeOf(r), Party: r.Booking.String()}); {
			case r.Unseated && after:
			case r.Unseated:
				mark.Note = ": " + l.T("does not fit")
				marks[old] = mark
			case after:
				mark.Note = ": " + l.T("from %s|the seat before a move", display.SeatName(old))
				marks[r.Seats[n]] = mark
			default:
				mark.Note = ": " + l.T("to %s|the seat after a move", display.Place(r.Seats[n]))
				marks[old] = mark
			}
		}
	}
	return seatmap.Diagram(l, seats.Show.Plan, label, marks)
}

// summary is sentences to append, on what a reseating did to bookings.
func summary(result moves.Result) i18n.Text {
	var moved, unseated int
	var owed int64
	for _, show := range result.Shows {
		for _, r := range show.Bookings {
			if r.Unseated {
				unseated++
				owed += r.Refund
			} else {
				moved++
			}
		}
	}
	sentences := []i18n.Text{nil} // so that a space leads
	if moved > 0 {
		sentences = append(sentences, i18n.Plural(moved, "%d booking moved.", "%d bookings moved.", moved))
	}
	if unseated > 0 {
		sentences = append(sentences, i18n.Plural(unseated, "%d booking did not fit.", "%d bookings did not fit.", unseated))
	}
	if owed > 0 {
		sentences = append(sentences, i18n.Message("Money paid online goes back by itself. Pay any other back by hand, under Refunds due."))
	}
	return i18n.Join(sentences, " ")
}
