package settings

import (
	"time"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// The tabs of the office's set-up that have settings.
const (
	PricesTab   = "Prices"
	PoliciesTab = "Policies"
	SnacksTab   = "Snacks"
	MembersTab  = "Memberships"
	ChannelsTab = "Channels"
	VisitorsTab = "Visitors"
	SellerTab   = "Seller"
	AccountsTab = "Accounts"
)

// Values of the table that rules use as well.
const (
	MaxBookingSeats  = 1000
	DefaultDayStart  = 5 * time.Hour
	DefaultWeekStart = time.Friday
)

const (
	day  = 24 * time.Hour
	year = 366 * day
)

// Table has a row for each field of catalog.Policies, in the order of the office's forms.
var Table = []Section{
	{
		Tab: PricesTab, Title: text("Seats"),
		Hint: text("The base price of each class of seat. Add as many classes as your rooms have. " +
			"Bookings keep the prices that they were made at."),
		Settings: []Setting{{Key: "prices", Label: text("Seat prices"), APIDoc: "By seat class"}},
	},
	{
		Tab: PricesTab, Title: text("Letters for text plans"),
		Hint: text("Needed only if you type your plans, in which r is regular, p premium and l recliner. " +
			"Changing a letter changes no plan that is saved."),
		Settings: []Setting{{Key: "classes", Label: text("Further letters"), APIDoc: "The class of each further letter in text plans"}},
	},
	{
		Tab: PricesTab, Title: text("Ticket types"),
		Hint: text("Buyers choose among these, and the first that they can buy is chosen for them. −30 takes 30%% off the seat’s price. " +
			"A fixed price is not changed by days, times or demand. With no box ticked under “Sold only”, a type is sold everywhere."),
		Settings: []Setting{{Key: "ticket_types", Label: text("Ticket types"), APIDoc: "The first is the default"}},
	},
	{
		Tab: PricesTab, Title: text("Family tickets"),
		Hint:     text("A booking that has the tickets, in one class, gets them for this price wherever that is less."),
		Settings: []Setting{{Key: "family_tickets", Label: text("Family tickets"), APIDoc: "Sets of tickets for one price"}},
	},
	{
		Tab: PricesTab, Title: text("When a price list applies"),
		Hint: text("The first row that a show meets chooses its list, unless the show names one. An empty box holds for every show. " +
			"Add the lists themselves under Price lists, in the menu."),
		Settings: []Setting{
			{Key: "price_rules", Label: text("Price rules"), APIDoc: "The first that a show meets chooses its price list, unless it names one"},
		},
	},
	{
		Tab: PricesTab, Title: text("Formats"),
		Hint: text("For shows in a format such as 3D. The surcharge is added to each ticket that is not free. " +
			"The extra, from the Snacks tab, is sold with every ticket and is no part of the film’s gross."),
		Settings: []Setting{{Key: "formats", Label: text("Formats"), APIDoc: "What shows in a format cost on top"}},
	},
	{
		Tab: PricesTab, Title: text("Surcharges and reductions"),
		Hint: text("All that match a show’s start add up. No days means every day, and no times all day, with its night. " +
			"From 22:00 until 02:00 runs on into the next morning."),
		Settings: []Setting{{Key: "surcharges", Label: text("Surcharges")}},
	},
	{
		Tab: PricesTab, Title: text("Demand"), Hint: text("Prices can rise evenly as a show fills. Leave both empty to keep them steady."),
		Settings: []Setting{{Key: "demand", Label: text("Rise once this full")}},
	},
	{Tab: PricesTab, Title: text("Tax and fee"), Settings: []Setting{
		{
			Key: "tax_included", Default: true, Label: text("All prices"), Hint: text("If before tax, it is added at the checkout."),
			APIDoc: "False adds tax to the listed prices at the checkout. Default: true",
		},
		{Key: "tax", Max: 100, Label: text("Tax included in tickets"), Placeholder: i18n.Raw("0"), Hint: text("Unless tax bands apply.")},
		{Key: "tax_code", Label: text("Tax code of tickets"), Hint: text("For invoices, such as an SAC code.")},
		{Key: "fee", Label: text("Booking fee"), Placeholder: text("None"), Hint: text("Once for each booking, and not at the counter.")},
	}},
	{
		Tab: PricesTab, Title: text("Tax bands for tickets"),
		Hint: text("For a tax that has parts, goes by the price or changes on a date. A ticket gets the first row that covers what is paid for it, " +
			"with tax. For GST of 5%% up to 100 before tax and 18%% above, enter 105 and “CGST 2.5; SGST 2.5”, " +
			"and then a row with only “CGST 9; SGST 9”. Rows with a date replace the others for sales from that day."),
		Settings: []Setting{{Key: "tax_bands", Label: text("Tax bands"), APIDoc: "In place of tax. The first that covers what is paid applies"}},
	},
	{
		Tab: PricesTab, Title: text("Tax classes"),
		Hint: text("The same for other things. Save a class such as “Food”, and then choose it for a snack, the fee, a membership or a film. " +
			"Repeat a name for a further band or date. Enter “none” for no tax."),
		Settings: []Setting{{Key: "tax_classes", Label: text("Tax classes"), APIDoc: "The bands of the taxes that a tax_class can name"}},
	},
	{
		Tab: PoliciesTab, Title: text("Refunds"),
		Hint: text("What a buyer gets back by cancelling at least so long before the show, such as “2 days” or “20 minutes”. " +
			"With no rows there are no refunds. Paid bookings keep the terms that they were sold under."),
		Settings: []Setting{
			{Key: "refunds", Label: text("Refunds"), APIDoc: "An empty list means no refunds. Default: 100% until two hours before"},
		},
	},
	{Tab: PoliciesTab, Title: text("Paying"), Settings: []Setting{
		{
			Key: "payments", Label: text("Ways to pay online"),
			Hint:   text("Once you have changed these, an account that is set up later must be ticked here too."),
			APIDoc: "Payment accounts, and counter. Default: each provider's main account",
		},
		{
			Key: "loyalty", Max: 100, Label: text("Loyalty points"), Placeholder: text("None"),
			Hint: text("The share of a payment that a buyer can spend on a later one."),
		},
	}},
	{
		Tab: PoliciesTab, Title: text("Tenders"),
		Hint: text("The ways in which staff take money. “cash” is what a drawer holds, " +
			"and “invoice” gives tickets that are paid for later. With no rows they are cash, card and invoice."),
		Settings: []Setting{{Key: "tenders", Label: text("Tenders"), APIDoc: "Default: cash, card and invoice"}},
	},
	{
		Tab: PoliciesTab, Title: text("Gift cards"),
		Hint: text("The amounts to suggest. Online, a buyer can choose any from the least to the greatest. " +
			"With no rows only staff sell gift cards."),
		Settings: []Setting{{Key: "gift_cards", Label: text("Gift cards"), APIDoc: "The amounts that the shop and the till suggest"}},
	},
	{Tab: PoliciesTab, Title: text("Holding seats"), Settings: []Setting{
		{Key: "hold", Default: 5 * time.Minute, Max: day, Label: text("A new hold lasts")},
		{Key: "payment_window", Default: 10 * time.Minute, Max: day, Label: text("Time to pay"), Hint: text("From the start of a payment.")},
		{Key: "max_hold", Default: 15 * time.Minute, Max: day, FitsHold: true, Label: text("The longest hold"), Hint: text("With the time to pay.")},
		{
			Key: "sales_close", Min: -day, Max: year, Label: text("Online sales end"), Placeholder: i18n.Raw("0"),
			Hint: text("Before the start. −15 sells until 15 minutes after it."), APIDoc: "Before the start; negative for after it",
		},
	}},
	{Tab: PoliciesTab, Title: text("Seat rules"), Hint: text("The counter is bound by none of these."), Settings: []Setting{
		{Key: "max_seats", Default: 10, Max: MaxBookingSeats, Label: text("Most seats in a booking")},
		{Key: "held_per_buyer", FitsBooking: true, Label: text("Most held by one buyer"), Placeholder: text("Twice a booking’s")},
		{Key: "held_per_address", FitsBooking: true, Label: text("Most held from one network"), Placeholder: text("A tenth of the room")},
		{
			Key: "companion_release", Default: 2 * time.Hour, Max: year, InWords: true,
			Label: text("Companion seats go to anybody"), Hint: text("This long before the show."),
		},
		{Key: "no_lone_seats", Label: text("Refuse a choice that leaves one seat on its own")},
	}},
	{
		Tab: PoliciesTab, Title: text("Reserving for the counter"), Hint: text("Seats that are reserved online and not yet paid for."),
		Settings: []Setting{
			{
				Key: "reserved_share", Max: 100, Label: text("Most of a room"), Placeholder: i18n.Raw("50"),
				APIDoc: "The part of a room that the public may reserve. Default: 50",
			},
			{
				Key: "reserved_per_buyer", FitsBooking: true, Label: text("Most reserved by one buyer"),
				Placeholder: text("Twice a booking’s"), Hint: text("At all shows together."),
			},
			{
				Key: "reserved_per_address", FitsBooking: true, Label: text("Most reserved from one network"),
				Placeholder: text("Four bookings’"), Hint: text("At all shows together."),
			},
		},
	},
	{Tab: PoliciesTab, Title: text("The day and the week"), Settings: []Setting{
		{Key: "adverts", Max: 2 * time.Hour, Label: text("Adverts"), Placeholder: i18n.Raw("0"), Hint: text("From a show’s start to its film.")},
		{Key: "cleaning", Max: 2 * time.Hour, Label: text("Cleaning"), Placeholder: i18n.Raw("0"), Hint: text("After the film, before the next show.")},
		{
			Key: "day_start", Default: DefaultDayStart, Max: 12 * time.Hour, Label: text("The business day begins"),
			Hint: text("An earlier show counts for the day before."), APIDoc: "From midnight. Default: 05:00",
		},
		{
			Key: "week_start", Default: DefaultWeekStart, Label: text("The week begins"),
			Hint: text("For the programme and the distributors."), APIDoc: "0 is Sunday. Default: Friday",
		},
	}},
	{
		Tab: VisitorsTab, Title: text("The cinema’s page"), Hint: text("What visitors read about it in the shop. Its address is on the Seller tab."),
		Settings: []Setting{
			{
				Key: "directions", Max: 1000, Paragraph: true,
				Label: text("Getting there"), Hint: text("Buses, trains and parking."), APIDoc: "How to get there",
			},
			{
				Key: "access", Max: 1000, Paragraph: true, Label: text("Access"), Hint: text("Steps, lifts, toilets, hearing loops and assistance dogs."),
				APIDoc: "What disabled visitors need to know",
			},
			{Key: "phone", Label: text("Phone"), APIDoc: "For visitors to call"},
		},
	},
	{
		Tab: VisitorsTab, Title: text("For search engines"), Hint: text("With the address, these put the shows on the map."),
		Settings: []Setting{
			{Key: "postcode", Label: text("Postcode")},
			{Key: "region", Label: text("State or region")},
			{Key: "country", Label: text("Country"), Hint: text("Best as two letters, such as IN or GB."), APIDoc: "Best as two letters, such as IN"},
		},
	},
	{
		Tab: SellerTab, Title: text("What invoices say"),
		Hint: text("Every paid order gets an invoice with these. Cinemas with the same tax number and prefix share their numbers. " +
			"Another tax number or prefix begins a new series, and no change touches an invoice that is issued."),
		Settings: []Setting{
			{Key: "seller", Label: text("Legal name"), Placeholder: text("The cinema’s"), APIDoc: "Whom invoices come from. Default: the cinema itself"},
		},
	},
	{
		Tab: SellerTab, Title: text("Where it is"),
		Settings: []Setting{
			{Key: "address", Max: 300, Label: text("Address"), Hint: text("The shop has it too."), APIDoc: "One line, for invoices and the shop"},
		},
	},
	{
		Tab: AccountsTab, Title: text("Account codes"),
		Hint: text("The codes or names that the journal’s accounts have in your own books. Reports, Journal lists the accounts in use. " +
			"A code holds for the accounts beneath its own: one for “liabilities:tax” covers every rate, " +
			"unless “liabilities:tax:7%%” has another."),
		Settings: []Setting{{Key: "accounts", Label: text("Account codes"), APIDoc: "The code of each of the journal's accounts, such as income:tickets"}},
	},
	{
		Tab: MembersTab, Title: text("Memberships and passes"),
		Hint: text("Add one here. Then, under Prices, add the ticket types that require it: a members’ price, or a price of 0 for a pass. " +
			"While it has members it cannot be renamed or removed, but you can tick “No longer sold”."),
		Settings: []Setting{{Key: "memberships", Label: text("Memberships")}},
	},
	{
		Tab: ChannelsTab, Title: text("Partners and other channels"),
		Hint: text("A row gives a channel its terms for the shows that meet the row’s conditions, and the first such row applies. " +
			"A partner with rows here sells no other show. Name it as its key does, under Connections. " +
			"Rows named “online” or “counter” give a quota or kept seats to your own shop or counter."),
		Settings: []Setting{{Key: "channels", Label: text("Channels"), APIDoc: "For each channel, the first terms that a show meets apply"}},
	},
	{
		Tab: SnacksTab, Title: text("Snacks"),
		Hint:     text("Food, drink and anything else that is sold along with tickets. Tax classes are set up under Prices."),
		Settings: []Setting{{Key: "add_ons", Label: text("Snacks")}},
	},
}

func text(message string) i18n.Text { return i18n.Message(message) }
