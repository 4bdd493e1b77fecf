package programme

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/names"
)

// minutesApart is how far two running times of one film may differ, as between a distributor's and a censor's.
const minutesApart = 5

// mention is a title as the input first has it.
type mention struct {
	key, title, source string
	// minutes is the first running time that is given with it, if any.
	minutes  int
	distinct bool
}

// titleIndex finds the movies that a title which none has may be meant for.
type titleIndex struct {
	former map[string]catalog.ID
	byID   map[catalog.ID]*MovieRecord
	// alike is by [names.Unaccented].
	alike map[string][]*MovieRecord
	// added has the running time of each movie that is not stored yet.
	added map[catalog.ID]int
}

func (d *draft) indexTitles(ctx context.Context, keys []string) (*titleIndex, error) {
	all, err := d.tx.Movies.All(ctx)
	if err != nil {
		return nil, err
	}
	x := &titleIndex{byID: map[catalog.ID]*MovieRecord{}, alike: map[string][]*MovieRecord{}, added: map[catalog.ID]int{}}
	for i := range all {
		movie := &all[i]
		if loaded := d.movies[names.Key(movie.Title)]; loaded != nil {
			movie = loaded
		}
		x.add(movie)
	}
	x.former, err = d.tx.Movies.FormerTitles(ctx, keys)
	return x, err
}

func (x *titleIndex) add(movie *MovieRecord) {
	key := names.Unaccented(movie.Title)
	x.byID[movie.ID], x.alike[key] = movie, append(x.alike[key], movie)
}

// candidates lists the movie that had the title, or else those whose own differs from it only by accents and punctuation.
func (x *titleIndex) candidates(title string) []*MovieRecord {
	if id, renamed := x.former[names.Key(title)]; renamed {
		return []*MovieRecord{x.byID[id]}
	}
	if key := names.Unaccented(title); key != "" {
		return x.alike[key]
	}
	return nil
}

func hasAccents(title string) bool { return names.Letters(title) != names.Unaccented(title) }

// recognise returns the movie that a mention stands for, or nil for a new one. Two things speak for a candidate:
// a spelling that could be a slip or a former title, and the same running time. One without the other is a problem.
func (d *draft) recognise(ctx context.Context, x *titleIndex, m mention) (*MovieRecord, error) {
	var sure, doubtful []*MovieRecord
	for _, movie := range x.candidates(m.title) {
		sameLength, err := d.mayRunFor(ctx, x, movie.ID, m.minutes)
		if err != nil {
			return nil, err
		}
		sameWords := x.former[m.key] == movie.ID || !hasAccents(m.title) || !hasAccents(movie.Title) ||
			names.Letters(m.title) == names.Letters(movie.Title)
		switch {
		case sameLength && sameWords:
			sure = append(sure, movie)
		case sameLength || sameWords:
			doubtful = append(doubtful, movie)
		}
	}
	if len(sure) == 1 {
		return sure[0], nil
	}
	if possible := slices.Concat(sure, doubtful); len(possible) > 0 {
		d.problems.Add(m.source, "%q may or may not be %q; write that if it is, and otherwise first add it as a different film, "+
			"under Films or in a [[movie]] with distinct = true", m.title, possible[0].Title)
	}
	return nil, nil
}

// mayRunFor reports whether a movie may have this running time. One that is not known rules nothing out.
func (d *draft) mayRunFor(ctx context.Context, x *titleIndex, movie catalog.ID, minutes int) (bool, error) {
	lengths, err := d.tx.Movies.RunningTimes(ctx, movie)
	if added := x.added[movie]; added != 0 {
		lengths = append(lengths, added)
	}
	near := func(length int) bool { return max(length-minutes, minutes-length) <= minutesApart }
	return minutes == 0 || len(lengths) == 0 || slices.ContainsFunc(lengths, near), err
}

// findMovies gives each mention its movie in d.movies, and adds those that are new.
func (d *draft) findMovies(ctx context.Context, mentions []mention) (err error) {
	keys := make([]string, len(mentions))
	for i, m := range mentions {
		keys[i] = m.key
	}
	d.movies, err = d.tx.Movies.ByKey(ctx, keys)
	if err != nil || len(d.movies) == len(keys) {
		return err
	}
	x, err := d.indexTitles(ctx, keys)
	if err != nil {
		return err
	}
	for _, m := range mentions {
		if d.movies[m.key] != nil {
			continue
		}
		var movie *MovieRecord
		if !m.distinct {
			movie, err = d.recognise(ctx, x, m)
			if err != nil {
				return err
			}
		}
		d.movies[m.key] = d.useMovie(x, m, movie)
	}
	return nil
}

// useMovie makes a mention one of a movie, or with nil of a new one.
func (d *draft) useMovie(x *titleIndex, m mention, movie *MovieRecord) *MovieRecord {
	if movie == nil {
		movie = &MovieRecord{Movie: catalog.Movie{ID: d.newID(), Title: m.title}}
		x.add(movie)
		x.added[movie.ID], d.writes.Movies = m.minutes, append(d.writes.Movies, movie)
		return movie
	}
	other := m.title
	if _, isNew := x.added[movie.ID]; isNew && hasAccents(m.title) && !hasAccents(movie.Title) {
		other, movie.Title = movie.Title, m.title
	}
	d.noteAt(m.source, "%q is taken for %q", other, movie.Title)
	return movie
}
