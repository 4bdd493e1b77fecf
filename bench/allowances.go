package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	library "github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/giftcards"
	"github.com/usher-cinema/usher/internal/sell/members"
)

// limitedCoupon has its uses counted, and never runs out.
const limitedCoupon = "[[coupon]]\ncode = \"LIMITED\"\npercent = 10\nuses = 1000000\n\n"

// passTerms describe a pass that a member's holds just use up.
var passTerms = fmt.Sprintf(`ticket_types = [{ name = "adult" }, { name = "pass", price = "0", requires = "Festival" }]
memberships = [{ name = "Festival", price = "2000", days = 365, tickets = %d }]
`, 2*load.HoldsPerMember)

func couponBuyers(_ context.Context, c *contestant, crowd load.Crowd) (driver, error) {
	return load.NewCouponSale(crowd, c.server(), c.shows, "LIMITED"), nil
}

func namedBuyers(_ context.Context, c *contestant, crowd load.Crowd) (driver, error) {
	return load.NewMemberSale(crowd, c.server(), c.shows, "adult"), nil
}

func passBuyers(ctx context.Context, c *contestant, crowd load.Crowd) (driver, error) {
	var grants []booking.MembershipGrant
	for _, buyer := range crowd.Members(len(c.shows)) {
		grants = append(grants, booking.MembershipGrant{Buyer: buyer, Name: "Festival"})
	}
	return load.NewMemberSale(crowd, c.server(), c.shows, "pass"), give(ctx, c, grants, members.MaxGrants, (*library.Usher).GrantMemberships)
}

func cardBuyers(ctx context.Context, c *contestant, crowd load.Crowd) (driver, error) {
	const coversAnyPair = 2000_00
	var cards []booking.CardOpening
	for _, code := range crowd.GiftCards(len(c.shows)) {
		cards = append(cards, booking.CardOpening{Code: code, Balance: coversAnyPair})
	}
	return load.NewGiftCardSale(crowd, c.server(), c.shows), give(ctx, c, cards, giftcards.MaxImport, (*library.Usher).ImportGiftCards)
}

// give imports passes or cards into a contestant's cinema, so many at a time.
func give[T, R any](
	ctx context.Context, c *contestant, all []T, most int, add func(*library.Usher, context.Context, catalog.ID, []T, bool) (R, error),
) (err error) {
	u, err := library.Open(ctx, c.db, library.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, u.Close()) }()
	id, err := catalog.ParseID(c.shows[0])
	if err != nil {
		return err
	}
	show, err := u.Show(ctx, id)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(all, most) {
		if _, err := add(u, ctx, show.CinemaID, some, false); err != nil {
			return err
		}
	}
	return nil
}
