package programme

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Distributors lists by name those that have an address or a movie.
func (s *Service) Distributors(ctx context.Context) ([]catalog.Distributor, error) {
	return s.catalogStore.Distributors(ctx)
}

// Distributor returns the addresses for a name, of which there may be none.
func (s *Service) Distributor(ctx context.Context, name string) (catalog.Distributor, error) {
	wanted := catalog.Distributor{Name: names.Tidy(name)}
	if err := wanted.Check().Err(); err != nil {
		return wanted, err
	}
	return s.catalogStore.Distributor(ctx, wanted.Name)
}

// EditDistributor changes a distributor's addresses. Edit is given them as they are stored, perhaps more than once.
func (s *Service) EditDistributor(ctx context.Context, name string, edit func(*catalog.Distributor) error) (catalog.Report, error) {
	if _, err := s.Distributor(ctx, name); err != nil {
		return catalog.Report{}, err
	}
	return s.amend(ctx, func(d *draft) error {
		distributor, err := d.tx.Distributor(ctx, names.Tidy(name))
		if err != nil {
			return err
		}
		if err := edit(&distributor); err != nil {
			return err
		}
		if err := distributor.Check().Err(); err != nil {
			return err
		}
		if err := d.compareDistributor(ctx, tidyDistributor(distributor)); err != nil {
			return err
		}
		return d.write(ctx)
	})
}

// tidyDistributor needs one that has passed its check.
func tidyDistributor(d catalog.Distributor) catalog.Distributor {
	tidy := catalog.Distributor{Name: names.Tidy(d.Name), Source: d.Source}
	for _, typed := range d.Emails {
		email, _ := names.ParseEmail(typed)
		if !slices.ContainsFunc(tidy.Emails, func(other string) bool { return names.EmailKey(other) == names.EmailKey(email) }) {
			tidy.Emails = append(tidy.Emails, email)
		}
	}
	return tidy
}

func (in *input) addDistributors(distributors []catalog.Distributor) {
	seen := map[string]bool{}
	for i, d := range distributors {
		d.Source = cmp.Or(d.Source, fmt.Sprintf("distributor %d", i+1))
		problems := d.Check()
		if seen[in.key(d.Name)] {
			problems.Add(d.Source, "the distributor %.80q is there twice", d.Name)
		}
		if in.accept(d.Source, problems) {
			in.distributors, seen[in.key(d.Name)] = append(in.distributors, tidyDistributor(d)), true
		}
	}
}

func (d *draft) compareDistributor(ctx context.Context, is catalog.Distributor) error {
	was, err := d.stored.distributor.get(ctx, is.Name)
	if err != nil {
		return err
	}
	if d.merging() {
		key := distributorRecord(is)
		if err := d.loadRecords(ctx, key); err != nil {
			return err
		}
		last := catalog.Distributor{Name: was.Name}
		d.lastImport(&last, key)
		d.record(is, key)
		v := versions{source: is.Source, name: i18n.Raw(is.Name), stored: valuesOf(was), last: valuesOf(last), given: valuesOf(is)}
		merged, _ := d.merge(v, func(values) differences { return differences{i18n.Raw("emails")} })
		is = structOf[catalog.Distributor](merged)
	}
	switch {
	case was.Name == is.Name && slices.Equal(was.Emails, is.Emails):
		d.report.Distributors.Unchanged++
		return nil
	case was.Emails == nil:
		d.report.Distributors.Added++
	default:
		d.report.Distributors.Updated++
		d.changed("distributor %s: emails", is.Name)
	}
	d.writes.Distributors = append(d.writes.Distributors, is)
	return nil
}

func distributorRecord(d catalog.Distributor) string {
	return recordKey("distributor", names.Key(d.Name))
}
