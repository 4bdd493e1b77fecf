package rules

import (
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// checkAge refuses a type of ticket whose holder would be too young for the film.
func (s *Show) checkAge(kind *catalog.TicketType) error {
	if !s.Movie.RulesOut(kind) {
		return nil
	}
	return fault.New(fault.Invalid, "%s is for ages %d and over, so %s tickets are not sold for it",
		i18n.Own(s.Movie.Title), s.Movie.MinimumAge, i18n.Own(kind.Name))
}
