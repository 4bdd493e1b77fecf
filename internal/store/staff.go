package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// MemberRecord is a stored member of staff.
type MemberRecord struct {
	ID                catalog.ID
	Name, Email, Role string
	Cinemas           []catalog.ID
	Disabled          bool
}

const selectMembers = "SELECT id, name, email, role, cinemas, disabled FROM staff"

func scanMember(row sqldb.Row, m *MemberRecord) error {
	var cinemas []byte
	var disabled int64
	if err := row.Scan(&m.ID, &m.Name, &m.Email, &m.Role, &cinemas, &disabled); err != nil {
		return err
	}
	m.Disabled = disabled != 0
	return json.Unmarshal(cinemas, &m.Cinemas)
}

// AddMember returns the new member's id, or 0 if the address is in use.
func (s *Store) AddMember(ctx context.Context, m MemberRecord, now time.Time) (id catalog.ID, err error) {
	err = sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
		if _, err := sqldb.Get(ctx, tx, []any{new(int64)}, "SELECT id FROM installation WHERE id = 1 FOR UPDATE"); err != nil {
			return err
		}
		var last int64
		if _, err := sqldb.Get(ctx, tx, []any{&last}, "SELECT coalesce(max(id), 0) FROM staff"); err != nil {
			return err
		}
		next := max(last+1, now.UnixMilli())
		added, err := tx.Exec(ctx, "INSERT INTO staff (id, name, email, role, cinemas, disabled) VALUES ($1, $2, $3, $4, $5, 0) ON CONFLICT DO NOTHING",
			next, m.Name, m.Email, m.Role, encode(m.Cinemas))
		id = catalog.ID(next * added)
		return err
	})
	return id, err
}

// Members lists all staff by name.
func (s *Store) Members(ctx context.Context) ([]MemberRecord, error) {
	return sqldb.List(ctx, s.db, scanMember, selectMembers+" ORDER BY name, id")
}

// AddStaffSession stores a session by its token's digest.
func (s *Store) AddStaffSession(ctx context.Context, digest []byte, member catalog.ID, until time.Time) error {
	_, err := s.exec(ctx, "INSERT INTO staff_sessions VALUES ($1, $2, $3)", digest, int64(member), until.UnixMicro())
	return err
}

// MemberInSession returns the member whose session this is, or none.
func (s *Store) MemberInSession(ctx context.Context, digest []byte, now time.Time) ([]MemberRecord, error) {
	return sqldb.List(ctx, s.db, scanMember,
		selectMembers+" WHERE id = (SELECT member FROM staff_sessions WHERE digest = $1 AND expires_at > $2)", digest, now.UnixMicro())
}
