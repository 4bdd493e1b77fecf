package setup

import (
	"time"

	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/walltime"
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
		text("format", i18n.Message("Format"), &t.Format), text("tag", i18n.Message("Tag"), &t.Tag), days("days", i18n.Message("Days"), &t.Days),
		check("closed", i18n.Message("Does not sell these"), &t.Closed),
	}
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

// redenominateChannels keeps the figures of the channels' fees in another currency.
func redenominateChannels(v *catalog.Venue, code string) {
	v.Channels = slices.Clone(v.Channels)
	for i, t := range v.Channels {
		if t.Fee != nil {
			v.Channels[i].Fee = new(amounts.Redenominate(*t.Fee, v.Currency, code))
		}
	}
}
