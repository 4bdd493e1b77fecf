package setup

import (
	"errors"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/walltime"
	"github.com/usher-cinema/usher/internal/web/office"
)

func (p pages) policies(c *office.Call, v *catalog.Venue) form {
	dayStart := v.DayClock()
	return form{
		{
			Title: "Refunds",
			Hint:  "What a buyer gets back by cancelling at least so long before the show, such as “2 days” or “20 minutes”. With no rows there are no refunds. Paid bookings keep the terms that they were sold under.",
			Fields: []*field{sliceOf("refunds", "Refunds", &v.Refunds, func(t *catalog.RefundTier) []*field {
				return []*field{span("before", "Time before the show", &t.Before).orZero(walltime.InWords(0)), percent("percent", "Paid back", &t.Percent).orZero("0")}
			})},
		},
		{Title: "Paying", Fields: []*field{
			p.payments(c, v),
			percent("loyalty", "Loyalty points", &v.Loyalty).otherwise("None").hint("The share of a payment that a buyer can spend on a later one."),
		}},
		{Title: "Holding seats", Fields: []*field{
			positive(minutes("hold", "A new hold lasts", &v.Hold), &v.Hold),
			positive(minutes("payment_window", "Time to pay", &v.PaymentWindow), &v.PaymentWindow).hint("From the start of a payment."),
			positive(minutes("max_hold", "The longest hold", &v.MaxHold), &v.MaxHold).hint("With the time to pay."),
			minutes("sales_close", "Online sales end", &v.SalesClose).signed().otherwise("0").hint("Before the start. −15 sells until 15 minutes after it."),
		}},
		{Title: "Seat rules", Hint: "The counter is bound by none of these.", Fields: []*field{
			count("max_seats", "Most seats in a booking", &v.MaxSeats).required(),
			count("held_per_buyer", "Most held by one buyer", &v.HeldPerBuyer).otherwise("Twice a booking’s"),
			count("held_per_address", "Most held from one network", &v.HeldPerAddress).otherwise("A tenth of the room"),
			positive(span("companion_release", "Companion seats go to anybody", &v.CompanionRelease), &v.CompanionRelease).hint("This long before the show."),
			check("no_lone_seats", "Refuse a choice that leaves one seat on its own", &v.NoLoneSeats),
		}},
		{Title: "Reserving for the counter", Hint: "Seats that are reserved online and not yet paid for.", Fields: []*field{
			percent("reserved_share", "Most of a room", &v.ReservedShare).otherwise("50"),
			count("reserved_per_buyer", "Most reserved by one buyer", &v.ReservedPerBuyer).otherwise("Twice a booking’s").hint("At all shows together."),
			count("reserved_per_address", "Most reserved from one network", &v.ReservedPerAddress).otherwise("Four bookings’").hint("At all shows together."),
		}},
		{Title: "The day and the week", Fields: []*field{
			minutes("adverts", "Adverts", &v.Adverts).otherwise("0").hint("From a show’s start to its film."),
			minutes("cleaning", "Cleaning", &v.Cleaning).otherwise("0").hint("After the film, before the next show."),
			clock("day_start", "The business day begins", &dayStart).orZero("00:00").hint("An earlier show counts for the day before.").then(func(string) error {
				v.DayStart = &dayStart
				return nil
			}),
			choice("week_start", "The week begins", weekdays(len("Wednesday")), writeWeekday(v.FirstWeekday()), func(day string) {
				v.WeekStart = new(parseWeekday(day))
			}).hint("For the programme and the distributors."),
		}},
	}
}

func (p pages) payments(c *office.Call, v *catalog.Venue) *field {
	var options []option
	for _, account := range p.Payments.Choices(v.Payments, c.Member.Everywhere()) {
		label := display.Label(account)
		if account == booking.Counter {
			label = "Pay at the counter"
		}
		options = append(options, option{account, label})
	}
	chosen, usual := v.Payments, p.Payments.Methods(&catalog.Cinema{})
	if len(chosen) == 0 {
		chosen = usual
	}
	return checks("payments", "Ways to pay online", options, chosen, func(ticked []string) error {
		// To the catalog, none means the usual ones.
		if v.Payments = ticked; len(ticked) == 0 && len(usual) > 0 {
			return errors.New("needs at least one")
		}
		return nil
	}).hint("Once you have changed these, an account that is set up later must be ticked here too.")
}
