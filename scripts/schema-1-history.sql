-- Adds two million paid bookings to a schema 1 database that has a show, for timing the upgrade: see docs/operations.md.
-- It runs on SQLite and PostgreSQL. Of every 100 bookings, two are cancelled, and one is exchanged for a dearer one at the next show.
CREATE TABLE digits (d BIGINT);
INSERT INTO digits WITH RECURSIVE up (d) AS (SELECT 0 UNION ALL SELECT d + 1 FROM up WHERE d < 9999) SELECT d FROM up;
CREATE VIEW sales AS
SELECT 1000000 + s.d AS show_id, b.d AS seat, 1700000000000000 + (s.d * 200 + b.d) * 10000000 AS at,
    CASE WHEN b.d % 100 = 0 AND s.d < 9999 THEN 'old' WHEN b.d % 100 = 1 AND s.d > 0 THEN 'new'
        WHEN b.d % 50 = 2 THEN 'cancelled' ELSE 'plain' END AS kind,
    (SELECT min(cinema_id) FROM shows) AS cinema_id
FROM digits AS s CROSS JOIN (SELECT d FROM digits WHERE d < 200 LIMIT 200) AS b;

INSERT INTO shows SELECT 1000000 + d, city_id, cinema_id, screen_id, plan_id, movie_id, '', 1700000000000000 + (d + 2) * 2000000000,
    local_day, capacity, widest, labels, details, opening FROM digits, shows WHERE id = (SELECT min(id) FROM shows);
INSERT INTO show_heads SELECT 1000000 + d, 1000, 1, 0, 0, 0, 0, 0 FROM digits;
INSERT INTO bookings SELECT show_id, at, CASE WHEN kind IN ('old', 'cancelled') THEN 'cancelled' ELSE 'confirmed' END, '', '', at, at,
    CASE kind WHEN 'new' THEN 1400 ELSE 1000 END,
    '{"lines":[{"kind":"ticket","name":"adult","seat":"A' || seat || '","price":' || CASE kind WHEN 'new' THEN '1400' WHEN 'plain' THEN '1000'
        ELSE '1000,"cancelled":true,"refund":1000,"returned":1000' END || '}],"name":"A buyer","email":"buyer' || at || '@example.com"}',
    'a buyer buyer' || at || ' example com', 0, '' FROM sales;
INSERT INTO payments SELECT show_id, at, at, CASE kind WHEN 'new' THEN 'exchange' ELSE 'stripe' END,
    CASE kind WHEN 'new' THEN '' ELSE 'cs_live_' || at END, 'pi_' || at, 'success', 1000, 'GBP', 0, at, '{}' FROM sales;
INSERT INTO payments SELECT show_id, at, at + 1, 'cash', '', '', 'success', 400, 'GBP', 0, at, '{}' FROM sales WHERE kind = 'new';
INSERT INTO ledger SELECT show_id, seat + 1, at, at, CASE kind WHEN 'new' THEN 'payment.carried' ELSE 'booking.confirmed' END, 1000, 'GBP',
    at / 86400000000, at, CASE kind WHEN 'new' THEN 'exchange' ELSE 'stripe' END, 0, cinema_id, '[{"kind":"ticket","gross":1000}]' FROM sales;
INSERT INTO ledger SELECT show_id, seat + 201, at, at + 1, 'booking.confirmed', 400, 'GBP', at / 86400000000, at, 'cash', 0, cinema_id,
    '[{"kind":"ticket","gross":400}]' FROM sales WHERE kind = 'new';
INSERT INTO ledger SELECT show_id, seat + 201, at, at, CASE kind WHEN 'old' THEN 'payment.carried' ELSE 'refund.paid' END, -1000, 'GBP',
    at / 86400000000, at, CASE kind WHEN 'old' THEN 'exchange' ELSE 'stripe' END, 0, cinema_id, '[{"kind":"ticket","gross":-1000}]'
    FROM sales WHERE kind IN ('old', 'cancelled');
INSERT INTO refunds SELECT show_id, at, at + 1, at, 'paid', 0, 1000, 'GBP', 'cancelled-by-buyer', 're_' || at, at, at, 'stripe', 0
    FROM sales WHERE kind = 'cancelled';
-- The reference is the new booking's id: two numbers in base 36.
INSERT INTO refunds WITH RECURSIVE spelled (show_id, at, show_left, number_left, show_text, number_text) AS (
    SELECT show_id, at, show_id + 1, at + 2010000000, CAST('' AS TEXT), CAST('' AS TEXT) FROM sales WHERE kind = 'old'
    UNION ALL SELECT show_id, at, show_left / 36, number_left / 36,
        CASE show_left WHEN 0 THEN '' ELSE substr('0123456789abcdefghijklmnopqrstuvwxyz', CAST(show_left % 36 + 1 AS INT), 1) END || show_text,
        substr('0123456789abcdefghijklmnopqrstuvwxyz', CAST(number_left % 36 + 1 AS INT), 1) || number_text FROM spelled WHERE number_left > 0
) SELECT show_id, at, at + 1, at, 'paid', 0, 1000, 'GBP', 'exchanged', show_text || '-' || number_text, at, at, 'exchange', 0
    FROM spelled WHERE number_left = 0;
DROP VIEW sales;
DROP TABLE digits;
