package programme

import (
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
)

// slot is what a show without a reference is known by.
type slot struct {
	screen *ScreenRecord
	start  int64
}

func slotOf(s *catalogstore.ShowRecord) slot { return slot{s.Screen, s.Start.Unix()} }

func (s *show) slot() slot { return slotOf(&s.ShowRecord) }

// exportPrefix begins the id that an export gives to a show without a reference. It also keeps a spreadsheet from reading a number.
const exportPrefix = "usher:"

// exportedID returns the show that such an id stands for, and zero for any other.
func exportedID(reference string) (id catalog.ID) {
	if text, ok := strings.CutPrefix(reference, exportPrefix); ok {
		id, _ = catalog.ParseID(text)
	}
	return id
}

// identify returns, for each wanted show, the stored show that it is, or nil.
func identify(wanted, stored []*show, now time.Time) []*show {
	byReference, byID := map[string]*show{}, make(map[catalog.ID]*show, len(stored))
	for _, s := range stored {
		if byID[s.ID] = s; s.Reference != "" {
			byReference[s.Reference] = s
		}
	}
	matches, claimed := make([]*show, len(wanted)), map[*show]bool{}
	for i, want := range wanted {
		matches[i] = byReference[want.Reference]
		claimed[matches[i]] = true
	}
	// An export's id of a show that is gone, or of another cinema's, counts as none.
	// So does that of one which has begun: whoever shifts last week's dates means new shows.
	for i, want := range wanted {
		if s := byID[want.exported]; s != nil && !claimed[s] && s.Start.After(now) {
			matches[i], claimed[s] = s, true
		}
	}

	// A slot has one live show at most, and perhaps cancelled ones, which give way to it.
	bySlot := make(map[slot][]*show, len(stored))
	for _, cancelled := range []bool{false, true} {
		for _, s := range stored {
			if s.Cancelled == cancelled && !claimed[s] {
				bySlot[s.slot()] = append(bySlot[s.slot()], s)
			}
		}
	}
	for i, want := range wanted {
		for _, s := range bySlot[want.slot()] {
			if matches[i] == nil && !claimed[s] && want.canBe(s) {
				matches[i], claimed[s] = s, true
			}
		}
	}
	return matches
}

// canBe reports whether a wanted show may be the stored show that is in its slot.
func (s *show) canBe(stored *show) bool {
	if stored.Cancelled {
		// Another film, or an id of its own, makes it a replacement.
		return s.Reference == "" && s.Movie.ID == stored.Movie.ID
	}
	return s.Reference == "" || stored.Reference == ""
}
