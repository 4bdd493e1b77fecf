-- The units and the conventions are those of 001_schema.sql.

-- The payments that went through test accounts. Their rows in the ledger and the refunds stay out of the reports.
CREATE TABLE test_payments (
    show_id  BIGINT NOT NULL,
    booking  BIGINT NOT NULL,
    number   BIGINT NOT NULL,
    provider {{.Text}} NOT NULL,
    ended    BIGINT NOT NULL, -- 1 once the account has gone live, and the payment's seats are free
    PRIMARY KEY (show_id, booking, number)
) {{.Clustered}};
-- Schema 1 did not record which payments those are, so the accounts are asked about each up to this number.
INSERT INTO settings SELECT 'payments/last-unmarked/' || provider, CAST(max(number) AS TEXT) FROM payments WHERE page <> '' GROUP BY provider;
