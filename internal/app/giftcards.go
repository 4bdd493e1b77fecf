package app

import (
	"context"
	"fmt"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/giftcards"
)

// PrintableCard reports whether a gift card is worth the paper.
func PrintableCard(card *giftcards.Card) bool {
	return card.Usable() && card.Balance() > 0 && !card.Test
}

// PrintGiftCard gives a PDF of a card with what it has left. The name and the message are not stored.
func (a *App) PrintGiftCard(ctx context.Context, c access.Caller, card *giftcards.Card, name, message string) ([]byte, error) {
	switch {
	case !c.Cinemas.Has(card.Cinema):
		return nil, fault.New(fault.Forbidden, "this gift card is from another cinema, whose managers can print it")
	case !PrintableCard(card):
		return nil, fault.New(fault.Invalid, "a card that is frozen, used up or a test is not printed")
	}
	from, err := a.Programme.Cinema(ctx, card.Cinema)
	if err != nil {
		return nil, err
	}
	cinema := *from
	cinema.Currency = card.Currency
	printed := booking.GiftCard{Code: card.Code, Amount: card.Balance()}
	printed.Name, printed.Message = fmt.Sprintf("%.100s", name), fmt.Sprintf("%.500s", message)
	return a.Tickets.GiftCardPDF(&cinema, printed)
}
