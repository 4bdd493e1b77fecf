package usher

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
)

// GiftCard looks a card up by its code. One that no card has fails with [fault.GiftCardRefused].
// Calls are never limited, so limit the codes that you pass on from the public.
func (u *Usher) GiftCard(ctx context.Context, code string) (booking.CardAccount, error) {
	return u.app.GiftCards.Account(ctx, access.Program(), code)
}

// IssueGiftCard makes a card that nobody pays for. To sell one, use [Usher.CreateOrder].
func (u *Usher) IssueGiftCard(ctx context.Context, cinema catalog.ID, amount int64, options ...CallOption) (booking.CardAccount, error) {
	found, err := u.app.Programme.Cinema(ctx, cinema)
	if err != nil {
		return booking.CardAccount{}, err
	}
	return as(options, func(c access.Caller) (booking.CardAccount, error) {
		return u.app.GiftCards.IssueAccount(ctx, c, found, amount)
	})
}

// FreezeGiftCard stops a card from paying or, with false, lets it pay again.
func (u *Usher) FreezeGiftCard(ctx context.Context, code string, frozen bool) (booking.CardAccount, error) {
	return u.app.GiftCards.FreezeAccount(ctx, access.Program(), code, frozen)
}

// ImportGiftCards adds an earlier system's cards, all or none, and is safe to repeat. What is wrong comes back as [catalog.Problems].
func (u *Usher) ImportGiftCards(ctx context.Context, cinema catalog.ID, cards []booking.CardOpening, dryRun bool) (booking.CardImport, error) {
	found, err := u.app.Programme.Cinema(ctx, cinema)
	if err != nil {
		return booking.CardImport{}, err
	}
	return u.app.GiftCards.Import(ctx, access.Program(), found, cards, dryRun)
}

// GiftCardLiability is what each cinema owes on the cards that it has sold, issued and imported.
func (u *Usher) GiftCardLiability(ctx context.Context) ([]booking.CardLiability, error) {
	return u.app.GiftCards.Liability(ctx, access.Program())
}

// GiftCardPDF prints a card with what it has left. The name and the message are optional, and are not stored.
func (u *Usher) GiftCardPDF(ctx context.Context, code, name, message string) ([]byte, error) {
	found, err := u.app.GiftCards.Find(ctx, access.Program(), code)
	if err != nil {
		return nil, err
	}
	return u.app.PrintGiftCard(ctx, access.Program(), found.Card, name, message)
}
