package booking

import (
	"cmp"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

// Scan is a code that was shown at a door.
type Scan struct {
	Code string `json:"code" doc:"What the QR code holds, or the eight characters beneath it. What a hand scanner types on another keyboard layout is understood too"`
	// Show is zero for a door that leads to all screens.
	Show catalog.ID `json:"show,omitzero" doc:"The only show to admit to. Default: any that is running, or starts within two hours"`
	// Guests is zero for the one ticket alone.
	Guests int `json:"guests,omitempty" doc:"With any ticket of a hire: admit so many people, or as many as there is still room for"`
}

// Verdict is a door's answer.
type Verdict string

// The verdicts. TooEarly, ShowEnded and TestTicket are an [Entry]'s Cause, and AdmissionUndone is only in the log of scans.
const (
	Admitted        Verdict = "admitted"
	AlreadyIn       Verdict = "already-in"
	WrongShow       Verdict = "wrong-show"
	TooEarly        Verdict = "too-early"
	ShowEnded       Verdict = "too-late"
	TicketCancelled Verdict = "cancelled"
	TestTicket      Verdict = "test-ticket"
	NoTicket        Verdict = "not-a-ticket"
	AdmissionUndone Verdict = "undone"
)

// Entry is the outcome of a [Scan]. What follows Reason is zero where the code is unknown.
type Entry struct {
	Verdict Verdict `json:"verdict" enum:"admitted,already-in,wrong-show,cancelled,not-a-ticket"`
	Cause   Verdict `json:"cause,omitempty" doc:"Says more than the verdict: too-early or too-late under wrong-show, and test-ticket under not-a-ticket"`
	Reason  string  `json:"reason,omitempty" doc:"Why the ticket is refused, in words for the person at the door"`

	Booking    ID        `json:"booking,omitzero"`
	Seat       string    `json:"seat,omitempty"`
	Wheelchair bool      `json:"wheelchair,omitempty" doc:"The seat is a wheelchair space"`
	Type       string    `json:"type,omitempty" doc:"The ticket type, such as child"`
	Proof      bool      `json:"proof,omitempty" doc:"Ask for proof that the holder may have this type, such as a student card"`
	Test       bool      `json:"test,omitempty" doc:"It was paid for through a test account"`
	Movie      string    `json:"movie,omitempty"`
	Screen     string    `json:"screen,omitempty"`
	StartsAt   time.Time `json:"starts_at,omitzero"`
	AdmittedAt time.Time `json:"admitted_at,omitzero"`
	Outside    int       `json:"outside,omitempty" doc:"How many of the booking's tickets have not come in"`

	MinimumAge int  `json:"minimum_age,omitempty" doc:"The movie's: nobody younger may come in"`
	Hire       bool `json:"hire,omitempty" doc:"The booking has the whole room, so a scan can admit a number of guests"`
	Inside     int  `json:"inside,omitempty" doc:"How many of a hire's guests have come in"`
}

// NewEntry has a verdict, as the Cause of a broader one where it is that.
func NewEntry(v Verdict) Entry {
	switch v {
	case TooEarly, ShowEnded:
		return Entry{Verdict: WrongShow, Cause: v}
	case TestTicket:
		return Entry{Verdict: NoTicket, Cause: v}
	}
	return Entry{Verdict: v}
}

// ExactVerdict is the Cause, if there is one, and else the Verdict.
func (e Entry) ExactVerdict() Verdict { return cmp.Or(e.Cause, e.Verdict) }
