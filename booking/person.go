package booking

import "time"

// Person is somebody whose data is asked for, by whatever is known of them. A record is theirs if any one part matches.
type Person struct {
	Email string `json:"email,omitempty"`
	Phone string `json:"phone,omitempty" doc:"With + and the country code, unless all cinemas are in its country"`
	Buyer string `json:"buyer,omitempty" doc:"A reference, as given in Usher-Buyer"`
}

// PersonalData is all that is stored about a person.
type PersonalData struct {
	Person      Person             `json:"person"`
	ExportedAt  time.Time          `json:"exported_at"`
	Bookings    []PersonalBooking  `json:"bookings"`
	Orders      []PersonalOrder    `json:"orders" doc:"Those that are more than one booking, without the codes of their gift cards"`
	GiftCards   []PersonalGiftCard `json:"gift_cards" doc:"Those that others have bought for the person"`
	Documents   []Document         `json:"documents" doc:"The invoices and credit notes of their orders"`
	Waitlist    []PersonalParty    `json:"waitlist"`
	Accounts    []PersonalAccount  `json:"accounts" doc:"Loyalty points, and uses of coupons that are limited for each buyer"`
	Customers   []Customer         `json:"customers" doc:"Their record, with its points"`
	Memberships []Membership       `json:"memberships"`
	Credits     []Credit           `json:"credits" doc:"Points that they were given"`
	Newsletter  []Subscription     `json:"newsletter"`
	SaleAlerts  []SaleAlert        `json:"sale_alerts"`
	SignIns     []SignInRecord     `json:"sign_ins" doc:"Requests for a sign-in email or text, which are kept for an hour or two"`
}

// SaleAlert is a request to be told when a movie goes on sale in a city.
type SaleAlert struct {
	Email     string    `json:"email"`
	Movie     string    `json:"movie"`
	City      string    `json:"city"`
	Language  string    `json:"language,omitempty"`
	Confirmed bool      `json:"confirmed"`
	AskedAt   time.Time `json:"asked_at"`
}

// Occasion is a show in words.
type Occasion struct {
	Movie    string    `json:"movie"`
	Cinema   string    `json:"cinema"`
	StartsAt time.Time `json:"starts_at"`
}

// PersonalBooking is one of a person's bookings.
type PersonalBooking struct {
	Occasion
	Booking *Booking `json:"booking"`
	InUse   string   `json:"in_use,omitempty" doc:"Why it stands in the way of an erasure"`
}

// PersonalOrder is one of a person's orders.
type PersonalOrder struct {
	Cinema string `json:"cinema"`
	Order  *Order `json:"order"`
	InUse  string `json:"in_use,omitempty" doc:"Why it stands in the way of an erasure"`
}

// PersonalGiftCard is a gift card that names a person as its recipient. It tells neither its code nor its buyer.
type PersonalGiftCard struct {
	Cinema    string    `json:"cinema"`
	CreatedAt time.Time `json:"created_at"`
	Amount    int64     `json:"amount"`
	Currency  string    `json:"currency"`
	Recipient
}

// PersonalParty is one of a person's entries on a waitlist.
type PersonalParty struct {
	Occasion
	Party *Party `json:"party"`
}

// PersonalAccount is an account's points in a currency, or its uses of a coupon.
type PersonalAccount struct {
	Account  string `json:"account"`
	Currency string `json:"currency,omitempty"`
	Coupon   string `json:"coupon,omitempty"`
	Earned   int64  `json:"earned"`
	Spent    int64  `json:"spent" doc:"Points, or uses of the coupon"`
}

// SignInRecord is the last time that an address or a number asked to sign in.
type SignInRecord struct {
	Email   string    `json:"email" doc:"Empty if it was a number"`
	Phone   string    `json:"phone,omitempty"`
	AskedAt time.Time `json:"asked_at"`
}

// Erasure counts what a person was removed from.
type Erasure struct {
	Bookings  int `json:"bookings"`
	Waitlist  int `json:"waitlist"`
	Orders    int `json:"orders,omitempty" doc:"Those that are more than one booking"`
	GiftCards int `json:"gift_cards,omitempty" doc:"Those that others have bought for the person"`

	DocumentsKept int `json:"documents_kept,omitempty" doc:"Invoices and credit notes that still name the business which they were made out to"`
}

// Filter narrows a list of bookings or orders to those that match all of its parts.
type Filter struct {
	// Email and Phone are the contact's, however they are spelt.
	Email, Phone string
	Status       Status
	// Channel is the name of the one that made the sale.
	Channel string
	// From and To are the first and the last business day on which it was made, as "2031-01-23". Either can be left open.
	From, To string
	// ShowFrom and ShowTo are the same for the day of a booking's show. Orders take neither.
	ShowFrom, ShowTo string
}
