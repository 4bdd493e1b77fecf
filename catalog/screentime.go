package catalog

import (
	"cmp"
	"time"
)

// AssumedMinutes is how long a film of unknown length keeps its screen. Few features are shorter.
const AssumedMinutes = 90

// FilmEnds is when the audience leaves a show with this start and running time.
func (p *Policies) FilmEnds(start time.Time, minutes int) time.Time {
	return start.Add(p.Adverts + time.Duration(minutes)*time.Minute)
}

// Over is when a show is surely over. A film of unknown length is given three and a half hours.
func (p *Policies) Over(start time.Time, minutes int) time.Time {
	return p.FilmEnds(start, cmp.Or(minutes, 210))
}

// ScreenFree is when the next show can start. A film of unknown length is given [AssumedMinutes].
func (p *Policies) ScreenFree(start time.Time, minutes int) time.Time {
	return p.FilmEnds(start, cmp.Or(minutes, AssumedMinutes)).Add(p.Cleaning)
}
