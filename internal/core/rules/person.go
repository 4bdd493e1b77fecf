package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/phones"
)

// TidyPerson gives each part the spelling in which it is stored, and refuses a person of whom nothing is known.
// A phone number is read as it would be at the cinemas.
func TidyPerson(p booking.Person, cinemas []*catalog.Cinema) (_ booking.Person, err error) {
	p.Email, p.Phone, p.Buyer = strings.TrimSpace(p.Email), strings.TrimSpace(p.Phone), strings.TrimSpace(p.Buyer)
	if p == (booking.Person{}) {
		return p, fault.New(fault.Invalid, "give an email address, a phone number or a buyer's reference")
	}
	if p.Email != "" {
		p.Email, err = names.ParseEmail(p.Email)
		p.Email = strings.ToLower(p.Email)
	}
	if p.Phone != "" && err == nil {
		p.Phone, err = phones.Parse(p.Phone, cinemas...)
	}
	return p, cmp.Or(err, names.CheckText("the buyer's reference", p.Buyer, 2*names.MaxEmailLength))
}

// TidyFilter is TidyPerson for a filter, which may be empty.
func TidyFilter(f booking.Filter, cinemas []*catalog.Cinema) (booking.Filter, error) {
	if !slices.Contains([]booking.Status{"", booking.Pending, booking.Confirmed, booking.Cancelled, booking.Expired}, f.Status) {
		return f, fault.New(fault.Invalid, "the status must be pending, confirmed, cancelled or expired, not %.20q", f.Status)
	}
	if f.Email == "" && f.Phone == "" {
		return f, nil
	}
	// A + that was not escaped in an address's query has become a space.
	if rest, spaced := strings.CutPrefix(f.Phone, " "); spaced {
		if full, err := phones.Parse("+" + rest); err == nil {
			f.Phone = full
		}
	}
	p, err := TidyPerson(booking.Person{Email: f.Email, Phone: f.Phone}, cinemas)
	f.Email, f.Phone = names.EmailKey(p.Email), p.Phone
	return f, err
}

// Person is somebody by all that they are known by. A record is theirs if it matches any one part.
type Person []booking.Person

// PersonOf is whoever has some references.
func PersonOf(references ...string) (who Person) {
	for _, reference := range references {
		p := booking.Person{Email: names.RefEmail(reference), Phone: names.RefPhone(reference)}
		if p == (booking.Person{}) {
			p.Buyer = reference
		}
		who = append(who, p)
	}
	return who
}

// References undoes [PersonOf].
func (who Person) References() (all []string) {
	for _, p := range who {
		if p.Email != "" {
			all = append(all, names.EmailRef(p.Email))
		}
		if p.Phone != "" {
			all = append(all, names.PhoneRef(p.Phone))
		}
		if p.Buyer != "" {
			all = append(all, p.Buyer)
		}
	}
	return all
}

// namedBy reports whether a buyer's reference or a contact names a person.
func namedBy(who Person, buyer string, c booking.Contact) bool {
	return slices.ContainsFunc(who, func(p booking.Person) bool {
		email := names.EmailKey(p.Email)
		return email != "" && (names.EmailKey(c.Email) == email || names.EmailKey(buyer) == email || buyer == names.EmailRef(email)) ||
			p.Phone != "" && (c.Phone == p.Phone || names.RefPhone(buyer) == p.Phone) ||
			p.Buyer != "" && buyer == p.Buyer
	})
}

// Apart reports whether a buyer is known to be somebody else:
// one who signed in with another address or number, and gave this person's as the contact.
func Apart(who Person, buyer string) bool {
	sameKind := func(p booking.Person) bool {
		return p.Email != "" && names.RefEmail(buyer) != "" || p.Phone != "" && names.RefPhone(buyer) != ""
	}
	return slices.ContainsFunc(who, sameKind) && !namedBy(who, buyer, booking.Contact{})
}

// NamesPerson reports whether a booking names a person.
// Its claims keep the address that it was bought under, even once that is corrected.
func NamesPerson(b *booking.Booking, who Person) bool {
	theirs := func(c private.Claim) bool { return namedBy(who, ReadAllowanceKey(c.Key).Account, booking.Contact{}) }
	return namedBy(who, b.Buyer, b.Contact) || slices.ContainsFunc(private.Of(b).Claims, theirs)
}

// BoughtBy reports whether an order or one of its bookings names a person.
func BoughtBy(o *booking.Order, who Person) bool {
	return namedBy(who, o.Buyer, o.Contact) || slices.ContainsFunc(o.Bookings, func(b *booking.Booking) bool { return NamesPerson(b, who) })
}

// IsFor reports whether a person is the recipient of a gift card, which may be nil.
func IsFor(card *booking.GiftCard, who Person) bool {
	return card != nil && namedBy(who, "", booking.Contact{Email: card.Email})
}

const maxNameLength = 200

func (s *Stream) setContact(c *booking.Contact, r *booking.Request) (err error) {
	if r.Name != nil {
		c.Name = strings.TrimSpace(*r.Name)
		err = names.CheckText("the name", c.Name, maxNameLength)
	}
	if r.Email != nil && err == nil {
		c.Email = strings.TrimSpace(*r.Email)
		if c.Email != "" {
			c.Email, err = names.ParseEmail(c.Email)
		}
	}
	if r.Phone != nil && err == nil {
		c.Phone = strings.TrimSpace(*r.Phone)
		if c.Phone != "" {
			c.Phone, err = phones.Parse(c.Phone, s.cinema)
		}
	}
	if r.Language != nil && err == nil {
		c.Language, err = names.ParseLanguage(*r.Language)
	}
	return err
}

// requestOf asks for a contact as it is given, so that it is checked as a request's is.
func requestOf(c *booking.Contact) *booking.Request {
	return &booking.Request{Name: &c.Name, Email: &c.Email, Phone: &c.Phone, Language: &c.Language}
}
