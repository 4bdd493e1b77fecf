package catalog

import "time"

// FilmEnds is when the audience leaves a show with this start and running time.
func (p *Policies) FilmEnds(start time.Time, minutes int) time.Time {
	return start.Add(p.Adverts + time.Duration(minutes)*time.Minute)
}

// ScreenFree is when the next show can start. A film of unknown length counts as one minute.
func (p *Policies) ScreenFree(start time.Time, minutes int) time.Time {
	return p.FilmEnds(start, max(minutes, 1)).Add(p.Cleaning)
}
