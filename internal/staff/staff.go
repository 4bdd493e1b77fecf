package staff

import (
	"context"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
)

// Service holds the operations on staff.
type Service struct {
	Store *store.Store
	Now   func() time.Time
}

// Add makes a member, who has no password yet.
func (s *Service) Add(ctx context.Context, m Member) (Member, error) {
	m.Email = strings.ToLower(strings.TrimSpace(m.Email))
	id, err := s.Store.AddMember(ctx, store.MemberRecord{Name: m.Name, Email: m.Email, Role: string(m.Role), Cinemas: m.Cinemas}, s.Now())
	if m.ID = id; err == nil && id == 0 {
		err = fault.New(fault.Invalid, "somebody on the staff has the address %s already", m.Email)
	}
	return m, err
}

// Names gives the name of every member there has been, for pages that show who did what.
func (s *Service) Names(ctx context.Context) (map[catalog.ID]string, error) {
	records, err := s.Store.Members(ctx)
	names := make(map[catalog.ID]string, len(records))
	for _, r := range records {
		names[r.ID] = r.Name
	}
	return names, err
}

func member(r store.MemberRecord) Member {
	return Member{ID: r.ID, Name: r.Name, Email: r.Email, Role: Role(r.Role), Cinemas: r.Cinemas, Disabled: r.Disabled}
}
