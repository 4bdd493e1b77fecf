package access

import (
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// ErrOtherCinema refuses a caller that is limited to other cinemas.
var ErrOtherCinema = fault.New(fault.Forbidden, "you are limited to other cinemas")

// Cinemas are those at which somebody may act. The zero value has none.
type Cinemas struct {
	all bool
	ids []catalog.ID
}

// AllCinemas has every cinema, and those that are added later.
func AllCinemas() Cinemas { return Cinemas{all: true} }

// Only has these cinemas and no other.
func Only(ids ...catalog.ID) Cinemas { return Cinemas{ids: ids} }

// OnlyOrAll reads the list that is stored with an API key or a member of staff, which is empty if they have no limit.
func OnlyOrAll(ids []catalog.ID) Cinemas { return Cinemas{all: len(ids) == 0, ids: ids} }

// All reports whether every cinema is included, as it must be to change what they share.
func (c Cinemas) All() bool { return c.all }

func (c Cinemas) none() bool { return !c.all && len(c.ids) == 0 }

// Has reports whether a cinema is included.
func (c Cinemas) Has(id catalog.ID) bool { return c.all || slices.Contains(c.ids, id) }

// Check fails with [ErrOtherCinema] unless a cinema is included.
func (c Cinemas) Check(id catalog.ID) error {
	if !c.Has(id) {
		return ErrOtherCinema
	}
	return nil
}

// Covers reports whether all of the others are included.
func (c Cinemas) Covers(others Cinemas) bool {
	if others.all {
		return c.all
	}
	return !slices.ContainsFunc(others.ids, func(id catalog.ID) bool { return !c.Has(id) })
}

// Filter returns the ids to narrow a query by. A query takes an empty list for all cinemas, so with none it fails.
func (c Cinemas) Filter() ([]catalog.ID, error) {
	if c.none() {
		return nil, ErrOtherCinema
	}
	return c.ids, nil
}
