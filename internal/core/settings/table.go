package settings

import "time"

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
		Tab: PricesTab, Title: "Seats",
		Hint: "The base price of each class of seat. Add as many classes as your rooms have. " +
			"Bookings keep the prices that they were made at.",
		Settings: []Setting{{Key: "prices", Label: "Seat prices", APIDoc: "By seat class"}},
	},
	{
		Tab: PricesTab, Title: "Letters for text plans",
		Hint: "Needed only if you type your plans, in which r is regular, p premium and l recliner. " +
			"Changing a letter changes no plan that is saved.",
		Settings: []Setting{{Key: "classes", Label: "Further letters", APIDoc: "The class of each further letter in text plans"}},
	},
	{
		Tab: PricesTab, Title: "Ticket types",
		Hint: "Buyers choose among these, and the first that they can buy is chosen for them. −30 takes 30% off the seat’s price. " +
			"A fixed price is not changed by days, times or demand. With no box ticked under “Sold only”, a type is sold everywhere.",
		Settings: []Setting{{Key: "ticket_types", Label: "Ticket types", APIDoc: "The first is the default"}},
	},
	{
		Tab: PricesTab, Title: "Family tickets",
		Hint:     "A booking that has the tickets, in one class, gets them for this price wherever that is less.",
		Settings: []Setting{{Key: "family_tickets", Label: "Family tickets", APIDoc: "Sets of tickets for one price"}},
	},
	{
		Tab: PricesTab, Title: "When a price list applies",
		Hint: "The first row that a show meets chooses its list, unless the show names one. An empty box holds for every show. " +
			"Add the lists themselves under Price lists, in the menu.",
		Settings: []Setting{
			{Key: "price_rules", Label: "Price rules", APIDoc: "The first that a show meets chooses its price list, unless it names one"},
		},
	},
	{
		Tab: PricesTab, Title: "Formats",
		Hint: "For shows in a format such as 3D. The surcharge is added to each ticket that is not free. " +
			"The extra, from the Snacks tab, is sold with every ticket and is no part of the film’s gross.",
		Settings: []Setting{{Key: "formats", Label: "Formats", APIDoc: "What shows in a format cost on top"}},
	},
	{
		Tab: PricesTab, Title: "Surcharges and reductions",
		Hint: "All that match a show’s start add up. No days means every day, and no times all day, with its night. " +
			"From 22:00 until 02:00 runs on into the next morning.",
		Settings: []Setting{{Key: "surcharges", Label: "Surcharges"}},
	},
	{
		Tab: PricesTab, Title: "Demand", Hint: "Prices can rise evenly as a show fills. Leave both empty to keep them steady.",
		Settings: []Setting{{Key: "demand", Label: "Rise once this full"}},
	},
	{Tab: PricesTab, Title: "Tax and fee", Settings: []Setting{
		{
			Key: "tax_included", Default: true, Label: "All prices", Hint: "If before tax, it is added at the checkout.",
			APIDoc: "False adds tax to the listed prices at the checkout. Default: true",
		},
		{Key: "tax", Max: 100, Label: "Tax included in tickets", Placeholder: "0", Hint: "Unless tax bands apply."},
		{Key: "tax_code", Label: "Tax code of tickets", Hint: "For invoices, such as an SAC code."},
		{Key: "fee", Label: "Booking fee", Placeholder: "None", Hint: "Once for each booking, and not at the counter."},
	}},
	{
		Tab: PricesTab, Title: "Tax bands for tickets",
		Hint: "For a tax that has parts, goes by the price or changes on a date. A ticket gets the first row that covers what is paid for it, " +
			"with tax. For GST of 5% up to 100 before tax and 18% above, enter 105 and “CGST 2.5; SGST 2.5”, " +
			"and then a row with only “CGST 9; SGST 9”. Rows with a date replace the others for sales from that day.",
		Settings: []Setting{{Key: "tax_bands", Label: "Tax bands", APIDoc: "In place of tax. The first that covers what is paid applies"}},
	},
	{
		Tab: PricesTab, Title: "Tax classes",
		Hint: "The same for other things. Save a class such as “Food”, and then choose it for a snack, the fee, a membership or a film. " +
			"Repeat a name for a further band or date. Enter “none” for no tax.",
		Settings: []Setting{{Key: "tax_classes", Label: "Tax classes", APIDoc: "The bands of the taxes that a tax_class can name"}},
	},
	{
		Tab: PoliciesTab, Title: "Refunds",
		Hint: "What a buyer gets back by cancelling at least so long before the show, such as “2 days” or “20 minutes”. " +
			"With no rows there are no refunds. Paid bookings keep the terms that they were sold under.",
		Settings: []Setting{
			{Key: "refunds", Label: "Refunds", APIDoc: "An empty list means no refunds. Default: 100% until two hours before"},
		},
	},
	{Tab: PoliciesTab, Title: "Paying", Settings: []Setting{
		{
			Key: "payments", Label: "Ways to pay online",
			Hint:   "Once you have changed these, an account that is set up later must be ticked here too.",
			APIDoc: "Payment accounts, and counter. Default: each provider's main account",
		},
		{
			Key: "loyalty", Max: 100, Label: "Loyalty points", Placeholder: "None",
			Hint: "The share of a payment that a buyer can spend on a later one.",
		},
	}},
	{
		Tab: PoliciesTab, Title: "Tenders",
		Hint: "The ways in which staff take money. “cash” is what a drawer holds, " +
			"and “invoice” gives tickets that are paid for later. With no rows they are cash, card and invoice.",
		Settings: []Setting{{Key: "tenders", Label: "Tenders", APIDoc: "Default: cash, card and invoice"}},
	},
	{
		Tab: PoliciesTab, Title: "Gift cards",
		Hint: "The amounts to suggest. Online, a buyer can choose any from the least to the greatest. " +
			"With no rows only staff sell gift cards.",
		Settings: []Setting{{Key: "gift_cards", Label: "Gift cards", APIDoc: "The amounts that the shop and the till suggest"}},
	},
	{Tab: PoliciesTab, Title: "Holding seats", Settings: []Setting{
		{Key: "hold", Default: 5 * time.Minute, Max: day, Label: "A new hold lasts"},
		{Key: "payment_window", Default: 10 * time.Minute, Max: day, Label: "Time to pay", Hint: "From the start of a payment."},
		{Key: "max_hold", Default: 15 * time.Minute, Max: day, FitsHold: true, Label: "The longest hold", Hint: "With the time to pay."},
		{
			Key: "sales_close", Min: -day, Max: year, Label: "Online sales end", Placeholder: "0",
			Hint: "Before the start. −15 sells until 15 minutes after it.", APIDoc: "Before the start; negative for after it",
		},
	}},
	{Tab: PoliciesTab, Title: "Seat rules", Hint: "The counter is bound by none of these.", Settings: []Setting{
		{Key: "max_seats", Default: 10, Max: MaxBookingSeats, Label: "Most seats in a booking"},
		{Key: "held_per_buyer", FitsBooking: true, Label: "Most held by one buyer", Placeholder: "Twice a booking’s"},
		{Key: "held_per_address", FitsBooking: true, Label: "Most held from one network", Placeholder: "A tenth of the room"},
		{
			Key: "companion_release", Default: 2 * time.Hour, Max: year, InWords: true,
			Label: "Companion seats go to anybody", Hint: "This long before the show.",
		},
		{Key: "no_lone_seats", Label: "Refuse a choice that leaves one seat on its own"},
	}},
	{
		Tab: PoliciesTab, Title: "Reserving for the counter", Hint: "Seats that are reserved online and not yet paid for.",
		Settings: []Setting{
			{
				Key: "reserved_share", Max: 100, Label: "Most of a room", Placeholder: "50",
				APIDoc: "The part of a room that the public may reserve. Default: 50",
			},
			{
				Key: "reserved_per_buyer", FitsBooking: true, Label: "Most reserved by one buyer",
				Placeholder: "Twice a booking’s", Hint: "At all shows together.",
			},
			{
				Key: "reserved_per_address", FitsBooking: true, Label: "Most reserved from one network",
				Placeholder: "Four bookings’", Hint: "At all shows together.",
			},
		},
	},
	{Tab: PoliciesTab, Title: "The day and the week", Settings: []Setting{
		{Key: "adverts", Max: 2 * time.Hour, Label: "Adverts", Placeholder: "0", Hint: "From a show’s start to its film."},
		{Key: "cleaning", Max: 2 * time.Hour, Label: "Cleaning", Placeholder: "0", Hint: "After the film, before the next show."},
		{
			Key: "day_start", Default: DefaultDayStart, Max: 12 * time.Hour, Label: "The business day begins",
			Hint: "An earlier show counts for the day before.", APIDoc: "From midnight. Default: 05:00",
		},
		{
			Key: "week_start", Default: DefaultWeekStart, Label: "The week begins",
			Hint: "For the programme and the distributors.", APIDoc: "0 is Sunday. Default: Friday",
		},
	}},
	{
		Tab: VisitorsTab, Title: "The cinema’s page", Hint: "What visitors read about it in the shop. Its address is on the Seller tab.",
		Settings: []Setting{
			{Key: "directions", Max: 1000, Paragraph: true, Label: "Getting there", Hint: "Buses, trains and parking.", APIDoc: "How to get there"},
			{
				Key: "access", Max: 1000, Paragraph: true, Label: "Access", Hint: "Steps, lifts, toilets, hearing loops and assistance dogs.",
				APIDoc: "What disabled visitors need to know",
			},
			{Key: "phone", Label: "Phone", APIDoc: "For visitors to call"},
		},
	},
	{
		Tab: VisitorsTab, Title: "For search engines", Hint: "With the address, these put the shows on the map.",
		Settings: []Setting{
			{Key: "postcode", Label: "Postcode"},
			{Key: "region", Label: "State or region"},
			{Key: "country", Label: "Country", Hint: "Best as two letters, such as IN or GB.", APIDoc: "Best as two letters, such as IN"},
		},
	},
	{
		Tab: SellerTab, Title: "What invoices say",
		Hint: "Every paid order gets an invoice with these. Cinemas with the same tax number and prefix share their numbers. " +
			"Another tax number or prefix begins a new series, and no change touches an invoice that is issued.",
		Settings: []Setting{
			{Key: "seller", Label: "Legal name", Placeholder: "The cinema’s", APIDoc: "Whom invoices come from. Default: the cinema itself"},
		},
	},
	{
		Tab: SellerTab, Title: "Where it is",
		Settings: []Setting{{Key: "address", Max: 300, Label: "Address", Hint: "The shop has it too.", APIDoc: "One line, for invoices and the shop"}},
	},
	{
		Tab: AccountsTab, Title: "Account codes",
		Hint: "The codes or names that the journal’s accounts have in your own books. Reports, Journal lists the accounts in use. " +
			"A code holds for the accounts beneath its own: one for “liabilities:tax” covers every rate, " +
			"unless “liabilities:tax:7%” has another.",
		Settings: []Setting{{Key: "accounts", Label: "Account codes", APIDoc: "The code of each of the journal's accounts, such as income:tickets"}},
	},
	{
		Tab: MembersTab, Title: "Memberships and passes",
		Hint: "Add one here. Then, under Prices, add the ticket types that require it: a members’ price, or a price of 0 for a pass. " +
			"While it has members it cannot be renamed or removed, but you can tick “No longer sold”.",
		Settings: []Setting{{Key: "memberships", Label: "Memberships"}},
	},
	{
		Tab: ChannelsTab, Title: "Partners and other channels",
		Hint: "A row gives a channel its terms for the shows that meet the row’s conditions, and the first such row applies. " +
			"A partner with rows here sells no other show. Name it as its key does, under Connections. " +
			"Rows named “online” or “counter” give a quota or kept seats to your own shop or counter.",
		Settings: []Setting{{Key: "channels", Label: "Channels", APIDoc: "For each channel, the first terms that a show meets apply"}},
	},
	{
		Tab: SnacksTab, Title: "Snacks", Hint: "Food, drink and anything else that is sold along with tickets. Tax classes are set up under Prices.",
		Settings: []Setting{{Key: "add_ons", Label: "Snacks"}},
	},
}
