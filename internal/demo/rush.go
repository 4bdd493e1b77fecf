package demo

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// crowd is more than the premiere's room admits at once, so that there is a queue to see.
const crowd = 160

// stageRush adds a new film after the week's programme. Its preview is sold out, and its premiere is about to go on sale.
// A third show keeps a countdown for those who miss that.
func (d *Demo) stageRush(ctx context.Context, venue catalog.Venue) error {
	zone, err := time.LoadLocation(venue.Timezone)
	if err != nil {
		return err
	}
	now := d.Now().In(zone)
	show := func(day int, clock, tag string, onSale time.Time) catalog.Screening {
		s := catalog.Screening{
			City: venue.City, Cinema: venue.Name, Screen: venue.Screens[0].Name, Movie: "The Comet Thief",
			Start: now.AddDate(0, 0, day).Format(time.DateOnly) + " " + clock, Details: catalog.Details{Minutes: 122, Rating: "12A", Tags: []string{tag}},
		}
		if !onSale.IsZero() {
			s.Opening = catalog.Opening{OnSale: onSale.Truncate(time.Minute).Format(time.RFC3339), WaitingRoom: new(true)}
		}
		return s
	}
	report, err := d.Programme.Apply(ctx, catalog.Changes{Screenings: []catalog.Screening{
		show(days, "17:00", "preview", time.Time{}),
		show(days, "20:00", "premiere", now.Add(3*time.Minute)),
		show(days+1, "20:00", "Q&A", now.AddDate(0, 0, 2)),
	}}, false)
	if err != nil {
		return err
	}
	d.SoldOut, d.Premiere = report.ShowIDs[0], report.ShowIDs[1]
	for range crowd {
		if _, err := d.WaitingRoom.Join(ctx, access.System().For(d.Customers.Guest().Buyer), d.Premiere); err != nil {
			return err
		}
	}
	_, err = engine.Do(ctx, d.Engine, engine.Command[struct{}]{Show: d.SoldOut, Decide: engine.NoResult(sellOut)})
	return err
}

// sellOut leaves the best seats on a hold that nobody pays for, so that a visitor who joins the waitlist gets an offer.
func sellOut(show *rules.Show) error {
	groups := parties(show.Plan, 1, rand.New(rand.NewPCG(0, 0)))
	_, err := show.Hold(rules.Holder{}, &booking.Request{Seats: groups[0]})
	return cmp.Or(err, sell(show, groups[1:]))
}
