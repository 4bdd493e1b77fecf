package programme

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// droppedMembership is one that a stored cinema is to lose, as it also does when it is renamed.
type droppedMembership struct {
	site *site
	name string
}

func (d *draft) compareMemberships(s *site, had []catalog.Membership) {
	for _, m := range had {
		if s.cinema.Membership(m.Name) == nil {
			d.dropped = append(d.dropped, droppedMembership{s, m.Name})
		}
	}
}

// checkDropped refuses to strand members, who hold a membership by its name. The cinemas' sales must be locked.
func (d *draft) checkDropped(ctx context.Context) error {
	for _, m := range d.dropped {
		cinema := m.site.cinema
		last, err := d.tx.Cinemas.LastMemberDay(ctx, cinema.ID, m.name)
		if err != nil {
			return err
		}
		if !last.Before(cinema.BusinessDay(d.now)) {
			d.problems.Add(m.site.source, "the membership %s cannot be renamed or removed, since %s has members of it until %s; "+
				"close it to new sales instead", m.name, cinema.Name, i18n.Time(last, "2 Jan 2006"))
		}
	}
	return nil
}
