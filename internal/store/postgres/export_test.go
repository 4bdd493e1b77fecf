package postgres

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"
)

// OpenWith is Open for a test that stands in for the network.
func OpenWith(ctx context.Context, url string, adjust func(*pgxpool.Config)) (*DB, error) {
	config, err := configure(url)
	if err != nil {
		return nil, err
	}
	adjust(config)
	return open(ctx, url, config, checkSafe)
}
