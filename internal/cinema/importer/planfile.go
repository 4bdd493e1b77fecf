package importer

import (
	"golang.org/x/text/encoding/unicode"

	"github.com/usher-cinema/usher/catalog"
)

// ReadPretix reads a seat plan in pretix's format by itself. Its categories are spelt as the classes in prices, where they match one.
func ReadPretix(file File, policies catalog.Policies) ([]catalog.Seat, error) {
	var r reader
	var seats []catalog.Seat
	if text, ok := r.text(file, unicode.UTF8, "choose the JSON file that pretix's plan editor saves"); ok {
		seats, _ = r.readPretix(file.Name, text)
	}
	if len(seats) > catalog.MaxPlanSeats {
		r.problems.Add(file.Name, "the plan has more than %d seats", catalog.MaxPlanSeats)
	}
	if err := r.problems.Err(); err != nil {
		return nil, err
	}
	classes := map[string]string{}
	for i, seat := range seats {
		if classes[seat.Class] == "" {
			classes[seat.Class], _ = policies.Class(seat.Class)
		}
		seats[i].Class = classes[seat.Class]
	}
	return seats, nil
}
