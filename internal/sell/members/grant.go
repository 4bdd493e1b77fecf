package members

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/memberstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/phones"
)

// MaxGrants is how many memberships one call grants.
const MaxGrants = 50_000

// Grant gives people memberships without a sale, all or none, and sends them nothing until their reminders.
// What is wrong with the list comes back as [catalog.Problems]. Granting the same again changes nothing.
func (s *Service) Grant(
	ctx context.Context, c access.Caller, cinema *catalog.Cinema, grants []booking.MembershipGrant, dryRun bool,
) (report booking.Granted, err error) {
	err = s.Store.Write(ctx, func(tx sqldb.Tx) error {
		report, err = s.GrantIn(ctx, tx, c, cinema, grants)
		if err == nil && dryRun {
			return sqldb.ErrRollback
		}
		return err
	})
	return report, err
}

// GrantIn is Grant within a larger change.
func (s *Service) GrantIn(
	ctx context.Context, tx sqldb.Tx, c access.Caller, cinema *catalog.Cinema, grants []booking.MembershipGrant,
) (report booking.Granted, err error) {
	if err := c.Cinemas.Check(cinema.ID); err != nil {
		return report, err
	}
	if len(grants) > MaxGrants {
		return report, fault.New(fault.TooLarge, "there are more than %d memberships; grant them in parts", MaxGrants)
	}
	var problems catalog.Problems
	source := func(i int) string { return cmp.Or(grants[i].Source, fmt.Sprintf("memberships:%d", i+1)) }
	terms := make([]*rules.Membership, len(grants))
	for i, g := range grants {
		terms[i], err = termOf(g, cinema, s.Now())
		if err != nil {
			problems.Add(source(i), "%v", err)
		}
	}
	if err := problems.Err(); err != nil {
		return report, err
	}
	standing, err := memberstore.BeginGrant(ctx, tx, cinema.ID, terms)
	if err != nil {
		return report, err
	}
	var added []*rules.Membership
	var jobs []rules.Job
	for i, m := range terms {
		account, card := standing.Accounts[m.Buyer], rules.PlainCode(m.Card)
		switch {
		case slices.ContainsFunc(standing.Terms[m.Buyer], func(had *rules.Membership) bool { return sameGrant(had, m) }):
			report.Known++
		case cmp.Or(standing.Cards[card], account) != account:
			problems.Add(source(i), "the card %s is somebody else's", m.Card)
		default:
			standing.Cards[card], added = account, append(added, m)
			jobs = append(jobs, rules.Job{Worker: rules.MembershipWorker, Subject: m.ID, DueAt: remindAt(m, cinema)})
		}
	}
	if err := problems.Err(); err != nil {
		return booking.Granted{}, err
	}
	report.Added = len(added)
	return report, memberstore.Add(ctx, tx, added, jobs)
}

// sameGrant counts one that staff have ended, so that importing a file again does not bring it back.
func sameGrant(a, b *rules.Membership) bool {
	return a.Order == b.Order && a.SameScheme(b) && a.FirstDay.Equal(b.FirstDay) && a.Days == b.Days
}

func termOf(g booking.MembershipGrant, cinema *catalog.Cinema, now time.Time) (m *rules.Membership, err error) {
	scheme := cinema.Membership(names.Tidy(g.Name))
	if scheme == nil {
		return nil, rules.NoSuchMembership(g.Name)
	}
	m = &rules.Membership{
		ID: strings.ToLower(rand.Text()[:20]), Name: scheme.Name, Cinema: cinema.ID, Shared: scheme.Shared, Pass: scheme.IsPass(),
		Tickets: *cmp.Or(g.Tickets, new(int64(scheme.Tickets))), Card: cmp.Or(strings.TrimSpace(g.Card), rules.NewCardCode()), CreatedAt: now,
	}
	switch {
	case m.Tickets < 0 || m.Tickets > catalog.MaxMembershipTickets:
		return nil, i18n.Errorf("the tickets that are left must be from 0 to %d", catalog.MaxMembershipTickets)
	case m.Tickets > 0 && scheme.Tickets == 0:
		return nil, i18n.Errorf("the membership %s has no number of tickets, so leave that out", scheme.Name)
	case rules.PlainCode(m.Card) == "":
		return nil, i18n.Errorf("the card's number has no letter or digit")
	}
	m.Language, err = names.ParseLanguage(g.Language)
	if err != nil {
		return nil, err
	}
	m.Buyer, err = Reference(g.Buyer, booking.Contact{Email: g.Email, Phone: g.Phone}, cinema)
	return m, cmp.Or(err, names.CheckText("the card's number", m.Card, maxCardLength), setDays(m, g, scheme, cinema.BusinessDay(now)))
}

func setDays(m *rules.Membership, g booking.MembershipGrant, scheme *catalog.Membership, today catalog.Day) (err error) {
	parse := func(message, text string, otherwise catalog.Day) catalog.Day {
		if text == "" {
			return otherwise
		}
		day, failure := time.Parse(time.DateOnly, text)
		if failure != nil || day.Year() < 1970 {
			err = cmp.Or(err, i18n.Errorf(message, text))
		}
		return day
	}
	m.From = parse("the first day must be a date such as 2031-01-20, not %.40q", g.From, today)
	m.Until = parse("the last day must be a date such as 2031-01-20, not %.40q", g.Until, m.From.AddDate(0, 0, scheme.Days-1))
	if g.From == "" && g.Until != "" { // a first day that does not depend on today lets a second import know the first's
		m.From = m.Until.AddDate(0, 0, 1-scheme.Days)
		for m.From.After(today) {
			m.From = m.From.AddDate(0, 0, -scheme.Days)
		}
	}
	m.FirstDay, m.Days = m.From, int(sqldb.DayNumber(m.Until)-sqldb.DayNumber(m.From))+1
	switch {
	case err != nil:
		return err
	case m.Days < 1:
		return i18n.Errorf("the last day is before the first")
	case m.Days > 2*catalog.MaxMembershipDays:
		return i18n.Errorf("the last day is too far off")
	}
	return nil
}

// Reference names a member: by a buyer's reference, or else as the owner of an email address or a phone number.
func Reference(buyer string, c booking.Contact, cinemas ...*catalog.Cinema) (string, error) {
	email, phone := strings.TrimSpace(c.Email), strings.TrimSpace(c.Phone)
	switch {
	case names.IsSignedInRef(buyer):
		return buyer, names.CheckText("the buyer's reference", buyer, 2*names.MaxEmailLength)
	case buyer != "":
		return buyer, access.CheckBuyer(buyer)
	case email != "":
		address, err := names.ParseEmail(email)
		return names.EmailRef(address), err
	case phone != "":
		number, err := phones.Parse(phone, cinemas...)
		return names.PhoneRef(number), err
	}
	return "", fault.New(fault.Invalid, "a membership must be somebody's: give an email address or a phone number")
}
