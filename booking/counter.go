package booking

import (
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// Tendered is money that is about to be taken at the counter.
type Tendered struct {
	Method string `json:"method,omitempty" doc:"One of the cinema's tenders. What is free needs none"`
	Amount int64  `json:"amount,omitempty" doc:"All or part of the balance, without any change that is given"`
	// Balance guards against taking other money than the buyer was asked for.
	Balance int64 `json:"balance" doc:"What the buyer was told is due. If it has changed, nothing is taken"`
}

// CashUp is one drawer: what a member of staff handled in a business day.
type CashUp struct {
	Staff catalog.ID `json:"staff,omitzero" doc:"Absent for money in the cinema's tenders that was reported, and not taken at the counter"`
	Name  string     `json:"name,omitempty"`

	Currency string        `json:"currency"`
	Tenders  []CashUpFlow  `json:"tenders" doc:"Each that was used, and always cash first"`
	Entries  []CashUpEntry `json:"entries"`
	Count    *CashUpCount  `json:"count,omitempty" doc:"Absent until the cash has been counted"`
}

// CashUpFlow is the money in and out of a drawer, in one tender.
type CashUpFlow struct {
	Tender  string `json:"tender"`
	Taken   int64  `json:"taken"`
	PaidOut int64  `json:"paid_out"`
}

// CashUpEntry is one movement of money.
type CashUpEntry struct {
	At     time.Time `json:"at"`
	Order  ID        `json:"order"`
	Tender string    `json:"tender"`
	Amount int64     `json:"amount" doc:"Negative for money that went out"`
}

// CashUpCount is the cash that was found in a drawer.
type CashUpCount struct {
	Float   int64 `json:"float" doc:"What the drawer began the day with"`
	Counted int64 `json:"counted"`
	Over    int64 `json:"over" doc:"How much more there was than there should have been. Negative if it was short"`
	Moved   bool  `json:"moved,omitempty" doc:"Cash was taken or paid out after the count"`
}

// Pickup is the add-ons that one buyer has paid for, and is still to collect.
type Pickup struct {
	Order   ID         `json:"order"`
	Booking ID         `json:"booking,omitzero" doc:"Absent in an order that has no seats"`
	Show    catalog.ID `json:"show,omitzero"`
	Name    string     `json:"name,omitempty"`
	Lines   []Line     `json:"lines"`
}
