package load

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

// checkOrder fails if what the buyers were told shows that one was put before another who had the better claim.
// It leaves out those who heard that the show was sold out before they heard their turn.
func checkOrder(buyers []buyer) error {
	var lastFirst []*buyer
	for i := range buyers {
		if buyers[i].turn > 0 {
			lastFirst = append(lastFirst, &buyers[i])
		}
	}
	slices.SortFunc(lastFirst, func(a, b *buyer) int { return cmp.Compare(b.turn, a.turn) })

	// These are about all the turns that come after the one in hand.
	firstJoined, firstAdmitted, anyEarly := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64), false
	for i, b := range lastFirst {
		switch {
		case i > 0 && lastFirst[i-1].turn == b.turn:
			return fmt.Errorf("two buyers have turn %d", b.turn)
		case !b.early && (anyEarly || firstJoined < b.joinSent):
			return fmt.Errorf("turn %d went to a buyer who came after one with a later turn", b.turn)
		case firstAdmitted < b.stillWaiting:
			return fmt.Errorf("turn %d was told to wait after a later turn had been admitted", b.turn)
		}
		firstJoined, anyEarly = min(firstJoined, b.joinAnswered), anyEarly || b.early
		if b.admittedBy > 0 {
			firstAdmitted = min(firstAdmitted, b.admittedBy)
		}
	}
	return nil
}
