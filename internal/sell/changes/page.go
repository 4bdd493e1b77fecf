package changes

import (
	"context"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/changestore"
)

const (
	// pageSize bounds the shows and the sales in a page. A sale can be two items: its booking and its order.
	pageSize = 100
	// maxReads bounds the work on a page of which little is the caller's. Each read is of up to readSize events.
	maxReads, readSize = 200, 200
	// eventsAhead is about how many are read in one go, from as many runs as have them.
	eventsAhead = 4 * pageSize
)

// page gathers what has changed after a cursor, and moves the cursor past it.
type page struct {
	store  changestore.Queries
	caller access.Caller
	types  []booking.ChangeType

	at    cursor
	reads int
	// ahead has the first read of the runs that come next.
	ahead map[changestore.Run][]changestore.Event
	shows []catalog.ID
	// sales are bookings, and the orders that began without one.
	sales []booking.ID
}

func (p *page) wants(t booking.ChangeType) bool { return slices.Contains(p.types, t) }

func (p *page) full() bool { return len(p.shows)+len(p.sales) >= pageSize }

// fill reports whether there may be more.
func (p *page) fill(ctx context.Context) (more bool, err error) {
	runs, err := p.store.Runs(ctx, p.at.Run, maxReads)
	switch {
	case err != nil:
		return false, err
	case p.at.Run != 0 && (len(runs) == 0 || runs[0].Stamp != p.at.Stamp):
		return false, errOtherHistory
	}
	for i, r := range runs {
		switch {
		case r.Number == p.at.Run:
			r.AfterVersion, r.AfterClock = p.at.Version, max(p.at.Clock, r.AfterClock)
		case p.full():
			return true, nil
		case r.Revised:
			p.addShow(r)
		}
		if finished, err := p.addRun(ctx, r, runs[i+1:]); !finished || err != nil {
			return true, err
		}
	}
	return len(runs) == maxReads, nil
}

// addRun adds the subjects of a run's events, for as long as there is room.
func (p *page) addRun(ctx context.Context, r changestore.Run, later []changestore.Run) (finished bool, err error) {
	p.at.moveTo(r, r.AfterVersion, r.AfterClock)
	for p.caller.Cinemas.Has(r.Cinema) && p.at.Version < r.LastVersion {
		if p.reads == maxReads {
			return false, nil
		}
		r.AfterVersion, r.AfterClock = p.at.Version, p.at.Clock
		events, err := p.readEvents(ctx, r, later)
		if err != nil {
			return false, err
		}
		for _, e := range events {
			if p.full() {
				return false, nil
			}
			switch {
			case e.Type == booking.EventShowCancelled, e.Type == booking.EventShowMoved:
				p.addShow(r)
			case e.Subject != 0 && !strings.HasPrefix(string(e.Type), "waitlist.") && e.Covered: // or others' sales would use up a partner's pages
				p.addSale(booking.ID{Show: r.Stream, Number: e.Subject})
			}
			p.at.moveTo(r, e.Number, e.At)
		}
		if len(events) < readSize {
			break
		}
	}
	p.at.moveTo(r, r.LastVersion, 0)
	return true, nil
}

// readEvents reads ahead in the later runs too, which saves each its round trip.
func (p *page) readEvents(ctx context.Context, r changestore.Run, later []changestore.Run) ([]changestore.Event, error) {
	p.reads++
	if events, found := p.ahead[r]; found {
		return events, nil
	}
	runs, expected := []changestore.Run{r}, r.LastVersion-r.AfterVersion
	for _, next := range later {
		if expected < eventsAhead && p.caller.Cinemas.Has(next.Cinema) {
			runs, expected = append(runs, next), expected+next.LastVersion-next.AfterVersion
		}
	}
	found, err := p.store.Events(ctx, runs, readSize, p.caller.Reach())
	if err != nil {
		return nil, err
	}
	p.ahead = map[changestore.Run][]changestore.Event{}
	for i, run := range runs {
		p.ahead[run] = found[i]
	}
	return found[0], nil
}

func (p *page) addShow(r changestore.Run) {
	isShow := r.Stream != r.Cinema
	if isShow && p.wants(booking.ShowChange) && p.caller.Cinemas.Has(r.Cinema) && !slices.Contains(p.shows, r.Stream) {
		p.shows = append(p.shows, r.Stream)
	}
}

func (p *page) addSale(id booking.ID) {
	if (p.wants(booking.BookingChange) || p.wants(booking.OrderChange)) && !slices.Contains(p.sales, id) {
		p.sales = append(p.sales, id)
	}
}
