package load

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// Lags has, in order, the time until each viewer of a closed audience saw each hold. Due has the instant at which
// each of the hall's pairs was asked for, or zero. It fails unless every viewer saw every hold, and no other.
func (a *Audience) Lags(hall Hall, due []time.Time) ([]time.Duration, error) {
	shown, err := a.heldSeats(hall)
	if err != nil {
		return nil, err
	}
	var lags []time.Duration
	seen := make([]time.Time, hall.Size())
	for i := range a.viewers {
		clear(seen)
		for _, arrival := range slices.Backward(a.viewers[i].arrivals) {
			for _, seat := range shown[arrival.event] {
				seen[seat] = arrival.at
			}
		}
		for seat, at := range seen {
			asked := due[seat/2]
			if at.IsZero() != asked.IsZero() {
				return nil, fmt.Errorf("a viewer's map ended up wrong about seat %s", hall.Seats()[seat])
			}
			if !at.IsZero() && seat%2 == 0 {
				lags = append(lags, at.Sub(asked))
			}
		}
	}
	slices.Sort(lags)
	return lags, nil
}

// heldSeats lists the seats that each event shows as held.
func (a *Audience) heldSeats(hall Hall) (map[uint64][]int, error) {
	place, shown := places(hall.Seats()), map[uint64][]int{}
	for event, data := range a.events.Range {
		var update struct{ Seats []struct{ ID, Status string } }
		if err := json.Unmarshal(data.([]byte), &update); err != nil {
			return nil, err
		}
		var held []int
		for _, seat := range update.Seats {
			if seat.Status == "held" {
				held = append(held, place[seat.ID])
			}
		}
		shown[event.(uint64)] = held
	}
	return shown, nil
}
