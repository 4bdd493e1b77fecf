package staff

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/staffstore"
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
}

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
			link, err = s.issue(ctx, tx, Member{}, 0)
		}
		return err
	})
	return link, err
}

// Recover is for the operator, whose authority is their access to the database. It returns a link for the member
// who signs in with a name. Without a name it is for the one owner of every cinema, or else for the first.
func (s *Service) Recover(ctx context.Context, email string) (link Link, err error) {
	email = normalizeLogin(email)
	err = s.store.Edit(ctx, func(tx *staffstore.Tx) (err error) {
		meant := slices.DeleteFunc(slices.Clone(tx.Members), func(r staffstore.MemberRecord) bool {
			return normalizeLogin(r.Email) != email && (email != "" || !member(r).IsChainOwner())
		})
		m, outcome := Member{}, "For the first owner"
		switch {
		case len(meant) == 1:
			m, outcome = member(meant[0]), "For "+meant[0].Name
		case email != "":
			return fault.New(fault.NotFound, "nobody on the staff signs in as %.100q", email)
		case hasOwner(tx.Members):
			return fault.New(fault.Invalid, "there are %d owners of every cinema: say which, by what they sign in with", len(meant))
		}
		link, err = s.issue(ctx, tx, m, 0)
		if err != nil {
			return err
		}
		return tx.Log(ctx, s.entry(Member{}, 0, "Make a link, on the command line", outcome))
	})
	return link, err
}

// issue makes a member's only link. The issuer is 0 for the operator.
func (s *Service) issue(ctx context.Context, tx *staffstore.Tx, m Member, issuer catalog.ID) (Link, error) {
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
	link := Link{s.publicURL + LinkPath + token, s.now().Add(lifetime), m}
	return link, tx.AddLink(ctx, staffstore.Token{Digest: digest(token), Member: m.ID, ExpiresAt: link.ExpiresAt}, issuer)
}

// LinkFor returns whom a link's token is for, and the zero Member for the first owner. It does not use the link up.
func (s *Service) LinkFor(ctx context.Context, token string) (Member, error) {
	id, live, err := s.store.LinkMember(ctx, digest(token), s.now())
	switch {
	case err != nil:
		return Member{}, err
	case !live:
		return Member{}, errDeadLink
	case id == 0:
		return Member{}, nil
	}
	return s.Find(ctx, access.AllCinemas(), id)
}

// UseLink sets a member's password, signs them out elsewhere, and signs them in.
// The credentials' Email, and the name, count only for the first owner.
func (s *Service) UseLink(ctx context.Context, token, name string, c Credentials) (session Session, err error) {
	m, err := s.LinkFor(ctx, token)
	if err != nil {
		return session, err
	}
	if m.ID != 0 {
		c.Email = m.Email
	}
	hash, err := s.newHash(ctx, c.Password, c.Email)
	if err != nil {
		return session, err
	}
	err = s.store.Edit(ctx, func(tx *staffstore.Tx) error {
		issuer, live, err := tx.LinkIssuer(ctx, digest(token), s.now())
		switch {
		case err != nil:
			return err
		case !live, m.ID == 0 && hasOwner(tx.Members):
			return errDeadLink
		}
		r, action := byID(tx.Members, m.ID), "Choose a password by a link"
		if m.ID == 0 {
			action = "Become the first owner"
			if err := s.put(ctx, tx, &r, Member{Name: name, Email: c.Email, Role: Owner}); err != nil {
				return err
			}
			if err := tx.EndLinksFor(ctx, 0); err != nil {
				return err
			}
		}
		r.Vouched = byID(tx.Members, issuer).Cinemas
		session, err = s.setPassword(ctx, tx, r, hash, c.Device)
		if err != nil {
			return err
		}
		return tx.Log(ctx, s.entry(member(r), 0, action, done))
	})
	return session, err
}
