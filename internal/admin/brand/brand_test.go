package brand_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/bmp"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func wantSettings(t *testing.T, a *testapp.App, want brand.Settings) {
	t.Helper()
	if got, err := a.Brand.Get(t.Context()); err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func picture(t *testing.T, encode func(io.Writer, image.Image) error, width int) []byte {
	var file bytes.Buffer
	testkit.Must(t, encode(&file, image.NewGray(image.Rect(0, 0, width, 3))))
	return file.Bytes()
}

func TestAChangeShowsAtOnceHereAndWithinASecondElsewhere(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		var clock testapp.Clock
		here, there := testapp.Open(t, db, &clock, app.Config{}), testapp.Open(t, db, &clock, app.Config{})
		wantSettings(t, here, brand.Settings{})
		wantSettings(t, there, brand.Settings{})

		testkit.Must(t, here.Brand.Set(t.Context(), brand.Settings{Name: " Regal ", Colour: "#B3261E", HasLogo: true}))
		wantSettings(t, here, brand.Settings{Name: "Regal", Colour: "#b3261e"})
		wantSettings(t, there, brand.Settings{})
		clock.Advance(time.Second)
		wantSettings(t, there, brand.Settings{Name: "Regal", Colour: "#b3261e"})

		testkit.Must(t, there.Brand.Change(t.Context(), brand.Change{Colour: new("")}))
		testkit.Must(t, there.Brand.Change(t.Context(), brand.Change{}))
		wantSettings(t, there, brand.Settings{Name: "Regal"})
	})
}

func TestBadSettingsChangeNothing(t *testing.T) {
	t.Parallel()
	a := testapp.Open(t, testdb.SQLite(t), nil, app.Config{})
	for _, bad := range []brand.Settings{
		{Name: "Regal", Colour: "red"}, {Colour: "#fff"}, {Colour: "#b3261e\n"}, {Colour: "#000000;}"},
		{Name: "Re\ngal", Colour: "#b3261e"}, {Name: strings.Repeat("x", 101)},
	} {
		if err := a.Brand.Set(t.Context(), bad); !errors.Is(err, fault.Invalid) {
			t.Errorf("%+v: %v", bad, err)
		}
	}
	wantSettings(t, a, brand.Settings{})
}

func TestTheLogoIsAnyOfFourFormatsAndItsTagFollowsIt(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		a, ctx := testapp.Open(t, db, &testapp.Clock{}, app.Config{}), t.Context()
		webp, err := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
		testkit.Must(t, err)
		var lastTag string
		for media, content := range map[string][]byte{
			"image/png":  picture(t, png.Encode, 4096),
			"image/jpeg": picture(t, func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) }, 2),
			"image/gif":  picture(t, func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) }, 2),
			"image/webp": webp,
		} {
			testkit.Must(t, a.Brand.SetLogo(ctx, content))
			logo, err := a.Brand.Logo(ctx)
			if err != nil || logo.MediaType != media || !bytes.Equal(logo.Content, content) || logo.Tag == lastTag {
				t.Errorf("%s came back as %s with the tag %q, %v", media, logo.MediaType, logo.Tag, err)
			}
			lastTag = logo.Tag
			wantSettings(t, a, brand.Settings{HasLogo: true, LogoTag: logo.Tag})
		}
		testkit.Must(t, a.Brand.RemoveLogo(ctx))
		wantSettings(t, a, brand.Settings{})
		if _, err := a.Brand.Logo(ctx); !errors.Is(err, fault.NotFound) {
			t.Errorf("a removed logo: %v", err)
		}
	})
}

func TestWhatIsNoSafeImageIsRefused(t *testing.T) {
	t.Parallel()
	a := testapp.Open(t, testdb.SQLite(t), nil, app.Config{})
	for name, test := range map[string]struct {
		content []byte
		want    fault.Code
	}{
		"nothing":           {nil, fault.Invalid},
		"SVG":               {[]byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`), fault.Invalid},
		"BMP":               {picture(t, bmp.Encode, 2), fault.Invalid},
		"a signature alone": {picture(t, png.Encode, 2)[:12], fault.Invalid},
		"too many pixels":   {picture(t, png.Encode, 4097), fault.Invalid},
		"too many bytes":    {append(picture(t, png.Encode, 2), make([]byte, brand.MaxImageBytes)...), fault.TooLarge},
	} {
		if err := a.Brand.SetLogo(t.Context(), test.content); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %s", name, err, test.want)
		}
	}
	wantSettings(t, a, brand.Settings{})
}

func TestAPosterBelongsToOneMovie(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		a, ctx := testapp.Open(t, db, &testapp.Clock{}, app.Config{}), t.Context()
		a.Regal("")
		movies, err := a.Search.Movies(ctx, catalog.Query{})
		testkit.Must(t, err)
		movie, content := movies.Items[0].ID, picture(t, png.Encode, 2)

		testkit.Must(t, a.Brand.SetPicture(ctx, brand.Poster, movie, content))
		if poster, err := a.Brand.Picture(ctx, brand.Poster, movie); err != nil || !bytes.Equal(poster.Content, content) {
			t.Errorf("got %+v, %v", poster, err)
		}
		if err := a.Brand.SetPicture(ctx, brand.Poster, movie+1, content); !errors.Is(err, fault.NotFound) {
			t.Errorf("a poster for no movie: %v", err)
		}
		testkit.Must(t, a.Brand.RemovePicture(ctx, brand.Poster, movie))
		if _, err := a.Brand.Picture(ctx, brand.Poster, movie); !errors.Is(err, fault.NotFound) {
			t.Errorf("a removed poster: %v", err)
		}
	})
}
