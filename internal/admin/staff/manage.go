package staff

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/staffstore"
)

// Invite adds a member, and returns the link with which they choose their password.
func (s *Service) Invite(ctx context.Context, by, m Member) (link Link, err error) {
	err = s.asOwner(ctx, by, func(tx *staffstore.Tx, by Member) error {
		var r staffstore.MemberRecord
		if err := checkCinemas(ctx, tx, by, m); err != nil {
			return err
		}
		if err := s.put(ctx, tx, &r, m); err != nil {
			return err
		}
		link, err = s.issue(ctx, tx, member(r), by.ID, ResetPassword)
		return err
	})
	return link, err
}

// Change lets edit change a member's name, address, role and cinemas, which it is given as they are stored.
// Whoever made the link to their password could have used it, so with a cinema that was not that owner's
// they lose the password. The Link then has a URL, unless they are disabled.
func (s *Service) Change(ctx context.Context, by Member, id catalog.ID, edit func(*Member) error) (link Link, err error) {
	err = s.asOwner(ctx, by, func(tx *staffstore.Tx, by Member) error {
		var resetPassword bool
		link.Member, err = update(ctx, tx, by, id, func(r *staffstore.MemberRecord) error {
			m := member(*r)
			if err := edit(&m); err != nil {
				return err
			}
			if err := checkCinemas(ctx, tx, by, m); err != nil {
				return err
			}
			resetPassword = !access.OnlyOrAll(r.Vouched).Covers(m.Access())
			if resetPassword {
				r.Password, r.Vouched = "", nil
			}
			return s.put(ctx, tx, r, m)
		})
		if err != nil || !resetPassword {
			return err
		}
		err = tx.EndSessions(ctx, id)
		if err == nil && !link.Member.Disabled {
			link, err = s.issue(ctx, tx, link.Member, by.ID, ResetPassword)
		}
		return err
	})
	return link, err
}

// Disable signs a member out and keeps them out, or with disabled false lets them back.
func (s *Service) Disable(ctx context.Context, by Member, id catalog.ID, disabled bool) (after Member, err error) {
	err = s.asOwner(ctx, by, func(tx *staffstore.Tx, by Member) error {
		after, err = update(ctx, tx, by, id, func(r *staffstore.MemberRecord) error {
			r.Disabled = disabled
			if disabled {
				if err := tx.EndSessions(ctx, id); err != nil {
					return err
				}
			}
			return tx.Put(ctx, *r)
		})
		return err
	})
	return after, err
}

// NewLink replaces another member's link. Their password and second factor work until they use it.
func (s *Service) NewLink(ctx context.Context, by Member, id catalog.ID, reset Reset) (link Link, err error) {
	if id == by.ID {
		return link, fault.New(fault.Forbidden, "change your own password on your account's page")
	}
	err = s.asOwner(ctx, by, func(tx *staffstore.Tx, by Member) error {
		r, err := findCovered(tx.Members, by.Access(), id)
		if err == nil {
			link, err = s.issue(ctx, tx, member(r), by.ID, reset)
		}
		return err
	})
	return link, err
}

// asOwner goes by who the owner is under the lock, which may be less than they were when their request began.
func (s *Service) asOwner(ctx context.Context, by Member, work func(*staffstore.Tx, Member) error) error {
	return s.store.Edit(ctx, func(tx *staffstore.Tx) error {
		by = member(byID(tx.Members, by.ID))
		if by.Role != Owner || by.Disabled {
			return fault.New(fault.Forbidden, "only an owner looks after the staff")
		}
		return work(tx, by)
	})
}

func update(ctx context.Context, tx *staffstore.Tx, by Member, id catalog.ID, change func(*staffstore.MemberRecord) error,
) (Member, error) {
	r, err := findCovered(tx.Members, by.Access(), id)
	if err != nil {
		return Member{}, err
	}
	before := member(r)
	if err := change(&r); err != nil {
		return Member{}, err
	}
	after := member(r)
	isOtherOwner := func(r staffstore.MemberRecord) bool { return r.ID != id && member(r).IsChainOwner() }
	switch {
	case before.IsChainOwner() && !after.IsChainOwner() && !slices.ContainsFunc(tx.Members, isOtherOwner):
		return Member{}, fault.New(fault.Invalid, "%s is the last owner of every cinema: first add another, "+
			"and wait until they have chosen a password", before.Name)
	case before.Role == after.Role && slices.Equal(before.Cinemas, after.Cinemas) && before.Disabled == after.Disabled:
		return after, nil
	}
	// A link is only as good as its maker's authority over its member, and that has just changed.
	if err := tx.EndLinksFor(ctx, id); err != nil {
		return Member{}, err
	}
	return after, tx.EndLinksBy(ctx, id)
}

// checkCinemas refuses cinemas that are not the owner's to give.
func checkCinemas(ctx context.Context, tx *staffstore.Tx, by, m Member) error {
	if !by.Covers(m) {
		return fault.New(fault.Forbidden, "you can give others only cinemas that you work at yourself")
	}
	if m.Everywhere() {
		return nil
	}
	known, err := tx.CountCinemas(ctx, m.Cinemas)
	if err == nil && known != len(distinct(m.Cinemas)) {
		return fault.New(fault.Invalid, "one of those cinemas does not exist")
	}
	return err
}
