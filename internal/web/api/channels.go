package api

import (
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/cinema/search"
)

func (s server) channelRoutes() []route {
	return group("Channels", append(
		report("channels", "the sales by channel", s.Reports.Channels,
			"The money that moved for each channel's orders, to settle by. A key without the right read gets only its own.",
			parameter{"channel", "The only channel to count"}, parameter{"by", "day (the default) or sale"}),
		handle(route{
			Method: "GET", Path: "/v1/shows/{id}/allocations", ID: "listAllocations", Summary: "See the channels' quotas and kept seats",
			Description: "A key without the right read gets only its own channel's.", Right: keys.Read,
		}, onID(func(c *call, id catalog.ID, _ none) (catalog.Page[booking.Allocation], error) {
			return onePage(s.Sales.Allocations(c.Context(), c.caller, id))
		})),
	)...)
}

// soldThrough leaves out of a partner's search the shows that it may not sell.
func (s server) soldThrough(c *call, listings []catalog.Listing) ([]catalog.Listing, error) {
	if !c.caller.IsOutsider() {
		return listings, nil
	}
	cinemas := map[catalog.ID]*catalog.Cinema{}
	for _, l := range listings {
		if cinemas[l.CinemaID] != nil || !c.caller.Cinemas.Has(l.CinemaID) {
			continue
		}
		cinema, err := s.catalogOf(c).Cinema(c.Context(), l.CinemaID)
		if err != nil {
			return nil, err
		}
		cinemas[l.CinemaID] = cinema
	}
	return slices.DeleteFunc(listings, func(l catalog.Listing) bool {
		show := search.ShowOf(&l, cinemas[l.CinemaID])
		if show.Cinema == nil {
			return true
		}
		_, sells := show.TermsOf(c.caller.Channel())
		return !sells
	}), nil
}

// channelTerms is [catalog.ChannelTerms] with its time in seconds.
type channelTerms struct {
	Name    string         `json:"name" doc:"As its keys name it, or online, counter or api"`
	Screens []string       `json:"screens,omitempty" doc:"Only shows on these screens, by name"`
	Movies  []string       `json:"movies,omitempty" doc:"Only shows of these movies, by title"`
	Days    []time.Weekday `json:"days,omitempty" doc:"Only shows on these business days. 0 is Sunday"`
	Format  string         `json:"format,omitempty" doc:"Only shows in this format"`
	Tag     string         `json:"tag,omitempty" doc:"Only shows with this tag"`
	Closed  bool           `json:"closed,omitempty" doc:"The partner does not sell these shows"`

	Fee        *int64        `json:"fee,omitempty" doc:"Its booking fee, in place of the cinema's. 0 is none"`
	Quota      int           `json:"quota,omitempty" doc:"The most seats of a show that it may have sold or on hold. Default: no limit"`
	KeptSeats  []string      `json:"kept_seats,omitempty" doc:"What no other channel can sell: rows, seats or ranges, such as A, B3 and C1-C6"`
	KeptPlaces int           `json:"kept_places,omitempty" doc:"The same at an unreserved show, as a number"`
	Release    time.Duration `json:"release_seconds,omitempty" doc:"How long before the start every channel can sell what was kept"`
}

func channelTermsOf(t catalog.ChannelTerms) channelTerms {
	t.Release = time.Duration(toSeconds(t.Release))
	return channelTerms(t)
}

func (t channelTerms) toCatalog() catalog.ChannelTerms {
	t.Release = fromSeconds(int64(t.Release))
	return catalog.ChannelTerms(t)
}
