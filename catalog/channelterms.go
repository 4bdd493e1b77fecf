package catalog

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/text/names"
)

// ChannelTerms are those on which a channel sells the shows that meet all their conditions. An empty condition holds for every show.
//
// A channel can have several, and the first that a show meets apply. A partner that has any sells no other show.
type ChannelTerms struct {
	Name string `json:"name"` // as its keys name it, or online, counter or api

	Screens []string       `json:"screens,omitempty"` // by name
	Movies  []string       `json:"movies,omitempty"`  // by title
	Days    []time.Weekday `json:"days,omitempty"`    // business days
	Format  string         `json:"format,omitempty"`
	Tag     string         `json:"tag,omitempty"`
	Closed  bool           `json:"closed,omitempty"` // the partner does not sell these shows

	// Fee takes the place of the amount of the cinema's booking fee, and is taxed as that is. Nil leaves it, and zero is none.
	Fee *int64 `json:"fee,omitempty"`
	// Quota is the most seats of a show that the channel may have sold or on hold. Default: no limit.
	Quota int `json:"quota,omitempty"`
	// KeptSeats are those that no other channel can sell: rows, seats or ranges, such as "A", "B3" and "C1-C6".
	// KeptPlaces is their number at an unreserved show.
	KeptSeats  []string `json:"kept_seats,omitempty"`
	KeptPlaces int      `json:"kept_places,omitempty"`
	// Release is how long before the start every channel can sell what was kept. Default: at the start.
	Release time.Duration `json:"release,omitempty"`
}

// AppliesTo reports whether a show meets the conditions.
func (t *ChannelTerms) AppliesTo(show *Show) bool {
	among := func(list []string, name string) bool {
		return slices.ContainsFunc(list, func(entry string) bool { return names.Key(entry) == names.Key(name) })
	}
	return (len(t.Screens) == 0 || among(t.Screens, show.Screen)) &&
		(len(t.Movies) == 0 || among(t.Movies, show.Movie.Title)) &&
		(len(t.Days) == 0 || slices.Contains(t.Days, show.Cinema.BusinessDay(show.Start).Weekday())) &&
		(t.Format == "" || strings.EqualFold(t.Format, show.Format)) &&
		(t.Tag == "" || among(show.Tags, t.Tag))
}

// KeptIn returns the positions of the KeptSeats that a plan has, with the whole of each sofa.
func (t *ChannelTerms) KeptIn(plan *Plan) (positions []int) {
	seats := plan.Seats()
	kept, sofas := make([]bool, len(seats)), map[int]bool{}
	for _, entry := range t.KeptSeats {
		from, to := seatRange(plan, entry)
		for i := range seats {
			if from <= i && i <= to || strings.EqualFold(seats[i].Row, entry) {
				kept[i], sofas[seats[i].Sofa] = true, true
			}
		}
	}
	for i := range seats {
		if kept[i] || seats[i].Sofa != 0 && sofas[seats[i].Sofa] {
			positions = append(positions, i)
		}
	}
	return positions
}

// seatRange reads "C1" or "C1-C6" as the first and the last position. An id can have a hyphen of its own.
func seatRange(plan *Plan, entry string) (first, last int) {
	find := func(id string) int {
		return slices.IndexFunc(plan.Seats(), func(s Seat) bool { return strings.EqualFold(s.ID, strings.TrimSpace(id)) })
	}
	if i := find(entry); i >= 0 {
		return i, i
	}
	for _, dash := range dashes.FindAllStringIndex(entry, -1) {
		if from, to := find(entry[:dash[0]]), find(entry[dash[1]:]); from >= 0 && to >= 0 {
			return min(from, to), max(from, to)
		}
	}
	return 0, -1
}

var dashes = regexp.MustCompile("[-–]")

// TermsOf returns a channel's terms for the show, which are nil if it has none, and whether it may sell the show.
func (s *Show) TermsOf(channel string) (terms *ChannelTerms, sells bool) {
	sells = true
	for i := range s.Cinema.Channels {
		switch t := &s.Cinema.Channels[i]; {
		case t.Name != channel:
		case t.AppliesTo(s):
			return t, !t.Closed
		default:
			sells = !IsPartner(channel)
		}
	}
	return nil, sells
}

// ChannelNames lists the channels that every cinema has, and then the partners that this one has terms for.
func (p *Policies) ChannelNames() []string {
	all := Channels()
	for _, t := range p.Channels {
		if !slices.Contains(all, t.Name) {
			all = append(all, t.Name)
		}
	}
	return all
}

// withTidyNames returns a copy with the names as they are stored. One that is no name is left for the check.
func withTidyNames(terms []ChannelTerms) []ChannelTerms {
	terms = slices.Clone(terms)
	for i := range terms {
		if name, err := ParseChannel(terms[i].Name); err == nil {
			terms[i].Name = name
		}
	}
	return terms
}

func (c *checker) channelTerms(list []ChannelTerms) {
	c.length("channels", len(list))
	complete := map[string]bool{}
	for i, t := range list {
		field := func(name string) string { return entry("channels", i, name) }
		_, err := ParseChannel(t.Name)
		c.require(err == nil, field("name"), "must have 1 to %d letters, digits, spaces, dots, hyphens or underscores", maxChannelLength)
		c.require(!complete[t.Name], field("name"), "is %.40q, whose terms for every show come earlier: put those last", t.Name)
		complete[t.Name] = complete[t.Name] || len(t.Screens)+len(t.Movies)+len(t.Days) == 0 && t.Format+t.Tag == ""
		c.namesOf(field("screens"), t.Screens)
		c.namesOf(field("movies"), t.Movies)
		c.days(field("days"), t.Days)
		c.text(field("format"), t.Format, maxLabelLength)
		c.text(field("tag"), t.Tag, maxLabelLength)
		c.require(!t.Closed || IsPartner(t.Name), field("closed"), "is only for a partner; hide the shows instead")
		if t.Fee != nil {
			c.amount(field("fee"), *t.Fee)
			c.require(t.Name != OnlineChannel && t.Name != CounterChannel, field("fee"),
				"cannot be given here: the shop has the cinema's own fee, and the counter has none")
		}
		c.require(t.Quota >= 0 && t.Quota <= MaxPlanSeats, field("quota"), "must be from 1 to %d", MaxPlanSeats)
		c.labels(field("kept_seats"), t.KeptSeats)
		c.require(t.KeptPlaces >= 0 && t.KeptPlaces <= MaxPlanSeats, field("kept_places"), "must be from 1 to %d", MaxPlanSeats)
		c.require(t.Quota == 0 || t.KeptPlaces <= t.Quota, field("kept_places"), "must not be more than the quota")
		c.duration(field("release"), t.Release, 0, year)
		c.require(t.Release == 0 || len(t.KeptSeats)+t.KeptPlaces > 0, field("release"), "needs seats or places that are kept")
	}
}

func (c *checker) namesOf(field string, list []string) {
	c.length(field, len(list))
	for _, name := range list {
		c.name(field, name, MaxNameLength)
	}
}
