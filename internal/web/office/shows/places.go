package shows

import (
	"cmp"
	"strconv"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

// Places is how an unreserved show stands.
func (v showView) Places() *booking.Places { return v.House.Seats.Places() }

// Kept is how many places are blocked for the counter, without those that are out of use.
func (v showView) Kept() (kept booking.BlockedPlaces) {
	places := v.Places()
	kept = booking.BlockedPlaces{Places: places.Blocked, WheelchairSpaces: places.WheelchairSpaces.Blocked}
	for _, seat := range v.Use.OutOfUse {
		switch i, found := v.Show.Plan.Find(seat); {
		case !found || v.House.Seats.Status[i] != booking.Blocked:
		case v.Show.IsWheelchairSpace(seat):
			kept.WheelchairSpaces--
		default:
			kept.Places--
		}
	}
	return kept
}

func (p pages) blockPlaces(c *office.Call) error {
	places, badPlaces := typedCount(c, "places")
	spaces, badSpaces := typedCount(c, "wheelchair_spaces")
	err := cmp.Or(badPlaces, badSpaces)
	if err == nil {
		err = p.Sales.BlockPlaces(c.Context(), c.Caller(), c.Show.ID, booking.BlockedPlaces{Places: places, WheelchairSpaces: spaces})
	}
	if err != nil {
		return p.refuse(c, err)
	}
	blocked := places + spaces
	outcome := i18n.Plural(blocked, "Blocked at %s: %d place.", "Blocked at %s: %d places.", showName(c.Show), blocked)
	return c.Done(office.ShowPath(c.Show.ID), "%s", outcome)
}

// typedCount reads a field in which nothing means none.
func typedCount(c *office.Call, field string) (int, error) {
	typed := c.Typed(field)
	count, err := strconv.Atoi(cmp.Or(typed, "0"))
	if err != nil {
		return 0, fault.New(fault.Invalid, "the number to block must be a whole one, not %.20q", typed)
	}
	return count, nil
}
