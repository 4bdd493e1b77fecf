package testapp

import (
	"errors"
	"fmt"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/audit"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
)

// Must ends the test on an error.
func (a *App) Must(err error) {
	a.Helper()
	testkit.Must(a, err)
}

// Equal ends the test unless two values print alike, so that a list can be wanted as "[A1 A2]".
func (a *App) Equal(what string, got, want any) {
	a.Helper()
	testkit.Equal(a, what, fmt.Sprint(got), fmt.Sprint(want))
}

// Refused ends the test unless an error has this code, and fails it unless the message has these phrases.
func (a *App) Refused(err error, want fault.Code, phrases ...string) {
	a.Helper()
	if !errors.Is(err, want) {
		a.Fatalf("got the error %v, want %s", err, want)
	}
	testkit.Contains(a, err.Error(), phrases...)
}

// Audit fails the test for each breach that an audit finds.
func (a *App) Audit() {
	a.Helper()
	_, err := audit.Run(a.Context(), a.Store, func(breach string) { a.Error("audit:", breach) })
	a.Must(err)
}

// Count counts the stored rows of a table, which may be followed by a condition.
func (a *App) Count(rows string, args ...any) (n int) {
	a.Helper()
	_, err := sqldb.Get(a.Context(), a.Store.DB(), []any{&n}, "SELECT count(*) FROM "+rows, args...)
	a.Must(err)
	return n
}

// TryExec runs a statement that goes round the engine.
func (a *App) TryExec(sql string, args ...any) error {
	return sqldb.Transact(a.Context(), a.Store.DB(), sqldb.Write, func(tx sqldb.Tx) error {
		_, err := tx.Exec(a.Context(), sql, args...)
		return err
	})
}

// Exec is TryExec for a statement that must succeed.
func (a *App) Exec(sql string, args ...any) {
	a.Helper()
	a.Must(a.TryExec(sql, args...))
}
