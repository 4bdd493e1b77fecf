package booking

import (
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// CardBalance is what the holder of a gift card's code is told.
type CardBalance struct {
	Balance  int64  `json:"balance"`
	Currency string `json:"currency"`
	Frozen   bool   `json:"frozen,omitempty" doc:"It cannot pay for now"`
	Test     bool   `json:"test,omitempty" doc:"It was bought through a test account"`
}

// CardAccount is what a cinema knows of a gift card.
type CardAccount struct {
	Code string `json:"code"`
	CardBalance
	Amount    int64      `json:"amount" doc:"What it began with"`
	Cinema    catalog.ID `json:"cinema" doc:"Where it was sold, issued or imported"`
	Order     ID         `json:"order,omitzero" doc:"The order that bought it, if one did"`
	CreatedAt time.Time  `json:"created_at"`
	Uses      []CardUse  `json:"uses,omitempty" doc:"Its latest payments at the caller's cinemas, the newest first"`
}

// CardUse is a payment by a gift card.
type CardUse struct {
	Order    ID         `json:"order"`
	Cinema   catalog.ID `json:"cinema"`
	At       time.Time  `json:"at"`
	Amount   int64      `json:"amount"`
	Refilled int64      `json:"refilled" doc:"The part of it that has gone back to the card"`
}

// CardLiability is what the gift cards of one cinema, in one currency, are still worth.
type CardLiability struct {
	Cinema     catalog.ID `json:"cinema"`
	CinemaName string     `json:"cinema_name"`
	Currency   string     `json:"currency"`
	Cards      int64      `json:"cards" doc:"How many have something left"`
	Sold       int64      `json:"sold" doc:"What the cards that orders bought began with"`
	Issued     int64      `json:"issued" doc:"What the cards that were issued or imported began with"`
	Spent      int64      `json:"spent" doc:"Less what refunds have put back"`
	Revoked    int64      `json:"revoked" doc:"The unspent value of cards whose own payment has gone back"`
	Owed       int64      `json:"owed" doc:"Sold and issued, less spent and revoked"`
	Frozen     int64      `json:"frozen" doc:"The part of owed that is on frozen cards"`
}

// CardOpening is what an earlier system's gift card has left.
type CardOpening struct {
	// Source is where it was read, such as "cards.csv:7". Default: its place in the list.
	Source  string `json:"-"`
	Code    string `json:"code"`
	Balance int64  `json:"balance"`
	Frozen  bool   `json:"frozen,omitempty"`
}

// CardImport is what an import of gift cards did, or would do.
type CardImport struct {
	Added       int   `json:"added"`
	CounterOnly int   `json:"counter_only" doc:"Those of the added whose codes could be guessed, so that only staff can take them"`
	Total       int64 `json:"total" doc:"The worth of the added"`
	Known       int   `json:"known" doc:"Passed over, as they were imported before"`
	Empty       int   `json:"empty" doc:"Passed over, as they have nothing left"`
}
