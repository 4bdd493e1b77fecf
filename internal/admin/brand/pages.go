package brand

import "context"

// Pages are the [Texts] by name. In a change, one that is nil stays as it is, and an empty one is removed.
type Pages struct {
	Terms   *string `json:"terms,omitempty" doc:"The terms of sale, as plain text"`
	Privacy *string `json:"privacy,omitempty"`
	Contact *string `json:"contact,omitempty"`
}

// Pages returns all of the texts.
func (s *Service) Pages(ctx context.Context) (Pages, error) {
	stored, err := s.Get(ctx)
	return Pages{new(stored.Text("terms")), new(stored.Text("privacy")), new(stored.Text("contact"))}, err
}

// ChangePages replaces the texts that are given.
func (s *Service) ChangePages(ctx context.Context, p Pages) error {
	return s.setTexts(ctx, [len(Texts)]*string{p.Terms, p.Privacy, p.Contact})
}
