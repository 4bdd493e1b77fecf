package booking

// Ticket admits one person. Its codes stay the same if its seat changes.
type Ticket struct {
	Seat      string `json:"seat"`
	Type      string `json:"type" doc:"The ticket type, such as adult"`
	Line      int    `json:"line" doc:"The ticket's index in the booking's lines"`
	Code      string `json:"code" doc:"What the QR code holds: upper-case letters and digits"`
	ShortCode string `json:"short_code" doc:"Eight characters to type at the door"`
}
