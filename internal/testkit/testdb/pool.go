package testdb

import (
	"errors"
	"sync"
	"testing"
)

// emptyTables puts a migrated schema back as it was new. One statement deletes all rows, so no foreign key objects.
// The ledger refuses that, and is truncated, which for every table would take as long as migrating.
const emptyTables = `
	TRUNCATE ledger;
	UPDATE installation SET last_id = 0, subscribed = 0, subscriptions = '{}';
	DO $$ BEGIN EXECUTE (
		SELECT 'WITH ' || string_agg(format('%I AS (DELETE FROM %I)', 'no_' || relname, relname), ', ') || ' SELECT' FROM pg_class
		WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND relname NOT IN ('installation', 'schema_versions')
	); END $$`

// Pool hands PostgreSQL schemas on from one test to the next, since making and dropping the tables costs more than
// most tests do. It is for tests that open a store and change only its rows. The zero Pool is ready, and TestMain closes it.
type Pool struct {
	mu     sync.Mutex
	server string
	idle   []string
}

// Each is like the function [Each], but a schema may have its tables already.
func (p *Pool) Each(t *testing.T, test func(t *testing.T, location string)) {
	t.Helper()
	each(t, p.postgres, test)
}

func (p *Pool) postgres(t testing.TB) string {
	t.Helper()
	server := Need(t, "USHER_TEST_POSTGRES", "PostgreSQL")
	schema := p.take()
	if schema == "" {
		schema = createSchema(t, server)
	}
	location := within(t, server, schema)
	t.Cleanup(func() {
		if err := run(location, emptyTables); err != nil {
			t.Error(errors.Join(err, dropSchema(server, schema)))
			return
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.server, p.idle = server, append(p.idle, schema)
	})
	return location
}

func (p *Pool) take() (schema string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) > 0 {
		schema, p.idle = p.idle[0], p.idle[1:]
	}
	return schema
}

// Close drops the schemas.
func (p *Pool) Close() (err error) {
	for schema := p.take(); schema != ""; schema = p.take() {
		err = errors.Join(err, dropSchema(p.server, schema))
	}
	return err
}

func dropSchema(server, schema string) error { return run(server, "DROP SCHEMA "+schema+" CASCADE") }
