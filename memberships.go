package usher

import (
	"context"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
)

// Memberships lists the memberships and passes that a buyer has or had, with their dates and the tickets that are left.
// To sell one, use [Usher.CreateOrder].
func (u *Usher) Memberships(ctx context.Context, buyer string) ([]booking.Membership, error) {
	return u.app.Members.Of(ctx, access.Program(), buyer)
}

// MembershipsByCard is Memberships for whoever has a card. A code that is on none fails with [fault.NotFound].
// Calls are never limited, so limit the codes that you pass on from the public.
func (u *Usher) MembershipsByCard(ctx context.Context, code string) ([]booking.Membership, error) {
	_, list, err := u.app.Members.ByCard(ctx, access.Program(), code)
	return list, err
}

// GrantMemberships gives people memberships without a sale, all or none, and is safe to repeat.
// What is wrong comes back as [catalog.Problems].
func (u *Usher) GrantMemberships(
	ctx context.Context, cinema catalog.ID, grants []booking.MembershipGrant, dryRun bool,
) (booking.Granted, error) {
	found, err := u.app.Programme.Cinema(ctx, cinema)
	if err != nil {
		return booking.Granted{}, err
	}
	return u.app.Members.Grant(ctx, access.Program(), found, grants, dryRun)
}

// EndMembership ends a membership without a refund or, with false, lets it run again. To refund one, use [Usher.CancelOrder].
func (u *Usher) EndMembership(ctx context.Context, id string, ended bool) (booking.Membership, error) {
	return u.app.Members.SetEnded(ctx, access.Program(), id, ended)
}

// ReplaceMemberCard gives the holder of a membership a card with a new code. Their old ones stop working.
func (u *Usher) ReplaceMemberCard(ctx context.Context, id string) (booking.Membership, error) {
	return u.app.Members.ReplaceCard(ctx, access.Program(), id)
}

// Members calls each for every term that a cinema has sold or granted, with how its holder is known.
func (u *Usher) Members(ctx context.Context, cinema catalog.ID, each func(booking.Membership, booking.Contact)) error {
	found, err := u.app.Programme.Cinema(ctx, cinema)
	if err != nil {
		return err
	}
	return u.app.Members.Each(ctx, access.Program(), found, each)
}
