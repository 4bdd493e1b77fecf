package booking

import "time"

// Allocation is how a channel stands at a show.
type Allocation struct {
	Channel string `json:"channel"`
	Sells   bool   `json:"sells" doc:"Whether the channel may sell the show"`
	Fee     int64  `json:"fee" doc:"For each booking"`
	Quota   int    `json:"quota,omitempty" doc:"The most seats that it may have. Absent for no limit"`
	Taken   int    `json:"taken,omitempty" doc:"The seats that it has sold or on hold. They are counted at a cinema that has terms for any channel"`

	KeptSeats  []string  `json:"kept_seats,omitempty" doc:"The free seats that no other channel can sell yet"`
	KeptPlaces int       `json:"kept_places,omitempty" doc:"The same at an unreserved show"`
	ReleaseAt  time.Time `json:"release_at,omitzero" doc:"When what is kept goes on sale through every channel"`
}
