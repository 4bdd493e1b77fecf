package setup

import (
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/walltime"
	"github.com/usher-cinema/usher/internal/web/office"
)

func channelCells(t *catalog.ChannelTerms, v *catalog.Venue) []*field {
	return []*field{
		text("name", i18n.Message("Channel"), &t.Name).required(),
		optionalPrice("fee", i18n.Message("Booking fee"), &t.Fee, v).placeholder("The cinema’s"),
		count("quota", i18n.Message("Most seats of a show"), &t.Quota).placeholder("No limit"),
		separated("kept_seats", i18n.Message("Seats kept for it"), ";,", &t.KeptSeats).example("A; B1-B6"),
		count("kept_places", i18n.Message("Or unreserved places"), &t.KeptPlaces),
		durationInWords("release", i18n.Message("Released before the show"), &t.Release).placeholder("%s", walltime.InWords(2*time.Hour)),
		separated("screens", i18n.Message("Only these screens"), ";", &t.Screens).example("1; 2"),
		separated("movies", i18n.Message("Only these films"), ";", &t.Movies),
		text("format", i18n.Message("Format"), &t.Format), text("tag", i18n.Message("Tag"), &t.Tag), days(i18n.Message("Days"), &t.Days),
		check("closed", i18n.Message("Does not sell these"), &t.Closed),
	}
}

// rooms are the plans of a cinema's screens, by the [names.Key] of their names.
type rooms map[string]*catalog.Plan

func (p pages) roomsOf(c *office.Call) (rooms, error) {
	screens, err := p.Programme.ScreenSetups(c.Context(), c.Cinema.ID)
	if err != nil {
		return nil, err
	}
	plans, err := p.Programme.PlansOf(c.Context(), screens...)
	if err != nil {
		return nil, err
	}
	all := rooms{}
	for i, screen := range screens {
		all[names.Key(screen.Name)] = plans[i]
	}
	return all, nil
}

// checkingChannels has an edit refuse a mistyped screen or seat, which would leave on sale what was meant to be closed or kept.
func (r rooms) checkingChannels(edit func(*catalog.Venue) error, shown *form) func(*catalog.Venue) error {
	return func(v *catalog.Venue) error {
		if err := edit(v); err != nil || shown.changes() == nil {
			return err
		}
		for _, terms := range v.Channels {
			for _, screen := range terms.Screens {
				if r[names.Key(screen)] == nil {
					return fault.New(fault.Invalid, "%s has no screen %.40q", v.Name, screen)
				}
			}
			for _, seats := range terms.KeptSeats {
				if !r.have(seats) {
					return fault.New(fault.Invalid, "the room has no seat %.40q", seats)
				}
			}
		}
		return nil
	}
}

// have reports whether any room has a row, a seat or a range.
func (r rooms) have(seats string) bool {
	terms := catalog.ChannelTerms{KeptSeats: []string{seats}}
	for _, plan := range r {
		if len(terms.KeptIn(plan)) > 0 {
			return true
		}
	}
	return false
}

// separated is a list in one input, with any of some separators between its entries.
func separated(name string, label i18n.Text, separators string, values *[]string) *field {
	joined := strings.Join(*values, "; ")
	return text(name, label, &joined).then(func(typed string) error {
		*values = nil
		for entry := range strings.FieldsFuncSeq(typed, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			if tidy := names.Tidy(entry); tidy != "" {
				*values = append(*values, tidy)
			}
		}
		return nil
	})
}

// partnerOptions are the channels beyond the cinema's own that a ticket type can be limited to.
func partnerOptions(v *catalog.Venue) (options []option) {
	for _, channel := range v.ChannelNames() {
		if catalog.IsPartner(channel) {
			options = append(options, option{channel, i18n.Raw(channel)})
		}
	}
	return options
}
