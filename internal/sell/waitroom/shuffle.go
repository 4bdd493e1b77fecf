package waitroom

import (
	cryptorand "crypto/rand"
	"math/rand/v2"
	"slices"
)

// shuffle is the draw at an opening. It reorders the turns after Base, up to Early, by Seed, which is nil until then.
type shuffle struct {
	Base  int    `json:"base"`
	Early int    `json:"early"`
	Seed  []byte `json:"seed,omitempty"`

	// order is what Seed stands for.
	order []int
}

func (s *shuffle) opened() bool { return s.Seed != nil }

// open holds the draw among the turns up to early.
func (s *shuffle) open(early int) {
	s.Early, s.Seed = early, make([]byte, 32)
	_, _ = cryptorand.Read(s.Seed) // never fails
	s.expand(nil)
}

// expand works out the order, unless one of the known shuffles has the same seed.
func (s *shuffle) expand(known []shuffle) {
	if !s.opened() {
		return
	}
	if i := slices.IndexFunc(known, func(k shuffle) bool { return slices.Equal(k.Seed, s.Seed) }); i >= 0 {
		s.order = known[i].order
		return
	}
	s.order = rand.New(rand.NewChaCha8([32]byte(s.Seed))).Perm(s.Early - s.Base)
}

func (s *shuffle) covers(turn int) bool { return s.opened() && turn > s.Base && turn <= s.Early }

func (s *shuffle) apply(turn int) int {
	if s.covers(turn) {
		return s.Base + 1 + s.order[turn-s.Base-1]
	}
	return turn
}
