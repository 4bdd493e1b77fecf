package notify

import (
	"time"

	"github.com/usher-cinema/usher/booking"
)

// Delivery is a message, or a call to a provider, that has failed.
type Delivery struct {
	ID       string         `json:"id"`
	Receiver string         `json:"receiver" doc:"An observer, or payments/ACCOUNT for work with a provider"`
	Subject  string         `json:"subject" doc:"The id of the booking, show or payment"`
	Event    *booking.Event `json:"event,omitempty"`
	Failures int64          `json:"failures"`
	Error    string         `json:"error"`
	NextTry  time.Time      `json:"next_try_at,omitzero"`
}
