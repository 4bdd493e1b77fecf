package booking

import "github.com/usher-cinema/usher/catalog"

// Swap gives tickets back for as many others, in one step.
type Swap struct {
	// Seats are the tickets to give back, and nil stands for all.
	Seats []string
	// Show has the new seats, To. It is the same show, or another at its cinema.
	Show catalog.ID
	To   []string
	// Balance is what the buyer was told to pay or, if negative, would get back. Method is [Cash] or [Card], for paying it.
	Balance int64
	Method  string
	// Late allows it although the show has begun.
	Late bool
}
