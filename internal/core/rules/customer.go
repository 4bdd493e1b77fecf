package rules

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Owned is a booking, an order or a party.
type Owned interface{ BelongsTo(buyer string) bool }

// Owns reports whether something belongs to a buyer, under their own reference or another of the same customer's.
func (s *Stream) Owns(buyer string, thing Owned) (bool, error) {
	if own := thing.BelongsTo(buyer); own || names.IsGuestRef(buyer) {
		return own, nil
	}
	references, err := lookUp(s.records.References, &s.records.Wanted.References, buyer)
	return slices.ContainsFunc(references, thing.BelongsTo), err
}

// Mentions are the columns by which a row is found for the people that it names, beside its buyer.
type Mentions struct {
	// Email is a [names.EmailKey].
	Email, Phone string
	// Others has any further references, each between line breaks. Few rows have one.
	Others string
	// Source is the row's, where it has one.
	Source string
}

// Mention is how [Mentions.Others] has a reference.
func Mention(reference string) string { return "\n" + reference + "\n" }

// MentionsOf has all that [NamesPerson] and [IsFor] go by.
func MentionsOf(buyer string, c booking.Contact, claims []private.Claim, lines []booking.Line) Mentions {
	m := Mentions{Phone: c.Phone}
	if c.Email != "" {
		m.Email = names.EmailKey(c.Email)
	}
	add := func(reference string) {
		if reference != "" && reference != buyer && !strings.Contains(m.Others, Mention(reference)) {
			m.Others += Mention(reference)
		}
	}
	if strings.Contains(buyer, "@") && !strings.HasPrefix(buyer, names.ReservedRefPrefix) && buyer != names.EmailKey(buyer) {
		add(names.EmailRef(buyer))
	}
	for _, claim := range claims {
		if account := ReadAllowanceKey(claim.Key).Account; account != names.EmailRef(m.Email) {
			add(account)
		}
	}
	for i := range lines {
		if card := lines[i].GiftCard; card != nil && card.Email != "" {
			add(names.EmailRef(card.Email))
		}
	}
	return m
}

// OwnName is a contact's name if that is the name of an account's owner. Whoever has signed in may be buying for somebody else.
func OwnName(account string, c booking.Contact) string {
	if names.IsSignedInRef(account) && !namedBy(PersonOf(account), "", c) {
		return ""
	}
	return c.Name
}
