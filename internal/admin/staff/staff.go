package staff

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/staffstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

const (
	maxNameBytes  = 200
	maxEmailBytes = 254
)

var errNoRole = fault.New(fault.Invalid, "choose a role: door, cashier, manager or owner")

// Service holds the operations on staff.
type Service struct {
	// Cost is that of new passwords. Only a test has reason to lower it.
	Cost Cost

	store     staffstore.Queries
	now       func() time.Time
	publicURL string
	secret    access.SigningKey
	// Browsers that have signed in before have a queue of their own, which strangers cannot crowd.
	newDevices, knownDevices *hashQueue
}

// New returns the operations on a store. Links begin with the public URL.
func New(ctx context.Context, st *store.Store, now func() time.Time, publicURL string) (*Service, error) {
	secret, err := st.Secret(ctx, staffstore.Secret)
	return &Service{
		Cost: defaultCost, store: staffstore.New(st), now: now, publicURL: strings.TrimRight(publicURL, "/"), secret: secret,
		newDevices: newHashQueue(), knownDevices: newHashQueue(),
	}, err
}

// List gives, by name, the members who work within some cinemas.
func (s *Service) List(ctx context.Context, within access.Cinemas) (members []Member, err error) {
	records, err := s.store.Members(ctx)
	for _, r := range records {
		if m := member(r); within.Covers(m.Access()) {
			members = append(members, m)
		}
	}
	return members, err
}

// Find returns a member who works within some cinemas.
func (s *Service) Find(ctx context.Context, within access.Cinemas, id catalog.ID) (Member, error) {
	records, err := s.store.Members(ctx)
	if err != nil {
		return Member{}, err
	}
	r, err := findCovered(records, within, id)
	return member(r), err
}

func findCovered(records []staffstore.MemberRecord, within access.Cinemas, id catalog.ID) (staffstore.MemberRecord, error) {
	if r := byID(records, id); r.ID != 0 && within.Covers(member(r).Access()) {
		return r, nil
	}
	return staffstore.MemberRecord{}, fault.New(fault.NotFound, "there is no such member among your staff")
}

// Names gives the name of every member there has been, for pages that show who did what.
func (s *Service) Names(ctx context.Context) (map[catalog.ID]string, error) {
	records, err := s.store.Members(ctx)
	names := map[catalog.ID]string{catalog.ProgramStaff: catalog.ProgramStaffName}
	for _, r := range records {
		names[r.ID] = r.Name
	}
	return names, err
}

// Add makes a member, who has no password yet, on nobody's authority. Pages use [Service.Invite].
func (s *Service) Add(ctx context.Context, m Member) (Member, error) {
	var r staffstore.MemberRecord
	err := s.store.Edit(ctx, func(tx *staffstore.Tx) error { return s.put(ctx, tx, &r, m) })
	return member(r), err
}

// put checks a member's details, and stores them in a record. The zero record becomes a new member.
func (s *Service) put(ctx context.Context, tx *staffstore.Tx, r *staffstore.MemberRecord, m Member) error {
	r.Name, r.Email, r.Role, r.Cinemas = strings.TrimSpace(m.Name), normalizeLogin(m.Email), string(m.Role), distinct(m.Cinemas)
	if err := check(r); err != nil {
		return err
	}
	if slices.ContainsFunc(tx.Members, func(other staffstore.MemberRecord) bool {
		return normalizeLogin(other.Email) == r.Email && other.ID != r.ID
	}) {
		return fault.New(fault.Invalid, "somebody on the staff signs in as %s already", r.Email)
	}
	if r.ID == 0 {
		// Ids rise with the clock, so that not even a restored backup reuses one.
		r.ID = catalog.ID(s.now().UnixMilli())
		for _, other := range tx.Members {
			r.ID = max(r.ID, other.ID+1)
		}
	}
	return tx.Put(ctx, *r)
}

func check(r *staffstore.MemberRecord) error {
	switch {
	case r.Name == "":
		return fault.New(fault.Invalid, "a name is needed")
	case r.Email == "" || strings.ContainsFunc(r.Email, unicode.IsSpace):
		return fault.New(fault.Invalid, "an email address or a user name is needed to sign in with, without spaces")
	case !slices.Contains(Roles, Role(r.Role)):
		return errNoRole
	}
	if err := names.CheckText("the name", r.Name, maxNameBytes); err != nil {
		return err
	}
	if strings.Contains(r.Email, "@") {
		return names.CheckEmail(r.Email)
	}
	return names.CheckText("the user name", r.Email, maxEmailBytes)
}

// normalizeLogin gives the one spelling of what somebody signs in with.
func normalizeLogin(email string) string {
	return strings.ToLower(names.UnicodeEmail(strings.TrimSpace(names.Visible(email))))
}

func distinct(ids []catalog.ID) []catalog.ID {
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// byID gives the zero record if there is none.
func byID(records []staffstore.MemberRecord, id catalog.ID) staffstore.MemberRecord {
	if i := slices.IndexFunc(records, func(r staffstore.MemberRecord) bool { return r.ID == id }); i >= 0 {
		return records[i]
	}
	return staffstore.MemberRecord{}
}

func member(r staffstore.MemberRecord) Member {
	return Member{
		ID: r.ID, Name: r.Name, Email: r.Email, Role: Role(r.Role), Cinemas: r.Cinemas, Disabled: r.Disabled,
		Invited: r.Password == "", HasFactor: r.Factor.Secret != "",
	}
}
