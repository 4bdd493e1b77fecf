package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"regexp"
	"slices"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// conn is a connection with its prepared statements.
type conn struct {
	pool       chan *conn
	raw        *sql.Conn
	statements map[string]*sql.Stmt
}

func (c *conn) release() { c.pool <- c }

func (c *conn) close() error {
	if c.raw == nil {
		return nil
	}
	var errs []error
	for _, statement := range c.statements {
		errs = append(errs, statement.Close())
	}
	errs = append(errs, c.raw.Close())
	c.raw = nil
	return errors.Join(errs...)
}

var (
	anyOfList = regexp.MustCompile(`= ANY\((\$\d+)\)`)
	rowLocks  = regexp.MustCompile(`FOR UPDATE( SKIP LOCKED)?`)
	// SQLite would prepare a statement anew for each value of a bare argument here.
	bareLimit = regexp.MustCompile(`LIMIT \$\d+`)
)

func (c *conn) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, ok := c.statements[query]; ok {
		return statement, nil
	}
	translated := anyOfList.ReplaceAllString(rowLocks.ReplaceAllString(query, ""), "IN (SELECT value FROM json_each($1))")
	statement, err := c.raw.PrepareContext(ctx, bareLimit.ReplaceAllString(translated, "$0 + 0"))
	if err != nil {
		return nil, classify(err)
	}
	c.statements[query] = statement
	return statement, nil
}

// listsAsJSON turns the arguments of "= ANY" into what json_each reads.
func listsAsJSON(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		switch arg.(type) {
		case []int64, []string:
			list, _ := json.Marshal(arg) // cannot fail for these types
			args[i] = string(list)
		}
	}
	return args
}

func (c *conn) Query(ctx context.Context, each func(sqldb.Row) error, query string, args ...any) error {
	statement, err := c.prepare(ctx, query)
	if err != nil {
		return err
	}
	// A context that can end costs two goroutines per query, so it is checked between rows instead.
	rows, err := statement.QueryContext(context.WithoutCancel(ctx), listsAsJSON(args)...)
	if err != nil {
		return classify(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := errors.Join(ctx.Err(), each(rows)); err != nil {
			return err
		}
	}
	return classify(rows.Err())
}

func (c *conn) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	return c.exec(ctx, query, listsAsJSON(args))
}

func (c *conn) exec(ctx context.Context, query string, args []any) (int64, error) {
	statement, err := c.prepare(ctx, query)
	if err != nil {
		return 0, err
	}
	result, err := statement.ExecContext(context.WithoutCancel(ctx), args...)
	if err != nil {
		return 0, classify(err)
	}
	return result.RowsAffected()
}
