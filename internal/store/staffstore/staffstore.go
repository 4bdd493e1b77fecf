// Package staffstore keeps the staff, their sessions, their failed sign-ins and the log of what they did.
package staffstore

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Queries are the package's queries on one store.
type Queries struct{ db sqldb.DB }

// New returns the queries of a store.
func New(st *store.Store) Queries { return Queries{st.Fenced()} }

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
	Factor  Factor
}

const (
	memberColumns = "id, name, email, role, cinemas, disabled, password, vouched, factor"
	selectMembers = "SELECT " + memberColumns + " FROM staff"
)

var upsertMembers = sqldb.Upsert("staff", "id", "name email role cinemas disabled password vouched factor", "")

func (m *MemberRecord) fields() []any {
	return []any{
		&m.ID, &m.Name, &m.Email, &m.Role, sqldb.FromJSON{Into: &m.Cinemas}, &m.Disabled,
		&m.Password, sqldb.FromJSON{Into: &m.Vouched}, sqldb.FromJSON{Into: &m.Factor},
	}
}

func scanMember(row sqldb.Row, m *MemberRecord) error { return sqldb.Scan(row, m.fields()...) }

// Members lists all staff by name.
func (q Queries) Members(ctx context.Context) ([]MemberRecord, error) {
	return sqldb.List(ctx, q.db, scanMember, selectMembers+" ORDER BY lower(name), id")
}

// MemberByEmail returns the member who signs in with a name, or the zero record.
func (q Queries) MemberByEmail(ctx context.Context, email string) (m MemberRecord, err error) {
	scan := func(row sqldb.Row) error { return scanMember(row, &m) }
	err = q.db.Query(ctx, scan, selectMembers+" WHERE email = ANY($1)", names.EmailSpellings(email))
	return m, err
}

// Secret names the [store.Store.Secret] that must have been made before Edit is called.
const Secret = "staff"

// Tx is a change to the staff, during which nobody else changes them or signs in.
type Tx struct {
	tx sqldb.Tx
	// Members is everybody as the change began, by rising id.
	Members []MemberRecord
}

// Edit runs work in a transaction, and commits if it returns nil.
func (q Queries) Edit(ctx context.Context, work func(*Tx) error) error {
	return sqldb.Transact(ctx, q.db, sqldb.Write, func(tx sqldb.Tx) error {
		// The members' own rows could not keep out a new one, so the lock is that of their secret, which nothing else takes.
		_, err := sqldb.Get(ctx, tx, []any{new(string)},
			"SELECT name FROM settings WHERE name = $1 FOR UPDATE", "secret/"+Secret)
		if err != nil {
			return err
		}
		members, err := sqldb.List(ctx, tx, scanMember, selectMembers+" ORDER BY id")
		if err != nil {
			return err
		}
		return work(&Tx{tx, members})
	})
}

// Put adds or replaces a member.
func (t *Tx) Put(ctx context.Context, m MemberRecord) error {
	rows := upsertMembers.Rows()
	rows.Add(int64(m.ID), m.Name, m.Email, m.Role, sqldb.JSON(m.Cinemas), sqldb.Flag(m.Disabled),
		m.Password, sqldb.JSON(m.Vouched), sqldb.JSON(m.Factor))
	return t.tx.Apply(ctx, rows)
}

// CountCinemas returns how many of these cinemas exist.
func (t *Tx) CountCinemas(ctx context.Context, ids []catalog.ID) (count int, err error) {
	_, err = sqldb.Get(ctx, t.tx, []any{&count}, "SELECT count(*) FROM cinemas WHERE id = ANY($1)", sqldb.SortedIDs(ids))
	return count, err
}

// Log stores an entry of the log together with the change.
func (t *Tx) Log(ctx context.Context, a *ActivityRecord) error { return addActivity(ctx, t.tx, a) }
