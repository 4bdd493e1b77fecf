package shop

import (
	"errors"
	"net/http"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/web"
)

var replacePage = page("replace")

var errAskFirst = errors.New("the buyer has not agreed to give up their seats")

// needsAgreement reports whether the choice would cost the visitor more than an ordinary
// hold: a reservation, an open payment page, or seats that they have waited for.
func (choice seatChoice) needsAgreement(hold *booking.Booking) bool {
	if choice.replaces == web.List(hold.Seats) || slices.Equal(slices.Sorted(slices.Values(choice.Seats)), slices.Sorted(slices.Values(hold.Seats))) {
		return false
	}
	return stageOf(hold, choice.show) != holding || hold.Offered && choice.Seats == nil
}

func (s shop) askToReplace(c *web.Call, choice seatChoice, hold *booking.Booking) error {
	show, err := s.screening(c.Context(), hold.Show)
	if err != nil {
		return err
	}
	return c.Render(http.StatusOK, replacePage, struct {
		screening
		Booking      *booking.Booking
		Stage        stage
		Wanted       *booking.Request
		Action, Back string
	}{show, hold, stageOf(hold, show), choice.Request, s.seatsPath(hold.Show, choice.linked), s.Tickets.Path(hold.ID)})
}
