package seatmap

import "math"

// Own lets the viewer pick the named seats, whatever their status.
func (m *Map) Own(ids []string) {
	for _, id := range ids {
		if seat := m.Seat(id); seat != nil {
			seat.Own = true
		}
	}
}

// Pick picks those of the named seats that are open, and returns the ones that are not. Unknown names are left out.
func (m *Map) Pick(ids []string) (lost []*Seat) {
	seen := map[*Seat]bool{nil: true}
	for _, id := range ids {
		seat := m.Seat(id)
		if seen[seat] {
			continue
		}
		if seen[seat], seat.Picked = true, seat.Open(); !seat.Picked {
			lost = append(lost, seat)
		}
	}
	return lost
}

// Alternatives names an open seat of the same kind for each one lost, as far as there are any.
// It keeps as near as it can to the rest of the party, and prefers the same row and class.
func (m *Map) Alternatives(lost []*Seat) (ids []string) {
	party := map[*Seat]bool{}
	for i := range m.Seats {
		if m.Seats[i].Picked {
			party[&m.Seats[i]] = true
		}
	}
	for _, gone := range lost {
		var best *Seat
		least := math.Inf(1)
		for i := range m.Seats {
			seat := &m.Seats[i]
			if !seat.Open() || party[seat] || seat.Kind != gone.Kind {
				continue
			}
			if cost := cost(seat, gone, party); cost < least {
				best, least = seat, cost
			}
		}
		if best != nil {
			party[best], ids = true, append(ids, best.ID)
		}
	}
	return ids
}

// These weigh a change against a move of one seat sideways.
const (
	rowCost   = 2.5
	classCost = 4
	// driftCost only settles ties between seats that are equally near the party.
	driftCost = 0.01
)

func cost(seat, gone *Seat, party map[*Seat]bool) float64 {
	distance := func(to *Seat) float64 { return math.Hypot(seat.X-to.X, rowCost*(seat.Y-to.Y)) }
	nearest := distance(gone)
	if len(party) > 0 {
		nearest = math.Inf(1)
	}
	for member := range party {
		nearest = min(nearest, distance(member))
	}
	if seat.Class != gone.Class {
		nearest += classCost
	}
	return nearest + driftCost*distance(gone)
}
