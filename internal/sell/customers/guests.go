package customers

import (
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/text/names"
)

// ExtendGuest returns a token for the same anonymous buyer that is good until an instant, and whether
// the session needed one. A member's is never prolonged, since signing in again gives the same buyer.
func (s *Service) ExtendGuest(guest Session, until time.Time) (Session, bool) {
	id, anonymous := strings.CutPrefix(guest.Buyer, names.GuestRef(""))
	if !anonymous || guest.ExpiresAt.Unix() >= until.Unix() {
		return guest, false
	}
	return s.issue(id, "", until), true
}
