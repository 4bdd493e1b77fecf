package waitroom

import (
	"context"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/waitroomstore"
)

const (
	maxWaiting = 2_000_000
	// placesPerHeldSeat is how many places an address may have for each seat that it may have on hold.
	// Without a bound, one script would have most of the places.
	placesPerHeldSeat = 5
)

// errTooManyPlaces names no time, since nobody knows when those turns will come.
var errTooManyPlaces = fault.New(fault.RateLimited, "too many are in this show's queue from your network: try from another, "+
	"or once their turns have passed")

// joiner is a buyer's digest, and their address if they are of the public.
type joiner struct{ buyer, client string }

// joinResult is what a joiner comes away with: a number, or the reason for having none.
type joinResult struct {
	number  int
	refusal error
}

// draw gives a new number to each joiner whose old one is missing or has lapsed. The results are by buyer.
func (v *view) draw(ctx context.Context, tx *waitroomstore.Tx, joiners []joiner) (map[string]joinResult, error) {
	var buyers, clients []string
	for _, j := range joiners {
		buyers = append(buyers, j.buyer)
		if j.client != "" {
			clients = append(clients, j.client)
		}
	}
	numbers, err := tx.Numbers(ctx, buyers)
	if err != nil {
		return nil, err
	}
	places, err := tx.CountPlaces(ctx, clients, v.lapsedNumbers())
	if err != nil {
		return nil, err
	}
	_, heldPerAddress := rules.HoldLimits(v.show.Cinema, len(v.show.Plan.Seats()))
	results := make(map[string]joinResult, len(joiners))
	var drawn []waitroomstore.QueuePlace
	for _, j := range joiners {
		switch {
		case v.turn(numbers[j.buyer]) > v.Lapsed:
			results[j.buyer] = joinResult{number: numbers[j.buyer]}
		case j.client != "" && places[j.client]/placesPerHeldSeat >= heldPerAddress:
			results[j.buyer] = joinResult{refusal: errTooManyPlaces}
		case v.waiting() >= maxWaiting:
			results[j.buyer] = joinResult{refusal: errCrowded}
		default:
			v.Issued++
			places[j.client]++
			numbers[j.buyer], results[j.buyer] = v.Issued, joinResult{number: v.Issued}
			drawn = append(drawn, waitroomstore.QueuePlace{Buyer: j.buyer, Client: j.client, Number: v.Issued})
		}
	}
	return results, tx.PutPlaces(ctx, drawn)
}
