package setup

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/names"
)

func channelCells(t *catalog.ChannelTerms, v *catalog.Venue) []*field {
	return []*field{
		text("name", "Channel", &t.Name).required(),
		optionalPrice("fee", "Booking fee", &t.Fee, v).placeholder("The cinema’s"),
		count("quota", "Most seats of a show", &t.Quota).placeholder("No limit"),
		separated("kept_seats", "Seats kept for it", ";,", &t.KeptSeats).placeholder("A; B1-B6"),
		count("kept_places", "Or unreserved places", &t.KeptPlaces),
		durationInWords("release", "Released before the show", &t.Release).placeholder("2 hours"),
		separated("screens", "Only these screens", ";", &t.Screens).placeholder("1; 2"),
		separated("movies", "Only these films", ";", &t.Movies),
		text("format", "Format", &t.Format), text("tag", "Tag", &t.Tag), days("days", "Days", &t.Days),
		check("closed", "Does not sell these", &t.Closed),
	}
}

// separated is a list in one input, with any of some separators between its entries.
func separated(name, label, separators string, values *[]string) *field {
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
			options = append(options, option{channel, channel})
		}
	}
	return options
}

// redenominateChannels keeps the figures of the channels' fees in another currency.
func redenominateChannels(v *catalog.Venue, code string) {
	v.Channels = slices.Clone(v.Channels)
	for i, t := range v.Channels {
		if t.Fee != nil {
			v.Channels[i].Fee = new(amounts.Redenominate(*t.Fee, v.Currency, code))
		}
	}
}
