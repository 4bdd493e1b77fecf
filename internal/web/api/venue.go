package api

import (
	"math"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// venue is a cinema with all of its policies. It is [catalog.Venue] with lengths of time in seconds.
type venue struct {
	ID       catalog.ID `json:"id,omitempty" doc:"Ignored in a request"`
	Name     string     `json:"name"`
	City     string     `json:"city"`
	Timezone string     `json:"timezone" doc:"IANA name, such as Asia/Kolkata"`
	Currency string     `json:"currency" doc:"ISO 4217, such as INR"`
	Locale   string     `json:"locale,omitempty" doc:"BCP 47, such as en-IN"`

	Prices      map[string]int64     `json:"prices" doc:"By seat class"`
	Surcharges  []priceRule          `json:"surcharges,omitempty"`
	Demand      catalog.Demand       `json:"demand,omitzero"`
	TicketTypes []catalog.TicketType `json:"ticket_types,omitempty" doc:"The first is the default"`
	Tax         catalog.Percent      `json:"tax,omitempty"`
	Fee         catalog.Fee          `json:"fee,omitzero"`
	AddOns      []catalog.AddOn      `json:"add_ons,omitempty"`
	Loyalty     catalog.Percent      `json:"loyalty,omitempty"`
	Refunds     []refundTier         `json:"refunds,omitzero" doc:"An empty list means no refunds. Default: 100% until two hours before"`
	Payments    []string             `json:"payments,omitempty" doc:"Payment accounts, and counter. Default: each provider's main account"`

	Hold             int64 `json:"hold_seconds,omitempty"`
	PaymentWindow    int64 `json:"payment_window_seconds,omitempty"`
	MaxHold          int64 `json:"max_hold_seconds,omitempty"`
	SalesClose       int64 `json:"sales_close_seconds,omitempty" doc:"Before the start; negative for after it"`
	CompanionRelease int64 `json:"companion_release_seconds,omitempty"`
	Adverts          int64 `json:"adverts_seconds,omitempty"`
	Cleaning         int64 `json:"cleaning_seconds,omitempty"`

	MaxSeats       int           `json:"max_seats,omitempty"`
	HeldPerBuyer   int           `json:"held_per_buyer,omitempty"`
	HeldPerAddress int           `json:"held_per_address,omitempty"`
	NoLoneSeats    bool          `json:"no_lone_seats,omitempty"`
	DayStart       *int64        `json:"day_start_seconds,omitempty" doc:"From midnight. Default: 05:00"`
	WeekStart      *time.Weekday `json:"week_start,omitempty" doc:"0 is Sunday. Default: Friday"`

	ReservedShare      catalog.Percent `json:"reserved_share,omitempty" doc:"The part of a room that the public may reserve. Default: 50"`
	ReservedPerBuyer   int             `json:"reserved_per_buyer,omitempty"`
	ReservedPerAddress int             `json:"reserved_per_address,omitempty"`
}

// priceRule is a surcharge.
type priceRule struct {
	Days    []time.Weekday  `json:"days,omitempty" doc:"0 is Sunday. Default: every day"`
	From    int64           `json:"from_seconds,omitempty" doc:"From midnight"`
	Until   int64           `json:"until_seconds,omitempty" doc:"From midnight. Default: the end of the business day"`
	Percent catalog.Percent `json:"percent"`
}

func toSeconds(d time.Duration) int64 { return int64(d / time.Second) }

// fromSeconds keeps a huge number huge, for the catalog to refuse, where multiplying would overflow.
func fromSeconds(n int64) time.Duration {
	return time.Duration(min(max(n, math.MinInt32), math.MaxInt32)) * time.Second
}

func venueOf(c *catalog.Cinema) venue {
	v := venue{
		ID: c.ID, Name: c.Name, City: c.City, Timezone: c.Zone.String(), Currency: c.Currency, Locale: c.Locale,
		Prices: c.Venue().Prices, Demand: c.Demand, TicketTypes: c.TicketTypes, Tax: c.Tax, Fee: c.Fee, AddOns: c.AddOns,
		Loyalty: c.Loyalty, Refunds: []refundTier{}, Payments: c.Payments,
		Hold: toSeconds(c.Hold), PaymentWindow: toSeconds(c.PaymentWindow), MaxHold: toSeconds(c.MaxHold), SalesClose: toSeconds(c.SalesClose),
		CompanionRelease: toSeconds(c.CompanionRelease), Adverts: toSeconds(c.Adverts), Cleaning: toSeconds(c.Cleaning),
		MaxSeats: c.MaxSeats, HeldPerBuyer: c.HeldPerBuyer, HeldPerAddress: c.HeldPerAddress, NoLoneSeats: c.NoLoneSeats,
		ReservedShare: c.ReservedShare, ReservedPerBuyer: c.ReservedPerBuyer, ReservedPerAddress: c.ReservedPerAddress,
		DayStart: new(toSeconds(c.DayClock())), WeekStart: new(c.FirstWeekday()),
	}
	for _, s := range c.Surcharges {
		v.Surcharges = append(v.Surcharges, priceRule{s.Days, toSeconds(s.From), toSeconds(s.Until), s.Percent})
	}
	for _, tier := range c.Refunds {
		v.Refunds = append(v.Refunds, refundTier{toSeconds(tier.Before), tier.Percent})
	}
	return v
}

func (v venue) described() catalog.Venue {
	p := catalog.Policies{
		Prices: v.Prices, Demand: v.Demand, TicketTypes: v.TicketTypes, Tax: v.Tax, Fee: v.Fee, AddOns: v.AddOns, Loyalty: v.Loyalty, Payments: v.Payments,
		Hold: fromSeconds(v.Hold), PaymentWindow: fromSeconds(v.PaymentWindow), MaxHold: fromSeconds(v.MaxHold), SalesClose: fromSeconds(v.SalesClose),
		CompanionRelease: fromSeconds(v.CompanionRelease), Adverts: fromSeconds(v.Adverts), Cleaning: fromSeconds(v.Cleaning),
		MaxSeats: v.MaxSeats, HeldPerBuyer: v.HeldPerBuyer, HeldPerAddress: v.HeldPerAddress, NoLoneSeats: v.NoLoneSeats, WeekStart: v.WeekStart,
		ReservedShare: v.ReservedShare, ReservedPerBuyer: v.ReservedPerBuyer, ReservedPerAddress: v.ReservedPerAddress,
	}
	if v.DayStart != nil {
		p.DayStart = new(fromSeconds(*v.DayStart))
	}
	for _, s := range v.Surcharges {
		p.Surcharges = append(p.Surcharges, catalog.Surcharge{Days: s.Days, From: fromSeconds(s.From), Until: fromSeconds(s.Until), Percent: s.Percent})
	}
	if v.Refunds != nil {
		p.Refunds = []catalog.RefundTier{}
	}
	for _, tier := range v.Refunds {
		p.Refunds = append(p.Refunds, catalog.RefundTier{Before: fromSeconds(tier.BeforeSeconds), Percent: tier.Percent})
	}
	return catalog.Venue{Name: v.Name, City: v.City, Timezone: v.Timezone, Currency: v.Currency, Locale: v.Locale, Policies: p}
}
