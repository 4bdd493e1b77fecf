package postgres

// endStalled does what idle_in_transaction_session_timeout leaves undone. A session that has had part of a
// pipeline, or cannot get rid of an answer, counts as active, and keeps its locks until TCP gives up hours later.
// Only those of our own role that have locked a show or a job are ended, and nobody's COPY.
const endStalled = `SELECT pid, pg_terminate_backend(pid) FROM pg_stat_activity
	WHERE datname = current_database() AND usename = current_user AND backend_xid IS NOT NULL
	AND state = 'active' AND wait_event_type = 'Client' AND query_start < now() - interval '4s' AND query NOT ILIKE 'COPY%'
	AND EXISTS (SELECT FROM pg_locks WHERE pg_locks.pid = pg_stat_activity.pid
		AND relation IN ('show_heads'::regclass, 'jobs'::regclass) AND mode <> 'AccessShareLock' OFFSET 0)`
