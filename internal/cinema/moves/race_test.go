package moves_test

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
)

func TestMovesRacingWithSalesLoseNoTicketAndSellNoSeatTwice(t *testing.T) {
	each(t, func(w *world) {
		// Every id is in both rooms, so a stale server would find nothing odd about the seats that it remembers.
		row := strings.Repeat("r", 30)
		w.Import(venue("1", "A "+row+"/B "+row+"/C "+row+"/D "+row, "Large", "D "+row+"/C "+row+"/B "+row+"/A "+row), "")
		var sellers sync.WaitGroup
		var mu sync.Mutex
		var sold []*booking.Booking
		var selling atomic.Int32
		progress := make(chan struct{})
		for _, server := range []*testapp.App{w.App, w.App, w.office, w.office} {
			selling.Add(1)
			sellers.Go(func() {
				defer func() {
					if selling.Add(-1) == 0 {
						close(progress)
					}
				}()
				for n := range 12 {
					b, err := server.Sales.Hold(w.Context(), trusted, w.Evening, &booking.Request{Count: 1 + n%2})
					if err == nil {
						b, err = server.Sales.Confirm(w.Context(), trusted, b.ID, testapp.Paid(b))
					}
					if err != nil {
						w.Error(err)
						return
					}
					mu.Lock()
					sold = append(sold, b)
					mu.Unlock()
					if n%4 == 0 { // a move starts, and this seller's next sale with it
						progress <- struct{}{}
					}
				}
			})
		}
		moves := 0
		for range progress {
			switch err := w.tryMove(booking.Move{Screen: []string{"Large", "1"}[moves%2]}); {
			case err == nil:
				moves++
			case !errors.Is(err, fault.PreviewOutdated):
				w.Error(err)
			}
		}
		sellers.Wait()

		seats := map[string]bool{}
		for _, b := range sold {
			now := w.Reload(b)
			w.Equal("the booking", []any{now.Status, len(now.Seats), now.Total}, []any{"confirmed", len(b.Seats), b.Total})
			for _, seat := range now.Seats {
				seats[seat] = true
			}
		}
		w.Equal("the seats sold, on the map and left", []int{len(seats), len(strings.Fields(w.Seats(w.Evening, booking.Booked))), w.listing(w.Evening).SeatsAvailable}, "[72 72 48]")
		if w.Logf("%d moves", moves); moves < 2 {
			w.Error("there was no race")
		}
	})
}
