package rules

import (
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// allocation is the terms that one channel has for a show.
type allocation struct {
	*catalog.ChannelTerms
	// seats are the positions of the kept seats at a reserved show, and places the number kept at an unreserved one.
	seats   []int
	places  int
	release time.Time
}

func (a *allocation) keeps() bool { return len(a.seats)+a.places > 0 }

// allocations returns those of the channels that have terms for the show and may sell it. A move has them worked out anew.
func (s *Show) allocations() []allocation {
	if len(s.Cinema.Channels) == 0 || s.allocatedFor == s.Show {
		return s.allocated
	}
	s.allocated, s.allocatedFor = nil, s.Show
	for _, channel := range s.Cinema.ChannelNames() {
		terms, sells := s.TermsOf(channel)
		if terms == nil || !sells {
			continue
		}
		a := allocation{ChannelTerms: terms, places: terms.KeptPlaces, release: s.Start.Add(-terms.Release)}
		if !s.Unreserved() {
			a.seats, a.places = terms.KeptIn(s.Plan), 0
		}
		s.allocated = append(s.allocated, a)
	}
	return s.allocated
}

// allocationOf returns a channel's, or nil.
func (s *Show) allocationOf(channel string) *allocation {
	all := s.allocations()
	for i := range all {
		if all[i].Name == channel {
			return &all[i]
		}
	}
	return nil
}

// noteChannel remembers whose seats are whose, at a cinema that has terms for any channel.
func (s *Show) noteChannel(b *booking.Booking) {
	if len(s.Cinema.Channels) == 0 || b.Channel == "" || !b.Live() {
		return
	}
	if s.channels == nil {
		s.channels = map[int64]string{}
	}
	s.channels[b.ID.Number] = b.Channel
}

// takenBy counts the seats that a channel has sold or on hold, other than by the hold with the number except.
func (s *Show) takenBy(channel string, except int64) (seats int) {
	for _, owner := range s.owner {
		if owner != 0 && owner != except && s.channels[owner] == channel {
			seats++
		}
	}
	return seats
}

// keptFrom returns the free seats that are kept for others than a channel. At an unreserved show they are the last of the free places.
func (s *Show) keptFrom(channel string) (kept []int) {
	own, places := s.allocationOf(channel), 0
	for _, a := range s.allocations() {
		if a.Name == channel || !s.now.Before(a.release) {
			continue
		}
		if a.places > 0 {
			places += max(0, a.places-s.takenBy(a.Name, 0))
		}
		for _, i := range a.seats {
			if !s.taken[i] && (own == nil || !slices.Contains(own.seats, i)) {
				kept = append(kept, i)
			}
		}
	}
	for i := len(s.taken) - 1; i >= 0 && len(kept) < places; i-- {
		if !s.taken[i] && !s.isWheelchairSpace(i) {
			kept = append(kept, i)
		}
	}
	return kept
}

// withhold has some free seats count as blocked until restore.
func (s *Show) withhold(seats []int) {
	for _, i := range seats {
		s.setSeat(i, 0, booking.Blocked)
	}
}

func (s *Show) restore(seats []int) {
	for _, i := range seats {
		s.setSeat(i, 0, booking.Available)
	}
}

func (s *Show) checkSoldThrough(channel string) error {
	if _, sells := s.TermsOf(channel); !sells {
		return fault.New(fault.Forbidden, "this show is not sold through %s", channel)
	}
	return nil
}

// pickThrough has choose pick seats for a channel, in place of those of the hold with the number own, and holds it to the channel's terms.
func (s *Show) pickThrough(channel string, own int64, best bool, choose func() ([]int, error)) ([]int, error) {
	seats, err := s.pickOpenTo(channel, own, best, choose)
	if err == nil {
		err = s.checkQuota(channel, own, len(seats))
	}
	if err != nil {
		return nil, err
	}
	return seats, nil
}

// pickOpenTo is pickThrough without the quota. With best set, any seats will do, so those that are kept for the channel are tried first.
func (s *Show) pickOpenTo(channel string, own int64, best bool, choose func() ([]int, error)) ([]int, error) {
	if len(s.Cinema.Channels) == 0 {
		return choose()
	}
	if err := s.checkSoldThrough(channel); err != nil && own == 0 {
		return nil, err
	}
	a, kept := s.allocationOf(channel), s.keptFrom(channel)
	s.withhold(kept)
	defer s.restore(kept)
	var seats []int
	if best && a != nil && len(a.seats) > 0 && s.now.Before(a.release) {
		seats = s.pickAmong(a.seats, choose)
	}
	if seats == nil {
		var err error
		seats, err = choose()
		if err != nil {
			return nil, err
		}
	}
	// Staff may pick blocked seats, but not these.
	if ids := s.idsAmong(seats, kept); ids != nil {
		refusal := fault.New(fault.SeatsTaken, "these seats are kept for another channel")
		refusal.Seats = ids
		return nil, refusal
	}
	return seats, nil
}

// checkQuota refuses a channel so many seats, in place of those of the hold with the number own, if that is more than it may have.
func (s *Show) checkQuota(channel string, own int64, seats int) error {
	a := s.allocationOf(channel)
	if a == nil || a.Quota == 0 || own != 0 && seats <= len(s.bookings[own].Seats) {
		return nil
	}
	if left := max(0, a.Quota-s.takenBy(channel, own)); seats > left {
		return fault.New(fault.QuotaReached, "too few of this show's seats are left for this channel: %d of %d", left, a.Quota)
	}
	return nil
}

// overQuota lists the channels that a move brings under a smaller quota than they have seats.
func (s *Show) overQuota(p *MovePlan) (over []booking.Excess) {
	for _, channel := range s.Cinema.ChannelNames() {
		terms, _ := p.to.TermsOf(channel)
		was := s.allocationOf(channel)
		if terms == nil || terms.Quota == 0 || was != nil && 0 < was.Quota && was.Quota <= terms.Quota {
			continue
		}
		taken := 0
		for _, b := range p.audience {
			if b.Channel == channel {
				taken += len(p.positions[b.ID])
			}
		}
		if taken > terms.Quota {
			over = append(over, booking.Excess{Channel: channel, Taken: taken, Quota: terms.Quota})
		}
	}
	return over
}

// pickAmong has choose pick from some sorted positions only, and returns nil if it cannot.
func (s *Show) pickAmong(positions []int, choose func() ([]int, error)) []int {
	var others []int
	for i, taken := range s.taken {
		if _, among := slices.BinarySearch(positions, i); !taken && !among {
			others = append(others, i)
		}
	}
	s.withhold(others)
	defer s.restore(others)
	if seats, err := choose(); err == nil {
		return seats
	}
	return nil
}

func (s *Show) idsAmong(seats, among []int) (ids []string) {
	for _, i := range seats {
		if slices.Contains(among, i) {
			ids = append(ids, s.Plan.Seats()[i].ID)
		}
	}
	return ids
}

// announceRelease raises the version once kept seats have been released since the last change, so that seat maps and the waitlist follow.
// The release itself goes by the clock alone.
func (s *Show) announceRelease(lastChange time.Time) {
	for _, a := range s.allocations() {
		if a.keeps() && lastChange.Before(a.release) && !s.now.Before(a.release) && s.toCome() {
			s.emit(nil, EventNoted, booking.EventDetails{})
			s.Revised, s.vacancy = s.Version, true
			return
		}
	}
}

// feeThrough is the amount of a channel's booking fee.
func (s *Show) feeThrough(channel string) int64 {
	switch a := s.allocationOf(channel); {
	case channel == catalog.CounterChannel:
		return 0
	case a != nil && a.Fee != nil:
		return *a.Fee
	}
	return s.Cinema.Fee.Amount
}

// Allocation says how a channel stands.
func (s *Show) Allocation(channel string) booking.Allocation {
	stands := booking.Allocation{Channel: channel, Fee: s.feeThrough(channel), Taken: s.takenBy(channel, 0)}
	_, stands.Sells = s.TermsOf(channel)
	a := s.allocationOf(channel)
	if a == nil {
		return stands
	}
	stands.Quota = a.Quota
	if a.keeps() && s.now.Before(a.release) {
		stands.KeptPlaces, stands.ReleaseAt = max(0, a.places-stands.Taken), a.release
		for _, i := range a.seats {
			if !s.taken[i] {
				stands.KeptSeats = append(stands.KeptSeats, s.Plan.Seats()[i].ID)
			}
		}
	}
	return stands
}

// The keys of Snapshot.views that are no channel's name.
const (
	wholeHouse   = ""
	otherChannel = "*"
)

// addViews gives a snapshot of the whole house one for each channel that sees it otherwise, and returns the public's.
func (s *Show) addViews(whole *Snapshot) *Snapshot {
	if !slices.ContainsFunc(s.allocations(), func(a allocation) bool { return a.keeps() && s.now.Before(a.release) }) {
		return whole
	}
	views := map[string]*Snapshot{wholeHouse: whole}
	whole.views = views
	add := func(channel string) {
		view := s.newSnapshot()
		for _, i := range s.keptFrom(channel) {
			view.Status[i] = booking.Blocked
		}
		views[channel], view.views = view, views
	}
	add(otherChannel)
	for _, a := range s.allocations() {
		if a.keeps() {
			add(a.Name)
		}
	}
	return whole.For(catalog.OnlineChannel)
}

// For returns the seats as a channel sees them: those that are kept for others are blocked.
func (s *Snapshot) For(channel string) *Snapshot {
	if view := s.views[channel]; view != nil {
		return view
	}
	if view := s.views[otherChannel]; view != nil {
		return view
	}
	return s
}

// Whole returns the seats with none kept from view.
func (s *Snapshot) Whole() *Snapshot { return s.For(wholeHouse) }

// Free counts the seats that are available, and the most of them that a party can have together.
func (s *Snapshot) Free() (seats, together int) {
	taken := make([]bool, len(s.Status))
	for i, status := range s.Status {
		taken[i] = status != booking.Available
		if !taken[i] {
			seats++
		}
	}
	if s.Show.Unreserved() {
		return seats, s.Places().Available
	}
	return seats, s.Show.Plan.Together(taken)
}
