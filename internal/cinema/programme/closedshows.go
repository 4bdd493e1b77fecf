package programme

import (
	"context"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

// checkClosedShows looks for typing errors in the terms that close shows to a partner, since those would leave the shows on sale.
// What the stored terms have already is never refused.
func (d *draft) checkClosedShows(ctx context.Context, s *site) error {
	is, was := closedBy(s.cinema.Channels), closedBy(s.storedChannels)
	for _, screen := range without(is.screens, was.screens) {
		if len(s.screens) > 0 && s.screens[names.Key(screen)] == nil {
			d.problems.Add(s.source, "%s has no screen %.40q", s.cinema.Name, screen)
		}
	}
	if err := d.checkClosedMovies(ctx, s, without(is.movies, was.movies)); err != nil {
		return err
	}
	if len(is.tags)+len(is.formats) == 0 {
		return nil
	}
	var used conditions
	for _, show := range slices.Concat(d.writes.NewShows, d.writes.ChangedShows) {
		if show.Screen.Cinema.ID == s.cinema.ID {
			used.add(show)
		}
	}
	if s.stored != nil {
		coming, err := d.tx.Shows.Between(ctx, s.stored, d.now, d.now.AddDate(1000, 0, 0))
		if err != nil {
			return err
		}
		for i := range coming {
			used.add(&coming[i])
		}
	}
	d.checkClosedLabels(s, without(is.tags, used.tags), was.tags, used.tags)
	d.checkClosedLabels(s, without(is.formats, used.formats), was.formats, used.formats)
	return nil
}

func (d *draft) checkClosedMovies(ctx context.Context, s *site, titles []string) error {
	for _, title := range titles {
		key := names.Key(title)
		stored, err := d.tx.Movies.ByKey(ctx, []string{key})
		if err != nil {
			return err
		}
		if d.movies[key] == nil && stored[key] == nil {
			d.problems.Add(s.source, "%q is no film's title: add that film first", title)
		}
	}
	return nil
}

// checkClosedLabels is for the tags or formats that no coming show has. They cannot be added first, as a film can,
// and to close them before any show is on sale is the safe order. So one is refused only if it is much like one that is in use.
func (d *draft) checkClosedLabels(s *site, unused, stored, used []string) {
	for _, label := range unused {
		isNew := !has(stored, label)
		switch i := slices.IndexFunc(used, func(other string) bool { return mistypes(label, other) }); {
		case i >= 0 && isNew:
			d.problems.Add(s.source, "channels: no coming show has %q, but some have %q; write that instead, or add the shows first", label, used[i])
		case i >= 0:
			d.noteAt(s.source, "channels: %q is closed to a partner, but the shows have %q, and so stay open to it", label, used[i])
		case isNew:
			d.noteAt(s.source, "channels: no coming show has %q yet; see that the programme will spell it the same way", label)
		}
	}
}

// mistypes reports whether two words differ by little more than accents. Short ones, and such as 35mm and 70mm, may differ by nothing more.
func mistypes(a, b string) bool {
	a, b = names.Unaccented(a), names.Unaccented(b)
	length := max(len([]rune(a)), len([]rune(b)))
	return a == b || length > 3 && !strings.ContainsAny(a+b, "0123456789") && levenshtein.ComputeDistance(a, b) <= 2
}

// conditions are what terms name, or what shows have.
type conditions struct{ screens, movies, tags, formats []string }

func closedBy(terms []catalog.ChannelTerms) (c conditions) {
	for _, t := range terms {
		if t.Closed {
			c.screens, c.movies = with(c.screens, t.Screens...), with(c.movies, t.Movies...)
			c.tags, c.formats = with(c.tags, t.Tag), with(c.formats, t.Format)
		}
	}
	return c
}

func (c *conditions) add(show *catalogstore.ShowRecord) {
	c.tags, c.formats = with(c.tags, show.Tags...), with(c.formats, show.Format)
}

func has(list []string, name string) bool {
	return slices.Contains(list, name) || slices.ContainsFunc(list, func(entry string) bool { return names.Key(entry) == names.Key(name) })
}

// with adds to a list the names that it lacks.
func with(list []string, more ...string) []string {
	for _, name := range more {
		if name != "" && !has(list, name) {
			list = append(list, name)
		}
	}
	return list
}

func without(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(name string) bool { return has(others, name) })
}
