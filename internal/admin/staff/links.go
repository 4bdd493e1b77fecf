package staff

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/staffstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// LinkPath begins the address of every link. Its token follows.
const LinkPath = "/office/welcome/"

const (
	// A link that is handed over must last until the next shift. One that is printed may linger in a terminal or a journal.
	handedOverLifetime = 72 * time.Hour
	printedLifetime    = time.Hour
)

// Link lets somebody choose a password, once. Only its token's digest is stored.
type Link struct {
	URL       string
	ExpiresAt time.Time
	// Member is zero in a link that makes the first owner.
	Member Member
	Reset  Reset
}

// Reset is what a link lets its holder do without.
type Reset int

const (
	// ResetPassword still asks for a code from a member who has a second factor.
	ResetPassword Reset = iota
	// ResetFactor removes that factor too, once the link is used.
	ResetFactor
)

// NeedsCode reports whether the link works only together with a code.
func (l Link) NeedsCode() bool { return l.Member.HasFactor && l.Reset != ResetFactor }

var errDeadLink = fault.New(fault.NotFound, "this link has been used, has expired or was replaced: ask for a new one")

// HasOwner reports whether the first owner has been made.
func (s *Service) HasOwner(ctx context.Context) (bool, error) {
	records, err := s.store.Members(ctx)
	return hasOwner(records), err
}

func hasOwner(records []staffstore.MemberRecord) bool {
	return slices.ContainsFunc(records, func(r staffstore.MemberRecord) bool { return Role(r.Role) == Owner })
}

// FirstLink returns a link that makes the first owner, or the zero Link if there is an owner.
// Each call gives another, and the first to be used ends them all.
func (s *Service) FirstLink(ctx context.Context) (link Link, err error) {
	err = s.store.Edit(ctx, func(tx *staffstore.Tx) (err error) {
		if !hasOwner(tx.Members) {
			link, err = s.issue(ctx, tx, Member{}, 0, ResetPassword)
		}
		return err
	})
	return link, err
}

// Recover is for the operator, whose authority is their access to the database. It returns a link for the member
// who signs in with a name. Without a name it is for the one owner of every cinema, or else for the first.
func (s *Service) Recover(ctx context.Context, email string, reset Reset) (link Link, err error) {
	email = normalizeLogin(email)
	err = s.store.Edit(ctx, func(tx *staffstore.Tx) (err error) {
		meant := slices.DeleteFunc(slices.Clone(tx.Members), func(r staffstore.MemberRecord) bool {
			return normalizeLogin(r.Email) != email && (email != "" || !member(r).IsChainOwner())
		})
		m, outcome := Member{}, i18n.Message("For the first owner")
		switch {
		case len(meant) == 1:
			m, outcome = member(meant[0]), i18n.Message("For %s", meant[0].Name)
		case email != "":
			return fault.New(fault.NotFound, "nobody on the staff signs in as %.100q", email)
		case hasOwner(tx.Members):
			return fault.New(fault.Invalid, "there are %d owners of every cinema: say which, by what they sign in with", len(meant))
		}
		link, err = s.issue(ctx, tx, m, 0, reset)
		if err != nil {
			return err
		}
		action := i18n.Message("Make a link, on the command line")
		if reset == ResetFactor {
			action = i18n.Message("Make a link that removes the second factor, on the command line")
		}
		return tx.Log(ctx, s.entry(Member{}, 0, action, outcome))
	})
	return link, err
}

// issue makes a member's only link. The issuer is 0 for the operator.
func (s *Service) issue(ctx context.Context, tx *staffstore.Tx, m Member, issuer catalog.ID, reset Reset) (Link, error) {
	if m.Disabled {
		return Link{}, fault.New(fault.Invalid, "%s is disabled: an owner must first enable them again", m.Name)
	}
	if m.ID != 0 {
		if err := tx.EndLinksFor(ctx, m.ID); err != nil {
			return Link{}, err
		}
	}
	token, lifetime := rand.Text(), handedOverLifetime
	if issuer == 0 {
		lifetime = printedLifetime
	}
	link := Link{s.publicURL + LinkPath + token, s.now().Add(lifetime), m, reset}
	return link, tx.AddLink(ctx, staffstore.LinkRecord{
		Digest: digest(token), Member: m.ID, Issuer: issuer, ExpiresAt: link.ExpiresAt, RemovesFactor: reset == ResetFactor,
	})
}

// FindLink returns the link that has a token, without its URL. It does not use the link up.
func (s *Service) FindLink(ctx context.Context, token string) (Link, error) {
	link, _, err := s.findLink(ctx, token)
	return link, err
}

func (s *Service) findLink(ctx context.Context, token string) (link Link, r staffstore.MemberRecord, err error) {
	stored, live, err := s.store.Link(ctx, digest(token), s.now())
	if err != nil || !live {
		return link, r, cmp.Or[error](err, errDeadLink)
	}
	members, err := s.store.Members(ctx)
	r = byID(members, stored.Member)
	link = Link{ExpiresAt: stored.ExpiresAt, Member: member(r)}
	if stored.RemovesFactor {
		link.Reset = ResetFactor
	}
	return link, r, err
}

// UseLink sets a member's password, signs them out elsewhere, and signs them in. The credentials'
// Email, and the name, count only for the first owner, and their Code only if the link needs one.
func (s *Service) UseLink(ctx context.Context, token, name string, c Credentials) (session Session, err error) {
	link, r, err := s.findLink(ctx, token)
	if err != nil {
		return session, err
	}
	if r.ID != 0 {
		c.Email = r.Email
	}
	hash, err := s.newHash(ctx, c.Password, c.Email)
	if err != nil {
		return session, err
	}
	var attempt *codeAttempt
	if link.NeedsCode() {
		attempt, err = s.countCode(ctx, r, c)
		if err != nil {
			return session, err
		}
	}
	err = s.store.Edit(ctx, func(tx *staffstore.Tx) error {
		// Enrolling ends a member's links, so one that is still live has not come to need a code.
		stored, live, err := tx.Link(ctx, digest(token), s.now())
		if err != nil || !live {
			return cmp.Or[error](err, errDeadLink)
		}
		r, action := byID(tx.Members, stored.Member), i18n.Message("Choose a password by a link")
		switch {
		case stored.Member == 0:
			action = i18n.Message("Become the first owner")
			err = s.addFirstOwner(ctx, tx, &r, name, c.Email)
		case stored.RemovesFactor:
			action = i18n.Message("Choose a password and remove their second factor by a link")
			removeFactor(&r)
			r.Factor.Offered = false
		case attempt != nil:
			err = s.acceptCode(ctx, tx, attempt, &r)
		}
		if err != nil {
			return err
		}
		r.Vouched = byID(tx.Members, stored.Issuer).Cinemas
		session, err = s.setPassword(ctx, tx, r, hash, c)
		if err != nil {
			return err
		}
		return tx.Log(ctx, s.entry(member(r), 0, action, done))
	})
	return session, err
}

func (s *Service) addFirstOwner(ctx context.Context, tx *staffstore.Tx, r *staffstore.MemberRecord, name, email string) error {
	if hasOwner(tx.Members) {
		return errDeadLink
	}
	if err := s.put(ctx, tx, r, Member{Name: name, Email: email, Role: Owner}); err != nil {
		return err
	}
	return tx.EndLinksFor(ctx, 0)
}
