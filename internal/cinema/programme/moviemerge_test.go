package programme_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/imagestore"
	"github.com/usher-cinema/usher/internal/testkit"
)

func TestAMergedFilmLeavesAllThatItHadToTheOther(t *testing.T) {
	each(t, func(f *fixture) {
		const file = wholeFile + "movies = ['Dune']\n"
		rows := duneRow + "\nLondon,Rio,2,Dnue,2031-01-20 18:00,90\nLondon,Rio,2,Early,2031-01-03 18:00,90"
		ids := f.imports(file, rows).ShowIDs
		f.book(ids[0], 1)
		dune, slip := f.movieID("Dune"), f.movieID("Dnue")
		f.Must(imagestore.New(f.Store).PutImage(f.Context(), imagestore.PictureName(imagestore.Poster, dune), imagestore.Image{Content: []byte("x"), Tag: "dune"}))
		merge := func(movie, into catalog.ID) error {
			_, err := f.MergeMovie(f.Context(), movie, into)
			return err
		}
		testkit.Contains(f, fmt.Sprint(merge(dune, dune)), "into itself")
		testkit.Contains(f, fmt.Sprint(merge(f.movieID("Early"), dune)), "would never be on sale")

		f.Must(merge(dune, slip))
		f.wantRevisions(ids, 2, 2, 1)
		f.wantOpening(ids[1], "2031-01-05T10:00:00Z", false)
		tag, err := imagestore.New(f.Store).ImageTag(f.Context(), imagestore.PictureName(imagestore.Poster, slip))
		if f.Must(err); f.App.Show(ids[0]).Movie.ID != slip || tag != "dune" || !slices.Equal(f.coupon("HALF").Movies, []string{"Dnue"}) {
			f.Errorf("the show is of %v, the poster is %q, and the coupon is %+v", f.App.Show(ids[0]).Movie, tag, f.coupon("HALF"))
		}
		if _, err := f.Release(f.Context(), dune); !errors.Is(err, fault.NotFound) {
			f.Errorf("the merged film: %v", err)
		}
		testkit.Contains(f, f.imports(file, rows).String(), "Nothing changed.")
		f.Clock.Set(f.Clock.Now().AddDate(0, 0, 21))
		f.wantFound(catalog.Query{Movie: "dnue"}, "Dnue")
	})
}

func TestOnlyAFilmWithoutShowsIsDeletedAndAnOldFileLeavesItSo(t *testing.T) {
	each(t, func(f *fixture) {
		show := f.imports(wholeFile, duneRow).ShowIDs[0]
		dune := f.movieID("Dune")
		testkit.Contains(f, fmt.Sprint(f.DeleteMovie(f.Context(), dune)), "has 1 show")
		f.Must(f.DeleteShow(f.Context(), show))
		f.Must(f.DeleteMovie(f.Context(), dune))
		testkit.Contains(f, f.imports(wholeFile).String(), "Nothing changed.", `"Dune" was removed`)
		if left := f.number("SELECT count(*) FROM movies"); left != 0 {
			f.Errorf("%d films are left", left)
		}
		f.wantOpening(f.imports(wholeFile, duneRow).ShowIDs[0], "2031-01-05T10:00:00Z", false)
	})
}

func TestADistinctFilmKeepsATitleThatIsMuchLikeAnothers(t *testing.T) {
	each(t, func(f *fixture) {
		f.apply(venue(rio(), at("1", "01-23 18:00", "Rosé")))
		rose := f.imports("[[movie]]\ntitle = 'Rose'\ndistinct = true", sixColumns+"\nLondon,Rio,2,Rose,2031-01-23 18:00,90").ShowIDs[0]
		if got := f.App.Show(rose).Movie.Title; got != "Rose" {
			f.Errorf("the show is of %q", got)
		}
	})
}
