-- The units and the conventions are those of 001_schema.sql.
SELECT 1;
