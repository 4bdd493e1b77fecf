package programme

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// maxSeasons bounds the work of finding those that a city has on.
const maxSeasons = 100

var errNoSeason = fault.New(fault.NotFound, "there is no such season")

func slugOf(name string) string { return catalog.Season{Name: name}.Slug() }

// Seasons lists them all by name, with or without shows.
func (s *Service) Seasons(ctx context.Context) ([]catalog.Season, error) {
	return s.catalogStore.Seasons(ctx)
}

// Season returns one by its name or its slug.
func (s *Service) Season(ctx context.Context, name string) (catalog.Season, error) {
	season, found, err := s.catalogStore.Season(ctx, slugOf(name))
	if err == nil && !found {
		err = errNoSeason
	}
	return season, err
}

// AddSeason adds one, and never changes another of the same name.
func (s *Service) AddSeason(ctx context.Context, season catalog.Season) (catalog.Report, error) {
	return s.amend(ctx, func(d *draft) error { return d.replaceSeason(ctx, "", season) })
}

// EditSeason changes or renames one. Edit is given it as it is stored, perhaps more than once.
func (s *Service) EditSeason(ctx context.Context, name string, edit func(*catalog.Season) error) (catalog.Report, error) {
	return s.amend(ctx, func(d *draft) error {
		was, found, err := d.tx.Season(ctx, slugOf(name))
		if !found {
			return cmp.Or[error](err, errNoSeason)
		}
		is := was
		if err := edit(&is); err != nil {
			return err
		}
		if is.Slug() != was.Slug() {
			is.Tag = cmp.Or(is.Tag, was.ShowTag()) // or it would lose its shows
		}
		return d.replaceSeason(ctx, was.Slug(), is)
	})
}

// DeleteSeason removes a season's page. Its shows stay, with their tag.
func (s *Service) DeleteSeason(ctx context.Context, name string) error {
	_, err := s.amend(ctx, func(d *draft) error {
		was, found, err := d.tx.Season(ctx, slugOf(name))
		if !found {
			return cmp.Or[error](err, errNoSeason)
		}
		return d.tx.DeleteSeason(ctx, was.Slug())
	})
	return err
}

// replaceSeason stores a season in place of the one with a slug, which is empty for none.
func (d *draft) replaceSeason(ctx context.Context, slug string, is catalog.Season) error {
	if err := is.Check().Err(); err != nil {
		return err
	}
	is = tidySeason(is)
	if is.Slug() != slug {
		namesake, taken, err := d.tx.Season(ctx, is.Slug())
		if err != nil {
			return err
		}
		if taken && (slug != "" || namesake != is) {
			return fieldProblem("name", "there is already a season called %q", namesake.Name)
		}
		if err := d.tx.DeleteSeason(ctx, slug); err != nil {
			return err
		}
	}
	if err := d.compareSeason(ctx, is); err != nil {
		return err
	}
	return d.write(ctx)
}

func tidySeason(s catalog.Season) catalog.Season {
	s.Name, s.Tag, s.Description = names.Tidy(s.Name), names.Tidy(s.Tag), names.Tidy(s.Description)
	return s
}

func (in *input) addSeasons(seasons []catalog.Season) {
	seen := map[string]bool{}
	for i, s := range seasons {
		s.Source = cmp.Or(s.Source, fmt.Sprintf("season %d", i+1))
		problems := s.Check()
		if seen[s.Slug()] {
			problems.Add(s.Source, "the season %.80q is there twice", s.Name)
		}
		if in.accept(s.Source, problems) {
			in.seasons, seen[s.Slug()] = append(in.seasons, tidySeason(s)), true
		}
	}
}

func (d *draft) compareSeason(ctx context.Context, is catalog.Season) error {
	source := is.Source
	is.Source = ""
	was, err := d.stored.season.get(ctx, is.Slug())
	if err != nil {
		return err
	}
	found := was.Name != ""
	if d.merging() {
		key := seasonRecord(is)
		if err := d.loadRecords(ctx, key); err != nil {
			return err
		}
		last := catalog.Season{Name: was.Name}
		_, known := d.lastImport(&last, key)
		d.record(is, key)
		v := versions{source: source, name: i18n.Raw(strconv.Quote(is.Name)), stored: valuesOf(was), last: valuesOf(last), given: valuesOf(is)}
		if found {
			merged, _ := d.merge(v, func(to values) differences { return seasonChanges(was, structOf[catalog.Season](to)) })
			is = structOf[catalog.Season](merged)
		} else if known && d.staysRemoved(v) {
			return nil
		}
	}
	switch {
	case was == is:
		d.report.Seasons.Unchanged++
		return nil
	case found:
		d.report.Seasons.Updated++
		d.changed("season %q: %s", was.Name, seasonChanges(was, is))
	default:
		d.report.Seasons.Added++
		stored, err := d.stored.seasonCount.get(ctx, struct{}{})
		if err != nil {
			return err
		}
		if stored+d.report.Seasons.Added > maxSeasons {
			d.problems.Add(source, "there can be %d seasons at most; delete one that is over", maxSeasons)
		}
	}
	d.writes.Seasons = append(d.writes.Seasons, is)
	return nil
}

func seasonChanges(was, is catalog.Season) (d differences) {
	d.compare("name", was.Name, is.Name)
	d.compare("tag", was.Tag, is.Tag)
	if was.Description != is.Description {
		d = append(d, i18n.Raw("description"))
	}
	return d
}

func seasonRecord(s catalog.Season) string { return recordKey("season", s.Slug()) }
