package booking

import "github.com/usher-cinema/usher/catalog"

// Term is what an order's line buys of a membership, on the terms of the day that it was ordered.
type Term struct {
	ID      string `json:"id,omitempty" doc:"That of the buyer's membership. Absent until the order is confirmed"`
	PaidOn  string `json:"paid_on,omitempty" doc:"The business day on which the order was confirmed"`
	Days    int    `json:"days"`
	Tickets int64  `json:"tickets,omitempty" doc:"Absent for any number"`
	Pass    bool   `json:"pass,omitempty" doc:"It can be used at once, even while an earlier term runs"`
	Shared  bool   `json:"shared,omitempty" doc:"It holds at every cinema that shares a membership of this name"`
}

// MembershipStatus is where a term of a membership stands today.
type MembershipStatus string

// The statuses of a membership. One has ended if its money has gone back, or staff have ended it.
const (
	MembershipUpcoming MembershipStatus = "upcoming"
	MembershipActive   MembershipStatus = "active"
	MembershipExpired  MembershipStatus = "expired"
	MembershipEnded    MembershipStatus = "ended"
)

// Membership is one term of a buyer's membership or pass. A renewal is a further one.
type Membership struct {
	ID     string           `json:"id"`
	Name   string           `json:"name"`
	Status MembershipStatus `json:"status" enum:"upcoming,active,expired,ended"`
	Buyer  string           `json:"buyer,omitempty"`
	Card   string           `json:"card,omitempty" doc:"The code on the member's card, by which staff find them"`
	Cinema catalog.ID       `json:"cinema" doc:"Where it was sold or granted"`
	Shared bool             `json:"shared,omitempty" doc:"It holds at every cinema that shares a membership of this name"`

	From  string `json:"from" doc:"The first business day whose shows it is good for, as 2031-01-20"`
	Until string `json:"until" doc:"The last such day"`

	Tickets     int64  `json:"tickets,omitempty" doc:"How many it began with"`
	TicketsLeft *int64 `json:"tickets_left,omitempty" doc:"Less those that are on hold. Absent if it has no number of tickets"`

	Language string `json:"language,omitempty" doc:"Of its card and its reminder. Default: that of the cinema's locale"`

	Order ID   `json:"order,omitzero" doc:"The order that bought it. Absent if it was granted"`
	Test  bool `json:"test,omitempty" doc:"It was bought through a test account"`
}

// Current reports whether the membership is good for some shows to come.
func (m Membership) Current() bool {
	return m.Status == MembershipActive || m.Status == MembershipUpcoming
}

// MembershipGrant gives somebody a membership without a sale.
type MembershipGrant struct {
	// Source is where it was read, such as "members.csv:7". Default: its place in the list.
	Source   string `json:"-"`
	Buyer    string `json:"buyer,omitempty" doc:"Your reference of the buyer. Give one of buyer, email and phone"`
	Email    string `json:"email,omitempty"`
	Phone    string `json:"phone,omitempty"`
	Name     string `json:"name" doc:"One of the cinema's memberships"`
	From     string `json:"from,omitempty" doc:"Its first day, as 2031-01-20. Default: today"`
	Until    string `json:"until,omitempty" doc:"Its last day. Default: a full term"`
	Language string `json:"language,omitempty" doc:"Of the card and the reminder, such as de. Default: that of the cinema's locale"`
	Tickets  *int64 `json:"tickets,omitempty" doc:"The tickets that are left. Default: a full term's"`
	Card     string `json:"card,omitempty" doc:"The number on a card that the member has already. Default: a new code"`
}

// Granted is what a list of grants did, or would do.
type Granted struct {
	Added int `json:"added"`
	Known int `json:"known" doc:"Passed over, as the buyer has this membership for the same days already"`
}
