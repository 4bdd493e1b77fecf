-- The units and the conventions are those of 001_schema.sql.

-- Money belongs to orders. An order is known by the stream of events that it began in, and its number there.
-- A stream is a show's or, for orders that begin without a booking, a cinema's: show_heads and events have both.
-- A booking that was made alone is its own order, and has no row here.
CREATE TABLE orders (
    stream_id  BIGINT NOT NULL,
    number     BIGINT NOT NULL, -- rises with the clock
    cinema_id  BIGINT NOT NULL,
    status     TEXT NOT NULL,
    buyer      {{.Text}} NOT NULL,
    account    {{.Text}} NOT NULL, -- booking.Order.SharedWith
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    total      BIGINT NOT NULL,
    details    TEXT NOT NULL, -- JSON: its bookings' ids, its own lines and its contact
    contact    TEXT NOT NULL, -- as in bookings
    PRIMARY KEY (stream_id, number)
) {{.Clustered}};
CREATE INDEX orders_by_cinema ON orders (cinema_id, number);
CREATE INDEX orders_by_buyer ON orders (buyer, number) WHERE buyer <> '';
CREATE INDEX orders_by_account ON orders (account, number) WHERE account <> '';
INSERT INTO show_heads SELECT id, 1, 1, 0, 0, 0, 0, 0 FROM cinemas;

ALTER TABLE payments RENAME COLUMN show_id TO stream_id;
ALTER TABLE payments RENAME COLUMN booking TO order_number;
ALTER TABLE payments ADD COLUMN invoiced BIGINT NOT NULL DEFAULT 0; -- what is still to be paid of a payment on invoice
CREATE INDEX payments_invoiced ON payments (number) WHERE invoiced > 0;
ALTER TABLE refunds RENAME COLUMN show_id TO stream_id;
ALTER TABLE refunds RENAME COLUMN booking TO order_number;
ALTER TABLE refunds ADD COLUMN show_id BIGINT NOT NULL DEFAULT 0; -- with what follows, the booking that it is for, if any
ALTER TABLE refunds ADD COLUMN booking BIGINT NOT NULL DEFAULT 0;
UPDATE refunds SET show_id = stream_id, booking = order_number;
CREATE INDEX refunds_by_booking ON refunds (show_id, booking);
ALTER TABLE ledger RENAME COLUMN show_id TO stream_id;
ALTER TABLE ledger RENAME COLUMN booking TO order_number;

-- The ledger's entries that move no money: see money.Memo.
CREATE TABLE ledger_memos (
    day          BIGINT NOT NULL,
    at           BIGINT NOT NULL,
    stream_id    BIGINT NOT NULL,
    event        BIGINT NOT NULL, -- the stream's version after the commit
    line         BIGINT NOT NULL,
    order_number BIGINT NOT NULL, -- 0, like the stream, for gift cards that no order has bought
    cinema_id    BIGINT NOT NULL,
    kind         TEXT NOT NULL,
    name         TEXT NOT NULL,
    currency     TEXT NOT NULL,
    quantity     BIGINT NOT NULL,
    amount       BIGINT NOT NULL,
    tax          BIGINT NOT NULL,
    PRIMARY KEY (day, at, stream_id, event, line)
) {{.Clustered}};
{{call .AppendOnly "ledger_memos"}}

-- A cache of each past day's sums of the ledger. Every day in it has a row for cinema 0, with no sums.
CREATE TABLE ledger_days (
    day       BIGINT NOT NULL,
    cinema_id BIGINT NOT NULL,
    entries   BIGINT NOT NULL, -- how many the whole day had. With what follows, it tells whether the sums still hold
    tests     BIGINT NOT NULL, -- how many payments until then were known to be tests
    sums      TEXT NOT NULL,   -- JSON: reportstore.Book
    channels  TEXT NOT NULL,   -- JSON: []reportstore.ChannelEntry
    PRIMARY KEY (day, cinema_id)
) {{.Clustered}};

-- What a card has paid is in the allowance with its key.
CREATE TABLE gift_cards (
    key          {{.Text}} PRIMARY KEY, -- rules.CardKey of the code
    code         TEXT NOT NULL,
    cinema_id    BIGINT NOT NULL, -- where it was sold, issued or imported
    currency     TEXT NOT NULL,
    amount       BIGINT NOT NULL CHECK (amount > 0),
    revoked      BIGINT NOT NULL, -- the part of its own payment that has gone back
    frozen       BIGINT NOT NULL, -- by staff
    test         BIGINT NOT NULL,
    counter_only BIGINT NOT NULL DEFAULT 0, -- its code could be guessed
    created_at   BIGINT NOT NULL,
    stream_id    BIGINT NOT NULL, -- with what follows, the order that bought it, if one did
    order_number BIGINT NOT NULL
) {{.Clustered}};
CREATE INDEX gift_cards_by_cinema ON gift_cards (cinema_id, created_at);
ALTER TABLE payments ADD COLUMN card {{.Text}} NOT NULL DEFAULT ''; -- the key of the gift card that paid
CREATE INDEX payments_by_card ON payments (card) WHERE card <> '';

-- The terms of memberships and passes. The tickets that one has used are in the allowance of rules.PassKey.
-- A renewal's dates follow from the terms before it: see rules.Schedule.
CREATE TABLE memberships (
    id           {{.Text}} PRIMARY KEY,
    buyer        {{.Text}} NOT NULL, -- any reference of the customer, and empty once they are erased
    cinema_id    BIGINT NOT NULL, -- where it was sold or granted
    name         TEXT NOT NULL,
    shared       BIGINT NOT NULL,
    pass         BIGINT NOT NULL,
    first_day    BIGINT NOT NULL, -- as in the ledger; for a sale, the day that it was paid on
    days         BIGINT NOT NULL CHECK (days > 0),
    tickets      BIGINT NOT NULL,
    revoked      BIGINT NOT NULL, -- its money has gone back
    stopped      BIGINT NOT NULL, -- by staff
    test         BIGINT NOT NULL,
    card         TEXT NOT NULL,
    card_key     {{.Text}} NOT NULL, -- rules.PlainCode of it
    language     TEXT NOT NULL DEFAULT '',
    created_at   BIGINT NOT NULL,
    stream_id    BIGINT NOT NULL, -- with what follows, the order that bought it, if one did
    order_number BIGINT NOT NULL
) {{.Clustered}};
CREATE INDEX memberships_by_buyer ON memberships (buyer);
CREATE INDEX memberships_by_card ON memberships (card_key);
CREATE INDEX memberships_by_cinema ON memberships (cinema_id, buyer);

{{if eq .Name "sqlite"}}
-- Rows as large as bookings split pages all the time when they are clustered by show. Appended, a commit writes a quarter as many.
ALTER TABLE bookings RENAME TO clustered_bookings;
CREATE TABLE bookings (
    show_id    BIGINT NOT NULL,
    number     BIGINT NOT NULL,
    status     TEXT NOT NULL,
    buyer      TEXT NOT NULL,
    account    TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    total      BIGINT NOT NULL,
    details    TEXT NOT NULL,
    contact    TEXT NOT NULL,
    held_event BIGINT NOT NULL,
    request    BYTEA NOT NULL,
    PRIMARY KEY (show_id, number)
);
INSERT INTO bookings SELECT * FROM clustered_bookings;
DROP TABLE clustered_bookings;
CREATE INDEX bookings_by_account ON bookings (account, number) WHERE account <> '';
{{end}}
-- A hold's claims on passes have no rows in reservations. This is rules.PassesHeldUntil, by which its buyer finds them.
ALTER TABLE bookings ADD COLUMN passes_until BIGINT NOT NULL DEFAULT 0;
DROP INDEX IF EXISTS bookings_by_buyer;
CREATE INDEX bookings_by_buyer ON bookings (buyer, number, passes_until) WHERE buyer <> '';

-- The payments that went through test accounts. Their rows in the ledger and the refunds stay out of the reports.
CREATE TABLE test_payments (
    stream_id    BIGINT NOT NULL,
    order_number BIGINT NOT NULL,
    number       BIGINT NOT NULL,
    provider     {{.Text}} NOT NULL,
    ended        BIGINT NOT NULL, -- 1 once the account has gone live, and the payment's seats are free
    PRIMARY KEY (stream_id, order_number, number)
) {{.Clustered}};
-- Schema 1 did not record which payments those are, so the accounts are asked about each up to this number.
-- For a GROUP BY, SQLite would sort all payments in memory.
INSERT INTO settings SELECT 'payments/last-unmarked/' || provider, CAST((SELECT max(number) FROM payments) AS TEXT)
    FROM (SELECT DISTINCT provider FROM payments WHERE page <> '') AS accounts;

-- A search works out its business day from the cinema, whose start of day can change.
ALTER TABLE cinemas ADD COLUMN day_start BIGINT NOT NULL DEFAULT 0; -- as in policies, in microseconds
UPDATE cinemas SET day_start = coalesce(CAST(policies{{if eq .Name "postgres"}}::json{{end}} ->> 'day_start' AS BIGINT) / 1000, 18000000000);
DROP INDEX shows_by_city;
ALTER TABLE shows DROP COLUMN local_day;
CREATE INDEX shows_by_city ON shows (city_id, starts_at, id, cinema_id, movie_id, widest, labels);

-- The labels and the sizes that shows have had, so that a search for what is not on need not read all coming shows.
CREATE TABLE show_kinds (
    labels      {{.Text}} NOT NULL,
    widest      BIGINT NOT NULL,
    shown_until BIGINT NOT NULL, -- no such show starts later
    PRIMARY KEY (labels, widest)
) {{.Clustered}};
INSERT INTO show_kinds SELECT labels, widest, max(starts_at) FROM shows GROUP BY labels, widest;

ALTER TABLE shows ADD COLUMN previous_start BIGINT NOT NULL DEFAULT 0; -- starts_at before it last changed
ALTER TABLE shows ADD COLUMN link_number BIGINT NOT NULL DEFAULT 0; -- signed into the link of a hidden show

-- Forms that have just been sent, so that a double click gets the first click's answer.
CREATE TABLE submissions (
    id         BYTEA PRIMARY KEY, -- a digest of the request
    sender     BYTEA NOT NULL,    -- a digest of its session
    answer     BYTEA NOT NULL,    -- encrypted with a key that only the request gives; empty until there is one
    expires_at BIGINT NOT NULL
);

-- A sign-in's link and its code are used apart, and its mails and guesses are counted for each network.
ALTER TABLE sign_ins ADD COLUMN link {{.Text}} NOT NULL DEFAULT ''; -- what the link is made from, until it is used
ALTER TABLE sign_ins ADD COLUMN attempts TEXT NOT NULL DEFAULT '{}'; -- JSON: store.SignInAttempts
ALTER TABLE sign_ins DROP COLUMN mails;
ALTER TABLE sign_ins DROP COLUMN guesses;
UPDATE sign_ins SET link = challenge;
CREATE INDEX sign_ins_by_link ON sign_ins (link);

ALTER TABLE staff ADD COLUMN factor TEXT NOT NULL DEFAULT '{}'; -- JSON: staffstore.Factor
ALTER TABLE staff_links ADD COLUMN removes_factor BIGINT NOT NULL DEFAULT 0;
ALTER TABLE staff_sessions ADD COLUMN started_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE staff_sessions ADD COLUMN confirmed_until BIGINT NOT NULL DEFAULT 0; -- while the password counts as typed again
ALTER TABLE staff_sessions ADD COLUMN browser TEXT NOT NULL DEFAULT '';
ALTER TABLE staff_sessions ADD COLUMN network TEXT NOT NULL DEFAULT ''; -- a keyed digest of the address
UPDATE staff_sessions SET started_at = expires_at - 57600000000; -- they last 16 hours

-- A booking's account column also names whoever a member has sent its tickets to: see booking.Booking.SharedWith.
{{$recipient := "'usher:email:' || lower(CAST(details AS JSON) ->> 'email')"}}
{{if eq .Name "sqlite"}}{{$recipient = "'usher:email:' || lower(details ->> 'email')"}}{{end}}
UPDATE bookings SET account = {{$recipient}}
WHERE buyer LIKE 'usher:email:%' AND status IN ('confirmed', 'cancelled') AND buyer <> {{$recipient}};

-- What the last import said about each cinema, screen, movie and coupon. It outlives the thing, which so stays removed.
CREATE TABLE imported (
    key    {{.Text}} PRIMARY KEY,
    given  TEXT NOT NULL, -- JSON
    unsure TEXT NOT NULL  -- JSON: the terms for which what was stored under schema 1 stands in, although it may have been an edit
) {{.Clustered}};
INSERT INTO imported SELECT 'cinema ' || id,
    '{"timezone":"' || timezone || '","currency":"' || currency || '","locale":"' || locale || '",' || substr(policies, 2), by_hand FROM cinemas;
ALTER TABLE cinemas DROP COLUMN by_hand;
INSERT INTO imported SELECT 'screen called ' || screens.cinema_id || ' ' || key, '{"plan":' || summary || '}', '["plan"]'
    FROM screens JOIN plans ON plans.id = plan_id;
INSERT INTO imported SELECT 'movie called ' || key, opening, '["on_sale","waiting_room"]' FROM movies WHERE opening <> '';
INSERT INTO imported SELECT 'coupon ' || code, terms, '["discount","from","until","days","movies","cinemas","uses","uses_per_buyer"]' FROM coupons;
-- A withdrawn coupon is known by its uses, or from the office's log.
INSERT INTO imported SELECT 'coupon ' || code, '{}', '[]' FROM (
    SELECT code FROM coupon_uses
    UNION SELECT substr(outcome, 12, length(outcome) - 25) FROM activity WHERE action = 'Withdraw a coupon' AND outcome LIKE 'The coupon % is withdrawn.'
) AS known WHERE code NOT IN (SELECT code FROM coupons);

-- The same for shows, with the columns of shows. A row outlives its show.
CREATE TABLE imported_shows (
    id        BIGINT PRIMARY KEY,
    cinema_id BIGINT NOT NULL,
    screen_id BIGINT NOT NULL,
    movie_id  BIGINT NOT NULL,
    reference {{.Text}} NOT NULL,
    starts_at BIGINT NOT NULL,
    details   TEXT NOT NULL,
    opening   TEXT NOT NULL
) {{.Clustered}};
INSERT INTO imported_shows SELECT id, cinema_id, screen_id, movie_id, reference, starts_at, details, opening FROM shows;
-- Where the office's log has an edit of a film's show, no import may be taken to have given the details of that film's shows.
UPDATE imported_shows SET details = '{}', opening = '' WHERE (cinema_id, movie_id) IN (
    SELECT cinema_id, movies.id FROM activity, movies
    WHERE action = 'Edit a show' AND failed = 0 AND replace(replace(outcome, '\', ''), '"' || title || '"', '') <> replace(outcome, '\', '')
);
CREATE INDEX imported_shows_by_cinema ON imported_shows (cinema_id, starts_at);

-- The chain's price lists. A cinema is read with all those of its currency, so they share a row.
CREATE TABLE price_lists (
    currency {{.Text}} PRIMARY KEY,
    lists    TEXT NOT NULL -- JSON
) {{.Clustered}};

-- What screens and movies were called before, so that an old file does not add one again.
CREATE TABLE former_screen_names (
    cinema_id BIGINT NOT NULL,
    key       {{.Text}} NOT NULL,
    screen_id BIGINT NOT NULL REFERENCES screens ON DELETE CASCADE,
    PRIMARY KEY (cinema_id, key)
) {{.Clustered}};
CREATE TABLE former_titles (
    key      {{.Text}} PRIMARY KEY,
    movie_id BIGINT NOT NULL REFERENCES movies ON DELETE CASCADE
) {{.Clustered}};

-- Customers

-- A person. Whoever has no row is a customer of one reference, which is also their account.
CREATE TABLE customers (
    account    {{.Text}} PRIMARY KEY, -- one of their references
    id         BIGINT NOT NULL UNIQUE, -- random, and what pages and logs know them by
    name       TEXT NOT NULL,
    search     {{.Text}} NOT NULL,
    created_at BIGINT NOT NULL,
    cinema_id  BIGINT NOT NULL -- where they were imported, or 0
) {{.Clustered}};

-- The addresses, phone numbers and callers' references by which a customer is known, their account included.
CREATE TABLE customer_references (
    reference {{.Text}} PRIMARY KEY,
    account   {{.Text}} NOT NULL REFERENCES customers
) {{.Clustered}};
CREATE INDEX customer_references_by_account ON customer_references (account);

-- How a row is found by the people that it names: see rules.Mentions. A hold without a contact is in none of these indexes.
{{define "mentions"}}
ALTER TABLE {{.}} ADD COLUMN email TEXT NOT NULL DEFAULT '';
ALTER TABLE {{.}} ADD COLUMN phone TEXT NOT NULL DEFAULT '';
ALTER TABLE {{.}} ADD COLUMN others TEXT NOT NULL DEFAULT '';
ALTER TABLE {{.}} ADD COLUMN source TEXT NOT NULL DEFAULT ''; -- the partner or the key whose sale it is: see rules.Source
CREATE INDEX {{.}}_by_email ON {{.}} (email, number) WHERE email <> '';
CREATE INDEX {{.}}_by_phone ON {{.}} (phone, number) WHERE phone <> '';
CREATE INDEX {{.}}_by_others ON {{.}} (others) WHERE others <> '';
{{end}}{{template "mentions" "bookings"}}{{template "mentions" "orders"}}{{template "mentions" "waitlist"}}
CREATE INDEX waitlist_by_buyer ON waitlist (buyer) WHERE buyer <> '';
CREATE INDEX bookings_by_source ON bookings (source, show_id, number) WHERE source <> '';
CREATE INDEX orders_by_source ON orders (source, stream_id, number) WHERE source <> '';

-- Every right but admit used to bring read with it. The keys that had it so keep it, and are marked for the office to point out.
UPDATE api_keys SET scope = replace(scope, '{"rights":[', '{"inherited_read":true,"rights":["read",')
WHERE scope NOT LIKE '%"read"%' AND (scope LIKE '%"book"%' OR scope LIKE '%"confirm"%' OR scope LIKE '%"manage"%');

-- Where it is not 0, the allowance's reservations add up to no more. It spares a popular coupon's holds from reading them all.
ALTER TABLE allowances ADD COLUMN set_aside BIGINT NOT NULL DEFAULT 0;

-- The account that an allowance's key ends in.
CREATE INDEX points_by_account ON allowances ((substr(key, 12))) WHERE substr(key, 1, 7) = 'points/';
CREATE INDEX coupon_uses_by_account ON allowances ((substr(key, {{if eq .Name "postgres"}}strpos{{else}}instr{{end}}(key, '"/') + 2)))
    WHERE substr(key, 1, 10) = 'coupon-by/';

-- Points that staff or an import have added to an account's allowance, or taken from it.
CREATE TABLE point_credits (
    account   {{.Text}} NOT NULL,
    request   {{.Text}} NOT NULL, -- makes it once
    key       {{.Text}} NOT NULL, -- of the allowance
    points    BIGINT NOT NULL,
    reason    TEXT NOT NULL,
    given_by  TEXT NOT NULL,
    cinema_id BIGINT NOT NULL,    -- or 0
    at        BIGINT NOT NULL,
    PRIMARY KEY (account, request)
) {{.Clustered}};

-- Who has agreed to the newsletter, by the reference of the address that it goes to.
CREATE TABLE consents (
    reference    {{.Text}} PRIMARY KEY,
    id           BIGINT NOT NULL UNIQUE, -- random, and what the link to withdraw names
    name         TEXT NOT NULL,
    source       TEXT NOT NULL,
    verified     BIGINT NOT NULL, -- they had signed in with the address
    given_at     BIGINT NOT NULL,
    withdrawn_at BIGINT NOT NULL
) {{.Clustered}};

ALTER TABLE movies ADD COLUMN details TEXT NOT NULL DEFAULT '{}'; -- JSON: catalog.MovieDetails
-- These two repeat the details, so that searches need not read those.
ALTER TABLE movies ADD COLUMN minimum_age BIGINT NOT NULL DEFAULT 0;
ALTER TABLE movies ADD COLUMN coming_soon {{.Text}} NOT NULL DEFAULT '';
CREATE INDEX movies_announced ON movies (coming_soon) WHERE coming_soon <> '';
CREATE INDEX movies_with_opening ON movies (shown_until) WHERE opening <> '';
CREATE INDEX shows_with_opening ON shows (city_id, starts_at, movie_id) WHERE opening <> '';

-- The cinemas' own words in other languages.
CREATE TABLE translations (
    id        {{.Text}} PRIMARY KEY, -- the language, and a digest of the original
    language  {{.Text}} NOT NULL,
    original  TEXT NOT NULL,
    text      TEXT NOT NULL,
    -- For an original that may be a title: the key that its movie has, and the text as searches compare it.
    title_key {{.Text}} NOT NULL,
    search    {{.Text}} NOT NULL
);

CREATE TABLE seasons (
    slug        {{.Text}} PRIMARY KEY,
    name        TEXT NOT NULL,
    tag         TEXT NOT NULL,
    description TEXT NOT NULL
) {{.Clustered}};

-- Who has asked to be told when a movie goes on sale in a city. A row goes when its mail does.
CREATE TABLE sale_alerts (
    id       {{.Text}} PRIMARY KEY, -- random, and the mail's Message-ID
    email    {{.Text}} NOT NULL,
    movie_id BIGINT NOT NULL,
    city_id  BIGINT NOT NULL,
    status   {{.Text}} NOT NULL,
    slot     {{.Text}} NOT NULL, -- one of the few that a mailbox has for requests which it has not confirmed, or else the id
    asked_at BIGINT NOT NULL,
    language TEXT NOT NULL
) {{.Clustered}};
CREATE UNIQUE INDEX sale_alerts_once ON sale_alerts (email, movie_id, city_id);
CREATE UNIQUE INDEX sale_alerts_slots ON sale_alerts (slot);
CREATE INDEX sale_alerts_by_status ON sale_alerts (status, city_id, movie_id);

-- Distributors

ALTER TABLE movies ADD COLUMN rental TEXT NOT NULL DEFAULT 'null'; -- JSON: with what follows, catalog.Terms
ALTER TABLE movies ADD COLUMN films TEXT NOT NULL DEFAULT 'null';
CREATE INDEX movies_bills ON movies (id) WHERE films <> 'null';
ALTER TABLE ticket_sales ADD COLUMN reported_value BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ticket_sales ADD COLUMN reported_tax BIGINT NOT NULL DEFAULT 0;

-- The addresses of the distributors that movies name.
CREATE TABLE distributors (
    key    {{.Text}} PRIMARY KEY,
    name   TEXT NOT NULL,
    emails TEXT NOT NULL -- JSON
) {{.Clustered}};

-- Whoever makes a cinema's returns locks its row, and moves next_day in the same commit. Days are as in the ledger.
CREATE TABLE return_schedules (
    cinema_id BIGINT PRIMARY KEY,
    frequency TEXT NOT NULL,
    first_day BIGINT NOT NULL, -- every day from this one until next_day has been returned
    next_day  BIGINT NOT NULL,
    restored  BIGINT NOT NULL  -- the returns that are due may have been sent after the backup
) {{.Clustered}};

-- A row never changes. A correction is the difference between the tally and all of these.
CREATE TABLE distributor_returns (
    cinema_id   BIGINT NOT NULL,
    id          BIGINT NOT NULL, -- rises with the clock
    key         {{.Text}} NOT NULL,
    distributor TEXT NOT NULL,
    first_day   BIGINT NOT NULL,
    last_day    BIGINT NOT NULL,
    made_at     BIGINT NOT NULL,
    currency    TEXT NOT NULL,
    net         BIGINT NOT NULL,
    rental      BIGINT NOT NULL,
    lines       TEXT NOT NULL, -- JSON: returns.Lines
    PRIMARY KEY (cinema_id, id)
);
CREATE UNIQUE INDEX distributor_returns_once ON distributor_returns (cinema_id, last_day, key);

-- One that is waiting has a job with its id, which knows whether it has failed.
CREATE TABLE return_sendings (
    id        {{.Text}} PRIMARY KEY, -- random, and the mail's Message-ID
    cinema_id BIGINT NOT NULL,
    return_id BIGINT NOT NULL,
    email     TEXT NOT NULL,
    status    TEXT NOT NULL,
    reason    TEXT NOT NULL, -- why it was withheld
    by_hand   BIGINT NOT NULL,
    asked_at  BIGINT NOT NULL,
    sent_at   BIGINT NOT NULL
) {{.Clustered}};
CREATE INDEX return_sendings_by_return ON return_sendings (cinema_id, return_id);

-- The last day's codes, and texts about unpaid bookings, once for each limit that counts them. A number is known by a digest.
CREATE TABLE text_counts (
    counter {{.Text}} NOT NULL,
    sent_at BIGINT NOT NULL,
    id      {{.Text}} NOT NULL,
    PRIMARY KEY (counter, sent_at, id)
) {{.Clustered}};

-- The single-use codes of the coupons that are batches.
CREATE TABLE coupon_codes (
    code   {{.Text}} PRIMARY KEY, -- the batch's, a hyphen and random characters
    batch  {{.Text}} NOT NULL,
    number BIGINT NOT NULL
) {{.Clustered}};
CREATE UNIQUE INDEX coupon_codes_by_batch ON coupon_codes (batch, number);

-- The feed of changes: see changestore. Its readers fill both tables, and sales write neither.

-- How far each stream that is in use has been put into the feed.
CREATE TABLE change_marks (
    stream_id BIGINT PRIMARY KEY,
    cinema_id BIGINT NOT NULL,
    version   BIGINT NOT NULL,
    clock     BIGINT NOT NULL
) {{.Clustered}};

-- A run of one stream's events.
CREATE TABLE changes (
    number        BIGINT PRIMARY KEY, -- without gaps, so that two servers which add at once conflict
    stamp         BIGINT NOT NULL,    -- random, and tells the row from one of another history
    added_at      BIGINT NOT NULL,
    stream_id     BIGINT NOT NULL,
    cinema_id     BIGINT NOT NULL,
    after_version BIGINT NOT NULL,
    after_clock   BIGINT NOT NULL,
    last_version  BIGINT NOT NULL,
    revised       BIGINT NOT NULL     -- the catalog has added, changed or deleted the show
) {{.Clustered}};
CREATE INDEX changes_by_age ON changes (added_at, number);

-- Invoices and credit notes

-- What is still to be numbered. A commit of sales adds one row for each cinema, and numbering removes it.
CREATE TABLE unnumbered_documents (
    turn       BIGINT NOT NULL, -- the server's own clock in nanoseconds, which only orders the rows
    stream_id  BIGINT NOT NULL, -- with what follows, a head that the commit has written
    version    BIGINT NOT NULL,
    at         BIGINT NOT NULL,
    day        BIGINT NOT NULL, -- as in the ledger
    letterhead TEXT NOT NULL,   -- as in letterheads
    size       BIGINT NOT NULL,
    drafts     TEXT NOT NULL,   -- a line for each: see documentstore.Queue
    PRIMARY KEY (turn, stream_id, version)
);
{{if eq .Name "postgres"}}ALTER TABLE unnumbered_documents ALTER COLUMN drafts SET STORAGE EXTERNAL; -- too short-lived to compress{{end}}

-- What many documents share: the seller and the cinema as they were.
CREATE TABLE letterheads (
    id      BIGINT PRIMARY KEY, -- a digest of what follows
    details TEXT NOT NULL       -- JSON: documentstore.Letterhead
) {{.Clustered}};

CREATE TABLE document_series (
    id      BIGINT PRIMARY KEY,
    name    {{.Text}} NOT NULL UNIQUE, -- what its numbers begin with
    owner   {{.Text}} NOT NULL,        -- the prefix, the year and the seller. Their latest series is the one in use
    cause   TEXT NOT NULL,             -- why the name is not just the prefix and the year
    ends_at BIGINT NOT NULL,           -- with the financial year
    last    BIGINT NOT NULL,           -- the counter
    digest  BYTEA NOT NULL             -- of all its documents, each chained to the one before
) {{.Clustered}};
CREATE INDEX document_series_by_owner ON document_series (owner, id);

-- Both keys rise with the clock, so numbering touches few pages.
CREATE TABLE documents (
    series       BIGINT NOT NULL,
    serial       BIGINT NOT NULL,
    order_number BIGINT NOT NULL,
    stream_id    BIGINT NOT NULL,
    at           BIGINT NOT NULL,
    day          BIGINT NOT NULL,
    letterhead   BIGINT NOT NULL,
    content      TEXT NOT NULL, -- JSON: rules.Draft
    PRIMARY KEY (series, serial)
) {{.Clustered}};
CREATE INDEX documents_by_order ON documents (order_number);
{{call .AppendOnly "documents"}}

-- A tally, which also leads a report to a day's documents. Credit notes count against the amounts.
CREATE TABLE document_days (
    day          BIGINT NOT NULL,
    cinema_id    BIGINT NOT NULL,
    series       BIGINT NOT NULL,
    first        BIGINT NOT NULL,
    last         BIGINT NOT NULL,
    invoices     BIGINT NOT NULL,
    credit_notes BIGINT NOT NULL,
    total        BIGINT NOT NULL,
    tax          BIGINT NOT NULL,
    PRIMARY KEY (day, cinema_id, series)
) {{.Clustered}};

-- Money at a provider that a restore has lost the record of. It is in no order and not in the books.
CREATE TABLE unrecorded_payments (
    account     {{.Text}} NOT NULL,
    charge      {{.Text}} NOT NULL,
    page        TEXT NOT NULL,
    attempt     TEXT NOT NULL,
    description TEXT NOT NULL,
    amount      BIGINT NOT NULL,
    currency    TEXT NOT NULL,
    paid_at     BIGINT NOT NULL,
    outcome     TEXT NOT NULL,
    PRIMARY KEY (account, charge)
) {{.Clustered}};

-- The serials that restores have skipped.
CREATE TABLE document_gaps (
    series       BIGINT NOT NULL,
    first        BIGINT NOT NULL,
    last         BIGINT NOT NULL,
    backed_up_at BIGINT NOT NULL,
    restored_at  BIGINT NOT NULL,
    PRIMARY KEY (series, first)
) {{.Clustered}};

-- The sales up to here have no invoices.
INSERT INTO settings SELECT 'documents/since', CAST(at AS TEXT) FROM ledger ORDER BY day DESC, at DESC LIMIT 1;
