package importer

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/cinema/movein"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

func (r *moveInReader) readPerson(source string, h header, cells map[string]string) (err error) {
	p := movein.Person{Source: source}
	p.Buyer, p.Contact, err = r.readContact(cells)
	if err == nil && p.Email+p.Phone+p.Buyer == "" {
		err = i18n.Errorf("a customer needs an email address or a phone number; take the row out if they have neither")
	}
	if err != nil {
		return err
	}
	var badPoints, badMembership error
	p.Points, badPoints = wholeNumber(cells, pointsColumn)
	p.Membership, badMembership = r.readMembership(cells)
	if err := cmp.Or(badPoints, r.readConsent(&p, h, cells)); err != nil {
		return err
	}
	if badMembership == nil || errors.Is(badMembership, errLeftOut) {
		r.People = append(r.People, p)
	}
	return badMembership
}

var (
	consentWords = strings.Fields("subscribed optin optedin ja oui si sim wahr vrai")
	refusalWords = strings.Fields("unsubscribed optout optedout nein non nao falsch faux")
)

// readConsent takes a date alone for a consent only where no column says yes or no.
func (r *reader) readConsent(p *movein.Person, h header, cells map[string]string) error {
	answer := optional(cells[newsletterColumn])
	yes, known := parseAnswer(answer)
	if word := cardHeadingKey(answer); !known && answer != "" {
		yes = slices.Contains(consentWords, word)
		if !yes && !slices.Contains(refusalWords, word) {
			return i18n.Errorf("the newsletter must be yes or no, not %.40q", answer)
		}
	}
	day, err := r.day(cells, consentedColumn)
	if !day.IsZero() {
		p.ConsentedAt = time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, r.opts.Cinema.Zone)
	}
	if exact, err := time.Parse(time.RFC3339, cells[consentedColumn]); err == nil {
		p.ConsentedAt = exact
	}
	withdrawn := slices.Contains(refusalWords, cardHeadingKey(cells[statusColumn]))
	p.Newsletter = (yes || !day.IsZero() && !h.has(newsletterColumn)) && !withdrawn
	return err
}

// readMembership gives nil for somebody who has none.
func (r *reader) readMembership(cells map[string]string) (*booking.MembershipGrant, error) {
	name := optional(cells[membershipColumn])
	if name == "" {
		if optional(cells[untilColumn]) != "" {
			return nil, i18n.Errorf("the membership has a last day, but no name")
		}
		return nil, nil
	}
	from, badFrom := r.day(cells, fromColumn)
	until, badUntil := r.day(cells, untilColumn)
	card, badCard := digits(cells, cardColumn)
	left, badLeft := wholeNumber(cells, leftColumn)
	if err := cmp.Or(checkStatus(cells[statusColumn], "expired", "lapsed"), badFrom, badUntil, badCard, badLeft); err != nil {
		return nil, err
	}
	if from.IsZero() && until.IsZero() { // or else importing the file again tomorrow would give another
		return nil, i18n.Errorf("the membership needs its last day, in a column until")
	}
	grant := &booking.MembershipGrant{Name: name, Card: card, From: dateOnly(from), Until: dateOnly(until)}
	if optional(cells[leftColumn]) != "" {
		grant.Tickets = &left
	}
	return grant, nil
}

func dateOnly(day time.Time) string {
	if day.IsZero() {
		return ""
	}
	return day.Format(time.DateOnly)
}
