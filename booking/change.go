package booking

import "github.com/usher-cinema/usher/catalog"

// ChangeType is what a [Change] is about.
type ChangeType string

// The types of change.
const (
	BookingChange ChangeType = "booking"
	OrderChange   ChangeType = "order"
	ShowChange    ChangeType = "show"
)

// Change is something that is new or has changed, as it stands now. It has the member that its Type names, unless it is Deleted.
type Change struct {
	Type    ChangeType       `json:"type" enum:"booking,order,show"`
	ID      string           `json:"id"`
	Deleted bool             `json:"deleted,omitempty" doc:"The show was deleted, or the order was a hold that has joined another order"`
	Booking *Booking         `json:"booking,omitempty"`
	Order   *Order           `json:"order,omitempty" doc:"Without the codes of gift cards"`
	Show    *catalog.Listing `json:"show,omitempty"`
}

// Changes is a part of the feed of changes.
type Changes struct {
	Items []Change `json:"items"`
	Next  string   `json:"next" doc:"Keep it once the items are stored, and pass it as ?cursor= next time"`
	More  bool     `json:"more" doc:"There is more to read at once, even if this page has no items"`
}

// FromNow is the cursor of a reader that wants only the changes still to come.
const FromNow = "now"
