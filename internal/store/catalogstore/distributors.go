package catalogstore

import (
	"context"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
)

var upsertDistributors = sqldb.Upsert("distributors", "key", "name emails", "")

func distributorRows(distributors []catalog.Distributor) *sqldb.Rows {
	rows := upsertDistributors.Rows()
	for _, d := range distributors {
		rows.Add(names.Key(d.Name), d.Name, sqldb.JSON(d.Emails))
	}
	return rows
}

// ReadDistributor has only the name for one whose addresses were never given.
func ReadDistributor(ctx context.Context, r sqldb.Reader, name string) (catalog.Distributor, error) {
	d := catalog.Distributor{Name: name}
	_, err := sqldb.Get(ctx, r, []any{&d.Name, sqldb.FromJSON{Into: &d.Emails}},
		"SELECT name, emails FROM distributors WHERE key = $1", names.Key(name))
	return d, err
}

// Distributor is [ReadDistributor].
func (r reads) Distributor(ctx context.Context, name string) (catalog.Distributor, error) {
	return ReadDistributor(ctx, r.from, name)
}

// Distributors lists by name those that have an address or a movie.
func (q Queries) Distributors(ctx context.Context) ([]catalog.Distributor, error) {
	byKey := map[string]catalog.Distributor{}
	var d catalog.Distributor
	keep := func() {
		byKey[names.Key(d.Name)] = d
		d = catalog.Distributor{}
	}
	details := struct{ Distributor *string }{&d.Name}
	err := sqldb.Each(ctx, q.db, []any{sqldb.FromJSON{Into: &details}}, keep,
		`SELECT details FROM movies WHERE details LIKE '%"distributor":%' ORDER BY id DESC`)
	if err != nil {
		return nil, err
	}
	err = sqldb.Each(ctx, q.db, []any{&d.Name, sqldb.FromJSON{Into: &d.Emails}}, keep,
		"SELECT name, emails FROM distributors WHERE emails <> 'null'")
	distributors := []catalog.Distributor{}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		distributors = append(distributors, byKey[key])
	}
	return distributors, err
}

// ReadBills lists the movies that are made of others.
func ReadBills(ctx context.Context, r sqldb.Reader) ([]MovieRecord, error) {
	return sqldb.List(ctx, r, scanMovieRecord, movieRecords+"WHERE films <> 'null'")
}

// Bills is [ReadBills].
func (t MovieTx) Bills(ctx context.Context) ([]MovieRecord, error) { return ReadBills(ctx, t.tx) }

// WithRental lists the movies that have rental terms.
func (t MovieTx) WithRental(ctx context.Context) ([]MovieRecord, error) {
	return sqldb.List(ctx, t.tx, scanMovieRecord, movieRecords+"WHERE rental <> 'null'")
}
