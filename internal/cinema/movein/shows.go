package movein

import (
	"context"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/moveinstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// Showing is how a row names its show: by its Start, or else by its ID. Its Screen and Movie, if given, must agree.
type Showing struct {
	// Start is as [walltime.Parse] reads it. ID is Usher's, or the one that the programme gave.
	Start, ID, Screen, Movie string
}

type foundShow struct {
	id  catalog.ID
	err error
}

func (s Showing) ownID() catalog.ID {
	id, _ := catalog.ParseID(strings.TrimPrefix(s.ID, "usher:")) // as an exported programme has it
	return id
}

// findShows looks up each way in which the rows name a show.
func (r *run) findShows(ctx context.Context, rows []Sale) (map[Showing]foundShow, error) {
	found := map[Showing]foundShow{}
	starts, ids, references := []int64{}, []int64{}, []string{}
	for _, row := range rows {
		if _, seen := found[row.Show]; seen {
			continue
		}
		found[row.Show] = foundShow{}
		if row.Show.Start != "" {
			starts = append(starts, walltime.Guess(row.Show.Start, r.cinema.Zone).UnixMicro())
		} else {
			ids, references = append(ids, int64(row.Show.ownID())), append(references, row.Show.ID)
		}
	}
	if len(found) == 0 {
		return found, nil
	}
	stored, err := r.store.Shows(ctx, r.cinema.ID, starts, ids, references)
	byStart, byID := map[int64][]moveinstore.Show{}, map[string][]moveinstore.Show{}
	for _, show := range stored {
		byStart[show.Start.Unix()] = append(byStart[show.Start.Unix()], show)
		for _, id := range []string{show.ID.String(), "usher:" + show.ID.String(), show.Reference} {
			byID[id] = []moveinstore.Show{show}
		}
	}
	for showing := range found {
		var f foundShow
		switch start, err := walltime.Parse(showing.Start, r.cinema.Zone); {
		case showing.Start == "":
			f.id, f.err = showing.among(byID[showing.ID], i18n.Message("with the id %.40q", showing.ID))
		case err != nil:
			f.err = err
		default:
			f.id, f.err = showing.among(byStart[start.Unix()], i18n.Time(start, "at 15:04 on 2 January 2006"))
		}
		found[showing] = f
	}
	return found, err
}

// among picks the one show that has the screen and the film. Where says which the candidates are.
func (s Showing) among(candidates []moveinstore.Show, where i18n.Text) (catalog.ID, error) {
	if len(candidates) == 0 {
		return 0, i18n.Errorf("there is no show %s; import the programme first", where)
	}
	fitting := slices.DeleteFunc(slices.Clone(candidates), func(c moveinstore.Show) bool {
		return s.Screen != "" && screenKey(s.Screen) != screenKey(c.Screen) || s.Movie != "" && !sameFilm(s.Movie, c.Movie)
	})
	if slices.ContainsFunc(fitting, func(c moveinstore.Show) bool { return !c.Cancelled }) {
		fitting = slices.DeleteFunc(fitting, func(c moveinstore.Show) bool { return c.Cancelled })
	}
	switch len(fitting) {
	case 0:
		return 0, i18n.Errorf("no show %s has this film and screen; there is %q on %s", where, candidates[0].Movie, candidates[0].Screen)
	case 1:
		return fitting[0].ID, nil
	}
	return 0, i18n.Errorf("there are several shows %s; give the screen", where)
}

// screenKey is the same for "Screen 1" and "1".
func screenKey(name string) string {
	return strings.TrimSpace(strings.TrimPrefix(names.Key(name), "screen"))
}

// sameFilm allows for what a till adds to a title in brackets, such as "(2D)".
func sameFilm(written, title string) bool {
	bare, _, _ := strings.Cut(strings.ReplaceAll(written, "[", "("), " (")
	return names.Unaccented(written) == names.Unaccented(title) || names.Unaccented(bare) == names.Unaccented(title)
}
