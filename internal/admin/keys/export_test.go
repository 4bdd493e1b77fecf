package keys

import "time"

// On puts the service on a test's clock.
func (s *Service) On(now func() time.Time) *Service {
	s.now = now
	return s
}
