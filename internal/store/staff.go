package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// MemberRecord is a stored member of staff.
type MemberRecord struct {
	ID                catalog.ID
	Name, Email, Role string
	Cinemas           []catalog.ID
	Disabled          bool
	// Password is a hash, and empty until one is chosen.
	Password string
	// Vouched is the cinemas of the owner whose link led to the password, and who may so know it. None stands for all.
	Vouched []catalog.ID
}

const selectMembers = "SELECT id, name, email, role, cinemas, disabled, password, vouched FROM staff"

var upsertMembers = sqldb.Upsert("staff", "id", "name email role cinemas disabled password vouched", "")

func scanMember(row sqldb.Row, m *MemberRecord) error {
	var cinemas, vouched []byte
	var disabled int64
	if err := row.Scan(&m.ID, &m.Name, &m.Email, &m.Role, &cinemas, &disabled, &m.Password, &vouched); err != nil {
		return err
	}
	m.Disabled = disabled != 0
	return errors.Join(json.Unmarshal(cinemas, &m.Cinemas), json.Unmarshal(vouched, &m.Vouched))
}

// findMember gives the zero record if there is none.
func (s *Store) findMember(ctx context.Context, condition string, args ...any) (m MemberRecord, err error) {
	err = s.db.Query(ctx, func(row sqldb.Row) error { return scanMember(row, &m) }, selectMembers+" WHERE "+condition, args...)
	return m, err
}

// Members lists all staff by name.
func (s *Store) Members(ctx context.Context) ([]MemberRecord, error) {
	return sqldb.List(ctx, s.db, scanMember, selectMembers+" ORDER BY lower(name), id")
}

// MemberCalled returns the member who signs in with a name, or the zero record.
func (s *Store) MemberCalled(ctx context.Context, email string) (MemberRecord, error) {
	return s.findMember(ctx, "email = ANY($1)", names.EmailSpellings(email))
}

// MemberInSession returns the member whose session this is, or the zero record.
func (s *Store) MemberInSession(ctx context.Context, digest []byte, now time.Time) (MemberRecord, error) {
	return s.findMember(ctx, "id = (SELECT member FROM staff_sessions WHERE digest = $1 AND expires_at > $2)", digest, now.UnixMicro())
}

// StaffSecret names the [Store.Secret] that must have been made before EditStaff is called.
const StaffSecret = "staff"

// StaffTx is a change to the staff, during which nobody else changes them or signs in.
type StaffTx struct {
	tx sqldb.Tx
	// Members is everybody as the change began, by rising id.
	Members []MemberRecord
}

// EditStaff runs work in a transaction, and commits if it returns nil.
func (s *Store) EditStaff(ctx context.Context, work func(*StaffTx) error) error {
	return sqldb.Transact(ctx, s.db, sqldb.Write, func(tx sqldb.Tx) error {
		// The members' own rows could not keep out a new one, so the lock is that of their secret, which nothing else takes.
		if _, err := sqldb.Get(ctx, tx, []any{new(string)}, "SELECT name FROM settings WHERE name = $1 FOR UPDATE", "secret/"+StaffSecret); err != nil {
			return err
		}
		members, err := sqldb.List(ctx, tx, scanMember, selectMembers+" ORDER BY id")
		if err != nil {
			return err
		}
		return work(&StaffTx{tx, members})
	})
}

// Put adds or replaces a member.
func (t *StaffTx) Put(ctx context.Context, m MemberRecord) error {
	rows := upsertMembers.Rows()
	rows.Add(int64(m.ID), m.Name, m.Email, m.Role, encode(m.Cinemas), sqldb.Flag(m.Disabled), m.Password, encode(m.Vouched))
	return t.tx.Apply(ctx, rows)
}

// CountCinemas returns how many of these cinemas exist.
func (t *StaffTx) CountCinemas(ctx context.Context, ids []catalog.ID) (count int, err error) {
	_, err = sqldb.Get(ctx, t.tx, []any{&count}, "SELECT count(*) FROM cinemas WHERE id = ANY($1)", sortedIDs(ids))
	return count, err
}

// Log stores an entry of the log together with the change.
func (t *StaffTx) Log(ctx context.Context, a *ActivityRecord) error { return addActivity(ctx, t.tx, a) }
