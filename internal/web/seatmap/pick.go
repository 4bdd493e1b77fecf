package seatmap

import (
	"slices"

	"github.com/usher-cinema/usher/booking"
)

// Own lets the viewer pick the named seats, whatever their status.
func (m *Map) Own(ids []string) {
	for _, id := range ids {
		if seat := m.Seat(id); seat != nil {
			seat.Own = true
		}
	}
}

// OpenBlocked lets staff pick the seats that are off sale but not out of use, and marks them.
func (m *Map) OpenBlocked(outOfUse []string) {
	m.ForStaff = true
	for i := range m.Seats {
		if s := &m.Seats[i]; s.Status == booking.Blocked {
			s.OutOfUse = slices.Contains(outOfUse, s.ID)
			s.Own = !s.OutOfUse
		}
	}
}

// OpenAll lets staff pick any seat, and marks each with its status. It needs shows.css.
func (m *Map) OpenAll() {
	m.ForStaff, m.Overview = true, true
	for i := range m.Seats {
		m.Seats[i].Own = true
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
