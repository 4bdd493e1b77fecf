package members

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/tickets"
)

const maxCardLength = 100

// cardOf is the code of a customer's oldest term, so that a renewal needs no new card. Those of the others work too.
func cardOf(terms []*rules.Membership) string {
	return slices.MinFunc(terms, func(a, b *rules.Membership) int { return a.CreatedAt.Compare(b.CreatedAt) }).Card
}

// ErrNoCard answers a code that is on nobody's card.
var ErrNoCard = fault.New(fault.NotFound, "no member has a card with this code")

// ByCard returns the account of whoever has a card, with their memberships. It is not for the public.
func (s *Service) ByCard(ctx context.Context, c access.Caller, code string) (string, []booking.Membership, error) {
	if len(code) > 4*maxCardLength || c.Client != "" {
		return "", nil, ErrNoCard
	}
	plain := rules.PlainCode(code)
	holders, err := s.Store.CardHolders(ctx, plain)
	if err != nil {
		return "", nil, err
	}
	list, err := s.Of(ctx, c, holders[plain])
	if err == nil && len(list) == 0 {
		return "", nil, ErrNoCard
	}
	return holders[plain], list, err
}

// Find returns the latest membership of whoever staff have named: by their card or, if that is at home, their address or phone number.
func (s *Service) Find(ctx context.Context, c access.Caller, cinema *catalog.Cinema, text string) (booking.Membership, error) {
	_, list, err := s.ByCard(ctx, c, text)
	if errors.Is(err, ErrNoCard) {
		contact := booking.Contact{Phone: text}
		if strings.Contains(text, "@") {
			contact.Email = text
		}
		buyer, unread := Reference("", contact, cinema)
		if unread == nil {
			list, err = s.Of(ctx, c, buyer)
		}
	}
	switch {
	case len(list) > 0:
		return list[len(list)-1], nil
	case err == nil, errors.Is(err, ErrNoCard):
		err = fault.New(fault.MembershipRequired, "no member has this card, email address or phone number")
	}
	return booking.Membership{}, err
}

// ReplaceCard gives the holder of a membership a card with a new code. Their old ones stop working.
func (s *Service) ReplaceCard(ctx context.Context, c access.Caller, id string) (booking.Membership, error) {
	m, err := s.getOwn(ctx, c, id)
	if err != nil {
		return m, err
	}
	holdings, err := s.Store.Of(ctx, s.Now(), m.Buyer)
	if err != nil {
		return m, err
	}
	var ids []string
	for _, term := range holdings.Terms[m.Buyer] {
		ids = append(ids, term.ID)
	}
	m.Card = rules.NewCardCode()
	return m, s.Store.SetCard(ctx, ids, m.Card)
}

// CardPDF makes a member's card, to print or to keep on a phone.
func (s *Service) CardPDF(ctx context.Context, m booking.Membership) ([]byte, error) {
	cinema, err := s.ShowStore.Cinema(ctx, m.Cinema)
	if err != nil {
		return nil, err
	}
	holders, err := s.Contacts(ctx, m.Buyer)
	if err != nil {
		return nil, err
	}
	return tickets.MemberCardPDF(s.Languages.For(m.Language, cinema.Locale), cinema, m, holders[m.Buyer].Name)
}
