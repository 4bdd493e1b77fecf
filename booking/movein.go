package booking

import (
	"fmt"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// MovedIn is what an import from an earlier system did, or would do.
type MovedIn struct {
	Customers   Granted `json:"customers"`
	Balances    Granted `json:"balances" doc:"The customers who have points"`
	Points      int64   `json:"points" doc:"All that are added. Each is worth a minor unit"`
	Subscribers Granted `json:"subscribers"`
	Memberships Granted `json:"memberships"`
	Bookings    Granted `json:"bookings"`
	Tickets     int     `json:"tickets" doc:"Those of the bookings that are added"`
	Total       int64   `json:"total" doc:"What was paid for those"`
	Currency    string  `json:"currency"`

	Notes []string `json:"notes,omitempty" doc:"What was passed over"`
	// Wordings translates the Notes for Usher's own pages.
	Wordings i18n.Wordings `json:"-"`
	DryRun   bool          `json:"dry_run,omitempty"`
}

// Lines words the counts, one kind to a line.
func (m MovedIn) Lines() (lines []string) {
	money := func(amount int64) string { return catalog.FormatMoney(amount, m.Currency, "") }
	for _, kind := range []struct {
		name string
		Granted
		detail string
	}{
		{"Customers", m.Customers, ""},
		{"Balances of points", m.Balances, fmt.Sprintf(" (points: %d, worth %s)", m.Points, money(m.Points))},
		{"Newsletter consents", m.Subscribers, ""},
		{"Memberships", m.Memberships, ""},
		{"Bookings", m.Bookings, fmt.Sprintf(" (tickets: %d, sold for %s)", m.Tickets, money(m.Total))},
	} {
		switch {
		case kind.Added > 0:
			lines = append(lines, fmt.Sprintf("%s: %d new%s, %d known", kind.name, kind.Added, kind.detail, kind.Known))
		case kind.Known > 0:
			lines = append(lines, fmt.Sprintf("%s: none new, %d known", kind.name, kind.Known))
		}
	}
	return lines
}

func (m MovedIn) String() string {
	lines := append(m.Lines(), m.Notes...)
	if m.DryRun {
		lines = append(lines, "This was a dry run, so nothing was stored.")
	}
	return strings.Join(lines, "\n")
}
