package booking

// Ticket admits one person. Its codes stay the same if its seat changes.
type Ticket struct {
	ID string `json:"id" doc:"Names the ticket within its booking. It ends in w for a wheelchair space at an unreserved show"`
	// Seat is, at an unreserved show, the ID again. The API then leaves it empty.
	Seat      string `json:"seat" doc:"Empty at an unreserved show"`
	Type      string `json:"type" doc:"The ticket type, such as adult"`
	Line      int    `json:"line" doc:"The ticket's index in the booking's lines"`
	Code      string `json:"code" doc:"What the QR code holds: upper-case letters and digits"`
	ShortCode string `json:"short_code" doc:"Eight characters to type at the door"`
	Test      bool   `json:"test,omitempty" doc:"It was paid for through a test account, so it is not a real ticket"`
}

// Tickets are the valid tickets of a booking.
type Tickets struct {
	Items []Ticket `json:"items"`
	// Link is empty where Usher does not know its public URL.
	Link string `json:"link,omitempty" doc:"The buyer's private page. Whoever has it can use and cancel the tickets"`
}
