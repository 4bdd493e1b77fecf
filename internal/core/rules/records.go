package rules

import (
	"errors"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/private"
)

// Records is what the decisions of one transaction need from beyond the shows in memory.
//
// A rule that asks for a record which is not here adds it to Wanted. The engine fetches
// what is wanted and decides again, so rules stay pure and still see exact, locked facts.
type Records struct {
	// A nil value stands for a record that does not exist.
	Bookings map[booking.ID]*booking.Booking
	// Orders are those that have a row. Each of their bookings has only its id.
	Orders  map[booking.ID]*booking.Order
	Parties map[booking.ID]*booking.Party
	Coupons map[string]*Coupon
	// OutOfUse has, by show, the seats that are out of use on its screen.
	OutOfUse map[catalog.ID][]string
	// Allowances are by the key of their claims.
	Allowances map[string]*Allowance
	// Members has the terms of each buyer's memberships.
	Members map[string][]*Membership
	// References has, for a buyer's reference, all those of the same customer.
	References map[string][]string
	// Reported has the order that each external payment id belongs to, or the zero ID for none.
	Reported map[string]booking.ID

	Wanted Wanted
	// journalled adds to Reported the payments that are not stored yet.
	journalled map[string]booking.ID
}

// Wanted lists the records to fetch, perhaps with repeats.
type Wanted struct {
	Bookings []booking.ID
	Orders   []booking.ID
	Parties  []booking.ID
	Coupons  []string
	OutOfUse []catalog.ID
	// Allowances that were fetched already are wanted with all of their reservations.
	Allowances []string
	// Members are buyers. Their passes come with their terms once [AllPasses] is locked.
	Members    []string
	References []string
	// Claimants are the streams that want the allowances.
	Claimants []catalog.ID
	// Reported ids were taken to be new, so the decisions stand if they are.
	Reported []string
}

// Blocking reports whether some decision could not be made.
func (w *Wanted) Blocking() bool { return w.BesideAllowances() || len(w.Allowances)+len(w.Members) > 0 }

// BesideAllowances reports whether a decision lacks something else, after which it may want more of them.
func (w *Wanted) BesideAllowances() bool {
	return len(w.Bookings)+len(w.Orders)+len(w.Parties)+len(w.OutOfUse)+len(w.References) > 0 ||
		slices.ContainsFunc(w.Coupons, func(code string) bool { return !slices.Contains(w.Allowances, couponPrefix+code) })
}

// errWanted ends a decision that will be made again.
var errWanted = errors.New("a record must be fetched first")

// lookUp returns a record, or else adds it to those that are wanted.
func lookUp[K comparable, R any](records map[K]R, wanted *[]K, key K) (R, error) {
	record, found := records[key]
	if !found {
		*wanted = append(*wanted, key)
		return record, errWanted
	}
	return record, nil
}

// NewRecords returns records with nothing fetched.
func NewRecords() *Records {
	return &Records{
		Bookings:   map[booking.ID]*booking.Booking{},
		Orders:     map[booking.ID]*booking.Order{},
		Parties:    map[booking.ID]*booking.Party{},
		Coupons:    map[string]*Coupon{},
		OutOfUse:   map[catalog.ID][]string{},
		Allowances: map[string]*Allowance{},
		Members:    map[string][]*Membership{},
		References: map[string][]string{},
		Reported:   map[string]booking.ID{},
		journalled: map[string]booking.ID{},
	}
}

// Coupon is a coupon as a hold needs it.
type Coupon struct {
	catalog.Coupon
	// Unclaimed counts the uses from when it had no limit. They took no lock, so its allowance lacks them.
	Unclaimed int64
}

// Allowance is what there is of something that bookings and orders claim.
type Allowance struct {
	Granted, Spent int64
	// Unclaimed counts a buyer's uses of a coupon from when it had no limit for each buyer. It is not stored.
	Unclaimed int64
	// Reserved is what each hold has set aside.
	Reserved map[booking.ID]Reservation
	// Unlisted is no less than what the holds that Reserved leaves out have set aside. Only a coupon has any, whose holds can be many.
	Unlisted int64
	// Pool has the same allowance under its customer's other references. A claim is made on one, and can draw on all.
	Pool []*Allowance
	// Card is set if the key is that of a gift card which exists.
	Card   *Card
	Stored StoredAllowance
}

// StoredAllowance is an allowance's row as it was fetched.
type StoredAllowance struct {
	Exists                   bool
	Granted, Spent, SetAside int64
}

// Reservation is a hold's claim. It lapses with the hold, whether or not its show has expired it yet.
type Reservation struct {
	Amount    int64
	ExpiresAt time.Time
}

// Left is what remains of the grant for a booking or an order, whose own reservation does not count against it.
func (a *Allowance) Left(to booking.ID, now time.Time) int64 {
	left := a.Granted - a.Spent - a.Unlisted
	for id, reservation := range a.Reserved {
		if id != to && reservation.ExpiresAt.After(now) {
			left -= reservation.Amount
		}
	}
	for _, other := range a.Pool {
		left += (&Allowance{Granted: other.Granted, Spent: other.Spent, Reserved: other.Reserved}).Left(to, now) - other.Unclaimed
	}
	return left
}

// SetAside is no less than what all holds have set aside, lapsed or not.
func (a *Allowance) SetAside() int64 {
	amount := a.Unlisted
	for _, reservation := range a.Reserved {
		amount += reservation.Amount
	}
	return amount
}

// pooled is what the others of its pool add to an allowance, whatever holds have set aside.
func (a *Allowance) pooled() (amount int64) {
	for _, other := range a.Pool {
		amount += other.Granted - other.Spent - other.Unclaimed
	}
	return amount
}

// add and remove keep the records in step with the journal.
func (r *Records) add(b *booking.Booking) {
	if b.Status == booking.Pending {
		r.reserve(private.Of(b).Claims, b.ID, KeptUntil(b))
	} else {
		r.spend(private.Of(b).Claims, 1)
	}
}

func (r *Records) remove(b *booking.Booking) {
	if b.Status == booking.Pending {
		r.release(private.Of(b).Claims, b.ID)
	} else {
		r.spend(private.Of(b).Claims, -1)
	}
}

// replaceOrder is its own inverse. Either order may be nil.
func (r *Records) replaceOrder(old, next *booking.Order) {
	if old != nil {
		spent, reserved := CardClaims(old)
		r.spend(spent, -1)
		r.release(reserved, old.ID)
		r.setPaymentOwner(old, booking.ID{})
	}
	if next != nil {
		spent, reserved := CardClaims(next)
		r.spend(spent, 1)
		r.reserve(reserved, next.ID, OrderKeptUntil(next))
		r.setPaymentOwner(next, next.ID)
		r.revokeMemberships(next)
		for _, card := range SoldCards(next) {
			if a := r.Allowances[CardKey(card.Code)]; a != nil && a.Card != nil {
				a.Card.Revoked = card.Revoked
			}
		}
	}
}

func (r *Records) spend(claims []private.Claim, times int64) {
	for _, claim := range claims {
		if allowance := r.Allowances[claim.Key]; allowance != nil {
			allowance.Spent += times * claim.Amount
		}
	}
}

func (r *Records) reserve(claims []private.Claim, holder booking.ID, until time.Time) {
	for _, claim := range claims {
		if allowance := r.Allowances[claim.Key]; allowance != nil {
			allowance.Reserved[holder] = Reservation{claim.Amount, until}
		}
	}
}

func (r *Records) release(claims []private.Claim, holder booking.ID) {
	for _, claim := range claims {
		if allowance := r.Allowances[claim.Key]; allowance != nil {
			delete(allowance.Reserved, holder)
		}
	}
}

func (r *Records) setPaymentOwner(o *booking.Order, owner booking.ID) {
	for i := range o.Payments {
		if p := &o.Payments[i]; p.Provider == booking.External && p.Reference != "" {
			r.journalled[ReportedKey(o, p.Reference)] = owner
		}
	}
}

// ReportedWillBeStored reports whether every payment id that was taken to be new is that of a payment in a journal.
func (r *Records) ReportedWillBeStored() bool {
	return !slices.ContainsFunc(r.Wanted.Reported, func(reference string) bool { return r.journalled[reference] == booking.ID{} })
}

// NoBooking is the error for a booking that does not exist, or that is somebody else's.
func NoBooking(id booking.ID) error { return fault.New(fault.NotFound, "there is no booking %s", id) }

// Booking returns one of the show's bookings. The caller must not change it.
func (s *Show) Booking(id booking.ID) (*booking.Booking, error) {
	if b := s.bookings[id.Number]; b != nil {
		return b, nil
	}
	b, err := lookUp(s.records.Bookings, &s.records.Wanted.Bookings, id)
	if err == nil && b == nil {
		err = NoBooking(id)
	}
	return b, err
}

func (s *Stream) coupon(code string) (*Coupon, error) {
	coupon, err := lookUp(s.records.Coupons, &s.records.Wanted.Coupons, code)
	if err == nil && coupon == nil {
		err = fault.New(fault.CouponRefused, "there is no code %s", code)
	}
	return coupon, err
}

// lockClaims must come before any change to what is spent of their allowances.
func (s *Stream) lockClaims(claims []private.Claim) (err error) {
	for _, claim := range claims {
		if s.records.Allowances[claim.Key] == nil {
			s.records.Wanted.Allowances = append(s.records.Wanted.Allowances, claim.Key)
			s.records.Wanted.Claimants = append(s.records.Wanted.Claimants, s.StreamID)
			err = errWanted
		}
	}
	return err
}

func (s *Stream) reportedTo(reference string) booking.ID {
	if owner := s.records.journalled[reference]; owner != (booking.ID{}) {
		return owner
	}
	owner, _ := lookUp(s.records.Reported, &s.records.Wanted.Reported, reference) // until then, it is taken to be new
	return owner
}
