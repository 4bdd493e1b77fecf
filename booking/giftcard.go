package booking

// GiftCard is a card that an order buys.
type GiftCard struct {
	Code   string `json:"code,omitempty" doc:"Whoever has it can spend the card. Absent until the order is confirmed"`
	Amount int64  `json:"amount"`
	Recipient
}

// Recipient is whom a gift card is for. Every part is optional.
type Recipient struct {
	Name    string `json:"name,omitempty"`
	Email   string `json:"email,omitempty" doc:"The card is mailed there"`
	Message string `json:"message,omitempty"`
}
