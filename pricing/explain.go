package pricing

import (
	"fmt"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// Sheet is what tickets cost at a show now, for one buyer and channel, and why.
type Sheet struct {
	Show      catalog.ID `json:"show"`
	Currency  string     `json:"currency"`
	Channel   string     `json:"channel" doc:"online, counter, api or a partner's channel"`
	PriceList string     `json:"price_list,omitempty"`
	// Rule says which shows the rule that chose the list is for. It is empty if the show names the list itself.
	Rule     string             `json:"rule,omitempty" doc:"The shows that the rule which chose the list is for. Absent if the show names the list"`
	Tickets  []ExplainedTicket  `json:"tickets" doc:"Each ticket type in each class of the room"`
	Families []FamilyTicketCost `json:"family_tickets,omitempty" doc:"Those that cost less than their tickets singly"`
	AddOn    *catalog.AddOn     `json:"add_on,omitempty" doc:"Sold with each ticket, on top of its price"`
	Fee      int64              `json:"fee,omitempty" doc:"Charged once for each booking"`
	TaxAdded bool               `json:"tax_added,omitempty" doc:"These prices are before tax"`
	TaxBands []catalog.TaxBand  `json:"tax_bands,omitempty" doc:"Those that are in force for this show's tickets"`
}

// ExplainedTicket is the price of a ticket type in a class.
type ExplainedTicket struct {
	Class string `json:"class"`
	Type  string `json:"ticket_type"`
	Price int64  `json:"price"`
	Steps []Step `json:"steps"`
	// Unavailable says why this buyer cannot have the type, if they cannot.
	Unavailable string `json:"unavailable,omitempty" doc:"Why it cannot be bought by this buyer, through this channel"`
	// Refusal is the error that Unavailable words.
	Refusal *fault.Error `json:"-"`
}

// FamilyTicketCost is the price of a family ticket in a class.
type FamilyTicketCost struct {
	Name    string         `json:"name"`
	Class   string         `json:"class"`
	Tickets map[string]int `json:"tickets" doc:"How many of each ticket type"`
	Price   int64          `json:"price"`
	Singly  int64          `json:"singly" doc:"What its tickets cost one by one"`
}

// People says who the family ticket is for, as "2 adult + 2 child".
func (f FamilyTicketCost) People() string { return display.People(f.Tickets).String() }

// Step is one thing that bears on a price.
type Step struct {
	Reason string `json:"reason"`
	Price  int64  `json:"price" doc:"After this step"`

	wording *fault.Error
}

// NewStep returns a step with a formatted reason.
func NewStep(price int64, message string, args ...any) Step {
	wording := fault.New("", message, args...)
	return Step{wording.Message, price, wording}
}

// Parts returns the format and the arguments of the reason, by which it is translated.
func (s Step) Parts() (format string, args []any) {
	if s.wording == nil {
		return "%s", []any{s.Reason}
	}
	return s.wording.Parts()
}

// Explain returns the steps by which [Standard.Price] arrives at a price.
func Explain(t Ticket) []Step {
	r := reckon(&t)
	var steps []Step
	switch {
	case r.fixed && r.typeListed:
		steps = append(steps, NewStep(r.ticket, "Fixed price of %s tickets in the list %s", t.Type.Name, r.list.Name))
	case r.fixed:
		steps = append(steps, NewStep(r.ticket, "Fixed price of %s tickets", t.Type.Name))
	case r.own:
		steps = append(steps, NewStep(r.base, "This show’s own price for %s seats", t.Seat.Class))
	case r.listed:
		steps = append(steps, NewStep(r.base, "Price of %s seats in the list %s", t.Seat.Class, r.list.Name))
	default:
		steps = append(steps, NewStep(r.base, "The cinema’s price for %s seats", t.Seat.Class))
	}
	if reasons := r.surchargeReasons(t.Show); reasons != nil {
		steps = append(steps, NewStep(r.seat, "%s", reasons))
	}
	if r.percent != 0 && r.typeListed {
		steps = append(steps, NewStep(r.ticket, "%s for %s tickets in the list %s", signed(r.percent), t.Type.Name, r.list.Name))
	} else if r.percent != 0 {
		steps = append(steps, NewStep(r.ticket, "%s for %s tickets", signed(r.percent), t.Type.Name))
	}
	if r.format != 0 {
		steps = append(steps, NewStep(r.ticket+r.format, "%s more for %s", t.Show.Cinema.FormatMoney(r.format), t.Show.Format))
	}
	return steps
}

// surchargeReasons are one step, since they are added up before they apply.
func (r *reckoning) surchargeReasons(show *catalog.Show) (reasons i18n.Text) {
	add := func(reason i18n.Text) {
		if reasons != nil {
			reason = i18n.Message("%s, and %s", reasons, reason)
		}
		reasons = reason
	}
	for _, s := range show.Cinema.Surcharges {
		if r.surcharged && startsWithin(show, s.Days, s.From, s.Until) {
			shows := Shows(catalog.PriceRule{Days: s.Days, From: s.From, Until: s.Until})
			add(i18n.Message("%s for %s|a surcharge and its shows", signed(s.Percent), shows))
		}
	}
	if r.demand != 0 {
		add(i18n.Message("%s for demand", signed(r.demand)))
	}
	return reasons
}

func signed(p catalog.Percent) string { return fmt.Sprintf("%+g%%", p) }

// Describe says which shows a rule is for, such as "3D shows on Sat, Sun until 17:00".
func Describe(rule catalog.PriceRule) string { return Shows(rule).String() }

// Shows is Describe for Usher's own pages, in any language.
func Shows(rule catalog.PriceRule) i18n.Text {
	parts := []i18n.Text{i18n.Message("shows|before what narrows them")}
	if rule.Format != "" {
		parts[0] = i18n.Message("%s shows|in a format", rule.Format)
	}
	if rule.Tag != "" {
		parts = append(parts, i18n.Message("tagged %s", rule.Tag))
	}
	var days []i18n.Text
	for _, weekday := range rule.Days {
		days = append(days, i18n.ShortWeekday(weekday))
	}
	if days != nil {
		parts = append(parts, i18n.Message("on %s|weekdays", i18n.Commas(days)))
	}
	if rule.From != 0 {
		parts = append(parts, i18n.Message("from %s|a time of day", walltime.Clock(rule.From)))
	}
	if rule.Until != 0 {
		parts = append(parts, i18n.Message("until %s|a time of day", walltime.Clock(rule.Until)))
	}
	if len(parts) == 1 && rule.Format == "" {
		return i18n.Message("all shows")
	}
	return i18n.Join(parts, " ")
}
