package shop

import (
	"fmt"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// queueView has an empty Status for a visitor who has not joined.
type queueView struct {
	booking.Place
	Show  *catalog.Show
	Facts facts
	// Path leads to the seats, and Waitlist is empty once that has closed.
	Path, Waitlist string
	// Left is the time until the sale, if it is yet to open.
	Left time.Duration
	// Bought are the visitor's tickets for this show, where the page has looked for them.
	Bought []link
}

// countdownPoll is the seconds after which a countdown without a place asks whether the time still stands.
const countdownPoll = 20

func (s shop) queueView(show *catalog.Show, place booking.Place) queueView {
	view := queueView{
		Place: place, Show: show, Facts: factsOf(show.Details, show.Movie.MinimumAge, kindNames(show.Details)...),
		Path: showPath(show.ID), Left: max(0, show.SalesStart.Sub(s.Now())),
	}
	if s.Now().Before(rules.OffersEnd(show)) {
		view.Waitlist = waitlistPath(show.ID)
	}
	return view
}

// Refresh is the seconds after which a browser without scripts asks again, or zero for never.
func (v queueView) Refresh() int {
	const shortest = 3 // a page that is replaced sooner cannot be read
	switch {
	case v.PollAfter > 0:
		return max(v.PollAfter, shortest)
	case v.Left > 0:
		return int(min(v.Left, time.Minute).Seconds()) + 1
	}
	return 0
}

// Poll is where a script asks for the page's state, and after how many seconds. Zero is for never.
func (v queueView) Poll() poll {
	switch {
	case v.PollAfter > 0:
		return poll{v.Path + "/queue/state", v.PollAfter}
	case v.Left > 0:
		return poll{v.Path + "/countdown", countdownPoll}
	}
	return poll{}
}

type poll struct {
	Path  string
	After int
}

// Mark changes with whatever the page says that a script does not keep up to date.
func (v queueView) Mark() string {
	if v.Poll().After == 0 {
		return ""
	}
	mark := fmt.Sprint(v.Show.SalesStart.Unix(), v.Show.Start.Unix(), v.Show.WaitingRoom)
	if v.PollAfter > 0 {
		mark += " " + string(v.Status)
	}
	return mark
}

func (v queueView) state(l *i18n.Language) map[string]any {
	state := map[string]any{"status": v.Status, "mark": v.Mark(), "after": v.Poll().After, "left": v.Left.Milliseconds()}
	if v.Status == booking.PlaceWaiting {
		state["texts"] = map[string]string{"position": v.Rank(), "wait": v.Estimate().In(l), "seats": v.Chances().In(l)}
	}
	return state
}

// Dials splits the time that is left into days, hours, minutes and seconds.
func (v queueView) Dials() []dial {
	seconds := int((v.Left + time.Second - 1) / time.Second)
	return []dial{
		{i18n.Message("days|under a countdown’s number"), seconds / 86400},
		{i18n.Message("hours|under a countdown’s number"), seconds / 3600 % 24},
		{i18n.Message("minutes|under a countdown’s number"), seconds / 60 % 60},
		{i18n.Message("seconds|under a countdown’s number"), seconds % 60},
	}
}

type dial struct {
	Unit  i18n.Text
	Value int
}

func (v queueView) Rank() string {
	return message.NewPrinter(language.Make(v.Show.Cinema.Locale)).Sprint(v.Position)
}

// Estimate is coarse, since it is read aloud whenever it changes.
func (v queueView) Estimate() i18n.Text {
	minutes := (v.Wait + 30) / 60
	switch {
	case v.Wait == 0:
		return i18n.Message("We cannot tell yet how long you will wait.")
	case v.Wait < 60:
		return i18n.Message("Your turn should come within a minute.")
	case minutes > 60:
		return i18n.Message("The wait is more than an hour.")
	case minutes > 10:
		minutes = (minutes + 2) / 5 * 5
	}
	return i18n.Plural(minutes, "The wait is about %d minute.", "The wait is about %d minutes.", minutes)
}

func (v queueView) Chances() i18n.Text {
	switch left, unreserved := v.SeatsFree+v.SeatsHeld, v.Show.Unreserved(); {
	case v.SeatsFree == 0 && unreserved:
		return i18n.Plural(left, "Other buyers are paying for the last %d place. What they do not buy goes to the next in the queue.",
			"Other buyers are paying for the last %d places. What they do not buy goes to the next in the queue.", left)
	case v.SeatsFree == 0:
		return i18n.Plural(left, "Other buyers are paying for the last %d seat. What they do not buy goes to the next in the queue.",
			"Other buyers are paying for the last %d seats. What they do not buy goes to the next in the queue.", left)
	case v.Position > left && unreserved:
		return i18n.Message("There are more people ahead of you than places, so the show may sell out before your turn.")
	case v.Position > left:
		return i18n.Message("There are more people ahead of you than seats, so the show may sell out before your turn.")
	case unreserved:
		return i18n.Plural(v.SeatsFree, "%d place still free.", "%d places still free.", v.SeatsFree)
	}
	return i18n.Plural(v.SeatsFree, "%d seat still free.", "%d seats still free.", v.SeatsFree)
}
