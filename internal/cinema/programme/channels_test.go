package programme_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
)

func TestAShowStaysClosedToAPartnerThroughRenames(t *testing.T) {
	const terms = `channels = [{ name = "hub", movies = ["monsoon café"], screens = ["1"], closed = true }, { name = "hub" }]`
	testapp.Setup{Settings: terms}.Each(t, func(a *testapp.App) {
		closed := func() {
			_, err := a.TryHold(access.Program().Through("hub"), a.Evening, booking.Request{Count: 1})
			a.Refused(err, fault.Forbidden)
		}
		closed()
		testkit.Get(a.Programme.EditMovie(a.Context(), a.Show(a.Evening).Movie.ID, func(r *catalog.Release) error {
			r.Title = "Rain"
			return nil
		}))
		closed()
		change := programme.ScreenChange{ID: testkit.Get(a.Programme.ScreenSetups(a.Context(), a.Cinema))[0].ID}
		change.Name = "Studio"
		_, _, err := a.Programme.SaveScreen(a.Context(), a.Cinema, change)
		a.Must(err)
		closed()
		a.Equal("the show", a.Show(a.Evening).Movie.Title+" "+a.Show(a.Evening).Screen, "Rain Studio")
	})
}

func TestWhatIsClosedToAPartnerMustBeSpeltRight(t *testing.T) {
	testapp.Setup{}.Each(t, func(a *testapp.App) {
		_, err := a.Programme.EditShow(a.Context(), a.Evening, func(s *catalog.Screening) error {
			s.Tags, s.Format = []string{"Opéra"}, "35mm"
			return nil
		})
		a.Must(err)
		for want, terms := range map[string]catalog.ChannelTerms{
			`refused: "Monsoon Cafe" is no film's title`:                          {Movies: []string{"Monsoon Cafe"}},
			`refused: Regal has no screen "l"`:                                    {Screens: []string{"l"}},
			`refused: channels: no coming show has "opra", but some have "Opéra"`: {Tag: "opra"},
			`refused: channels: no coming show has "opera", but`:                  {Tag: "opera"},
			`[channels: no coming show has "ballet" yet`:                          {Tag: "ballet"},
			`[channels: no coming show has "70mm" yet`:                            {Format: "70mm"},
			`[]`: {Movies: []string{"monsoon café"}, Screens: []string{"1"}, Tag: "opéra", Format: "35MM"},
		} {
			terms.Name, terms.Closed = "hub", true
			report, err := a.Programme.EditCinema(a.Context(), a.Cinema, func(v *catalog.Venue) error {
				v.Channels = []catalog.ChannelTerms{terms}
				return nil
			})
			got := fmt.Sprint(report.Notes)
			if err != nil {
				got = "refused: " + err.Error()
			}
			if !strings.HasPrefix(got, want) {
				a.Errorf("got %s, want %s", got, want)
			}
		}
	})
}

func TestAnImportLooksForMistypedTermsToo(t *testing.T) {
	a := testapp.Setup{Settings: `channels = [{ name = "hub", tag = "opra", closed = true }]`}.One(t)
	shows := []catalog.Screening{{City: "Pune", Cinema: "Regal", Screen: "1", Movie: "Tosca", Start: "2031-02-01 18:00"}}
	shows[0].Tags = []string{"opera"}
	report := testkit.Get(a.Programme.Apply(a.Context(), catalog.Changes{Screenings: shows}, false))
	a.Equal("it warns", strings.Contains(fmt.Sprint(report.Notes), `"opra" is closed to a partner, but the shows have "opera"`), true)
}
