package setup

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

func membershipFields(m *catalog.Membership, v *catalog.Venue) []*field {
	counts := strings.Join(m.Counts, ", ")
	named := []*field{text("name", i18n.Message("Name"), &m.Name).required(), price("price", i18n.Message("Price"), &m.Price, v)}
	return slices.Concat(named, taxCells(&m.Tax, &m.TaxClass, &m.TaxCode, v), []*field{
		count("days", i18n.Message("Lasts"), &m.Days).unit("days").required(),
		count("tickets", i18n.Message("Tickets"), &m.Tickets).placeholder("Any number"),
		text("counts", i18n.Message("Types that use them up"), &counts).placeholder("All that require it").then(func(typed string) error {
			m.Counts = nil
			for name := range strings.FieldsFuncSeq(typed, func(r rune) bool { return r == ',' }) {
				m.Counts = append(m.Counts, names.Tidy(name))
			}
			return nil
		}),
		count("early_hours", i18n.Message("Early booking"), &m.EarlyHours).unit("hours").placeholder("None"),
		count("reminder_days", i18n.Message("Remind before the end"), &m.ReminderDays).unit("days").placeholder("Up to 14"),
		check("shared", i18n.Message("Holds at all our cinemas that have it"), &m.Shared),
		check("counter_only", i18n.Message("Counter only"), &m.CounterOnly), check("closed", i18n.Message("No longer sold"), &m.Closed),
	})
}
