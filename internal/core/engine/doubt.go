package engine

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// doubtedAnswer holds if its receipt turns out to be stored.
type doubtedAnswer struct {
	receipt rules.Receipt
	booking *booking.Booking
}

// doubt follows a commit whose outcome is unknown. The next try takes the locks,
// which waits out that commit, and then finds the tasks' receipts or does not.
func (b *batch) doubt() {
	for _, t := range b.tasks {
		t.inDoubt = true
		i, _ := b.find(t.Show)
		written := slices.ContainsFunc(b.shows[i].Journal().Events, func(e rules.Event) bool { return e.Request == t.Request })
		if written && t.err == nil && t.Replay == nil {
			t.ifStored = doubtedAnswer{b.shows[i].Receipt(t.Request), t.booking}
		}
	}
}

// storedAfterAll reports whether ifStored holds. A replay would give the booking as others
// have changed it since, which no single moment of the request could explain.
func (t *Task) storedAfterAll(show *rules.Show) bool {
	return t.ifStored.booking != nil && show.Receipt(t.Request) == t.ifStored.receipt
}
