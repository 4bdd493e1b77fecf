package catalog

import (
	"time"

	"github.com/usher-cinema/usher/internal/core/settings"
)

// MaxBookingSeats is the most seats in a booking at any cinema.
const MaxBookingSeats = settings.MaxBookingSeats

// Policies are a cinema's terms of sale. A zero field takes the default given beside it.
type Policies struct {
	// Each field has a row in internal/core/settings, which gives it to files, forms and the API.

	// Prices is the base price of each seat class.
	Prices map[string]int64 `json:"prices"`
	// Classes are further letters for text plans. Each class needs a price. Default: none.
	Classes ClassLetters `json:"classes,omitempty"`
	// Surcharges that match a show add up. Default: none.
	Surcharges []Surcharge `json:"surcharges,omitempty"`
	// Demand raises prices as a show fills. Default: off.
	Demand Demand `json:"demand,omitzero"`
	// TicketTypes are what a buyer chooses among. The first is the default. Default: "adult" alone.
	TicketTypes []TicketType `json:"ticket_types,omitempty"`
	// FamilyTickets are sets of tickets for one price. Default: none.
	FamilyTickets []FamilyTicket `json:"family_tickets,omitempty"`
	// PriceRules choose a price list for a show that names none. The first that it meets applies. Default: none.
	PriceRules []PriceRule `json:"price_rules,omitempty"`
	// Formats bring a surcharge or a compulsory add-on. Default: none.
	Formats []Format `json:"formats,omitempty"`
	// Tax is the rate on tickets, while no TaxBands are in force.
	Tax Percent `json:"tax,omitempty"`
	// TaxBands tax tickets by what is paid for them, in named parts. Default: none.
	TaxBands []TaxBand `json:"tax_bands,omitempty"`
	// TaxClasses are the taxes that other things, and movies, can name. Default: none.
	TaxClasses []TaxClass `json:"tax_classes,omitempty"`
	// TaxIncluded is false where tax is added to all prices at the checkout. Default: true.
	TaxIncluded *bool `json:"tax_included,omitempty"`
	// TaxCode is what invoices class tickets as, such as an SAC code.
	TaxCode string `json:"tax_code,omitempty"`
	// Fee is charged once per booking.
	Fee Fee `json:"fee,omitzero"`
	// AddOns are food, drink and the like.
	AddOns []AddOn `json:"add_ons,omitempty"`
	// Memberships are the members' schemes and passes. Default: none.
	Memberships []Membership `json:"memberships,omitempty"`
	// Channels are the terms of partners, and of any other channel that has some. Default: none.
	Channels []ChannelTerms `json:"channels,omitempty"`
	// Loyalty is the share of a payment that comes back as points, each worth one minor unit.
	Loyalty Percent `json:"loyalty,omitempty"`
	// Refunds are the tiers of the cancellation policy. Nil means 100% until two hours
	// before the show; an empty list means no refunds.
	Refunds []RefundTier `json:"refunds"`

	// Hold is how long a new hold lasts. Default: 5 minutes.
	Hold time.Duration `json:"hold"`
	// PaymentWindow is how long a hold lasts from the start of a payment. Default: 10 minutes.
	PaymentWindow time.Duration `json:"payment_window"`
	// MaxHold caps that extension, counted from when the hold was made. Default: 15 minutes.
	MaxHold time.Duration `json:"max_hold"`
	// MaxSeats is the most that one booking may have. Default: 10.
	MaxSeats int `json:"max_seats"`
	// SalesClose is how long before the start sales end; negative for after it. Default: at the start.
	SalesClose time.Duration `json:"sales_close,omitempty"`
	// HeldPerBuyer is the most seats of a show that one buyer may have on hold at once. Default: twice MaxSeats.
	HeldPerBuyer int `json:"held_per_buyer,omitempty"`
	// HeldPerAddress is the same for all members of the public behind one network address.
	// Default: a tenth of the room, and no less than HeldPerBuyer.
	HeldPerAddress int `json:"held_per_address,omitempty"`
	// ReservedShare is the part of a room that the public may reserve for the counter. Default: half, and no less than MaxSeats.
	ReservedShare Percent `json:"reserved_share,omitempty"`
	// ReservedPerBuyer is the most seats that one email address or phone number may have reserved, at all shows together.
	// Default: twice MaxSeats.
	ReservedPerBuyer int `json:"reserved_per_buyer,omitempty"`
	// ReservedPerAddress is the same for one network address. Default: four times MaxSeats, and at one show half of ReservedShare.
	ReservedPerAddress int `json:"reserved_per_address,omitempty"`
	// NoLoneSeats refuses hand-picked seats that needlessly leave one free seat on its own.
	NoLoneSeats bool `json:"no_lone_seats,omitempty"`
	// CompanionRelease is how long before the start a companion seat goes on sale
	// without its wheelchair space. Default: 2 hours.
	CompanionRelease time.Duration `json:"companion_release"`
	// Payments names the payment accounts that buyers may use, and "counter" to let them pay
	// at the cinema. Default: each provider's main account, and not the counter.
	Payments []string `json:"payments,omitempty"`
	// Tenders name the ways in which staff take money. "cash" is what a drawer holds, and
	// "invoice" gives tickets that are paid for later. Default: cash, card and invoice.
	Tenders Tenders `json:"tenders,omitempty"`
	// GiftCards are the amounts that the shop and the till suggest. The public can buy any amount from the
	// least to the greatest. Default: none, and then only staff and programs sell gift cards.
	GiftCards Amounts `json:"gift_cards,omitempty"`
	// Accounts are the codes that the journal's accounts have in the cinema's own books. Default: none.
	Accounts AccountCodes `json:"accounts,omitempty"`

	// Address and Seller are what invoices say, and the cinema's page has the address too. Default: no address, and the cinema as its own seller.
	Address string `json:"address,omitempty"`
	Seller  Seller `json:"seller,omitzero"`

	// Directions, Access and Phone are for the cinema's page. Default: none.
	Directions string `json:"directions,omitempty"`
	Access     string `json:"access,omitempty"`
	Phone      string `json:"phone,omitempty"`
	// Postcode, Region and Country tell search engines where the Address is. Default: none.
	Postcode string `json:"postcode,omitempty"`
	Region   string `json:"region,omitempty"`
	Country  string `json:"country,omitempty"`

	// Adverts run from a show's start until its film, and Cleaning follows the film.
	// A screen is in use for both. Default: none.
	Adverts  time.Duration `json:"adverts,omitempty"`
	Cleaning time.Duration `json:"cleaning,omitempty"`
	// DayStart is when a business day begins on the clock, as an offset from midnight. Default: 05:00.
	DayStart *time.Duration `json:"day_start,omitempty"`
	// WeekStart is the first day of the programme's and the distributors' week. Default: Friday.
	WeekStart *time.Weekday `json:"week_start,omitempty"`
}

// WithDefaults returns p with every unset field filled in.
func (p Policies) WithDefaults() Policies {
	maxHoldGiven := p.MaxHold != 0
	for s, field := range settings.Of(&p) {
		s.FillIn(field)
	}
	if !maxHoldGiven {
		p.MaxHold = max(p.MaxHold, p.Hold)
	}
	if !p.AddsTax() {
		p.TaxIncluded = nil // so that true is stored as the default is
	}
	p.Channels = withTidyNames(p.Channels)
	if p.Refunds == nil {
		p.Refunds = []RefundTier{{Before: 2 * time.Hour, Percent: 100}}
	}
	if len(p.TicketTypes) == 0 {
		p.TicketTypes = []TicketType{{Name: "adult"}}
	}
	return p
}

// Surcharge changes the price of shows that start on certain days, at certain local times, or both.
type Surcharge struct {
	// Days are business days, and none is every day.
	Days []time.Weekday `json:"days,omitempty"`
	// From and Until are wall-clock times, as offsets from midnight. From is included and Until is not.
	// Zero is the start of the business day for From, and its end for Until, whose midnight is 24 hours.
	// An Until before From wraps past midnight, and hours that end by DayStart are in the night after Days.
	From  time.Duration `json:"from,omitempty"`
	Until time.Duration `json:"until,omitempty"`
	// Percent may be negative.
	Percent Percent `json:"percent"`
}

// Demand is a surcharge that grows evenly from nothing, when From percent of the seats
// are taken, to Cap percent in a full house.
type Demand struct {
	From Percent `json:"from"`
	Cap  Percent `json:"cap"`
}

// Fee is a booking fee.
type Fee struct {
	Amount   int64   `json:"amount"`
	Tax      Percent `json:"tax,omitempty"`
	TaxClass string  `json:"tax_class,omitempty" doc:"One of the cinema's, in place of tax"`
	TaxCode  string  `json:"tax_code,omitempty" doc:"What invoices class it as, such as an HSN or SAC code"`
}

// AddOn is something sold along with tickets, or alone at the till.
type AddOn struct {
	Name        string  `json:"name"`
	Price       int64   `json:"price"`
	Tax         Percent `json:"tax,omitempty"`
	TaxClass    string  `json:"tax_class,omitempty" doc:"One of the cinema's, in place of tax"`
	TaxCode     string  `json:"tax_code,omitempty" doc:"What invoices class it as, such as an HSN or SAC code"`
	Group       string  `json:"group,omitempty" doc:"The heading that it stands under on the till"`
	CounterOnly bool    `json:"counter_only,omitempty" doc:"Only staff can sell it"`
}

// RefundTier returns Percent of the price to a buyer who cancels at least Before ahead of the show.
type RefundTier struct {
	Before  time.Duration `json:"before"`
	Percent Percent       `json:"percent"`
}
