package rules

import (
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
)

// Head is the part of a stream's state that tells whether a copy of it is current.
type Head struct {
	// Version is the number of the last event or revision.
	Version int64
	// Revised is the version at which the catalog last changed the show or the cinema.
	Revised int64
	// Clock is the time of the last change.
	Clock       time.Time
	CancelledAt time.Time
}

// Cancelled reports whether the cinema has cancelled the show.
func (h Head) Cancelled() bool { return !h.CancelledAt.IsZero() }

// Same reports whether two heads end the same history. The clock tells apart two that
// have the same version, as they can after a database has gone back to an earlier state.
func (h Head) Same(other Head) bool { return h.Version == other.Version && h.Clock.Equal(other.Clock) }

// Stream is a numbered series of events under one head, whose lock guards all that they are about.
//
// Each [Show] has one, for its seats and for the orders that began with one of its bookings. So has each
// cinema, for the orders that began with none. A Stream is for one goroutine at a time.
type Stream struct {
	// StreamID is the id of the show or the cinema.
	StreamID catalog.ID
	Head
	// These are for the engine to plan its transactions by. BehindAt is when another writer was last found
	// to have gone ahead of this copy, and Refusing is set if the last commands that might have changed it did not.
	BehindAt time.Time
	Refusing bool

	// show is nil for a cinema's stream.
	show     *Show
	cinema   *catalog.Cinema
	policies Policies
	receipts map[Key]Receipt

	// These last from Begin until the journal is kept or undone.
	now     time.Time
	records *Records
	journal Journal
	// During a decision, first is the first of its streams, whose command has them all.
	first   *Stream
	command command
}

// NewStream returns a stream with no events.
func NewStream(id catalog.ID, cinema *catalog.Cinema, policies Policies) *Stream {
	return &Stream{StreamID: id, cinema: cinema, policies: policies, receipts: map[Key]Receipt{}}
}

// AsShow returns the stream's show, and nil if it is a cinema's.
func (s *Stream) AsShow() *Show { return s.show }

// Venue returns the stream's cinema.
func (s *Stream) Venue() *catalog.Cinema { return s.cinema }

// Now is the time of the decision under way.
func (s *Stream) Now() time.Time { return s.now }

// Begin readies the stream for decisions at a time: lapsed holds expire, and waiting parties get their offers.
// That is a change like any other, so an answer that relies on it waits for its commit.
func (s *Stream) Begin(now time.Time, records *Records) {
	s.now, s.records = later(now.Truncate(time.Millisecond), s.Clock).In(s.cinema.Zone), records
	if s.show != nil {
		lastChange := s.Clock
		s.show.expire()
		s.show.announceRelease(lastChange)
		s.show.makeOffers()
	}
}

// CatchUp brings the state up to the database's. The journal must be empty.
func (s *Stream) CatchUp(u Update) {
	if s.show != nil {
		s.show.catchUp(u)
	}
	s.Head = u.Head
	for _, receipt := range u.Receipts {
		s.receipts[receipt.Key] = receipt
	}
}

// Weight estimates the bytes that the state takes up.
func (s *Stream) Weight() int {
	weight := 2000 + 350*cap(s.journal.Events) + 70*len(s.receipts)
	if s.show != nil {
		weight += s.show.weight()
	}
	return weight
}

// nextID never repeats, as neither term ever falls and the version rises with each hold, party or order.
func (s *Stream) nextID() booking.ID {
	return booking.ID{Show: s.StreamID, Number: s.now.UnixMicro() + s.Version}
}
