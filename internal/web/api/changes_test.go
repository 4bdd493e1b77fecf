package api_test

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/admin/prune"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/changes"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

// follower reads the feed of changes as another system would.
type follower struct {
	client
	cursor, types string
}

func (c client) follow(types string) *follower {
	return &follower{c, c.get("/v1/changes?cursor=now").is(200).has("items", "[]").at("next"), types}
}

// catchUp reads until there is no more, and gives each item as its type, its id and its status.
func (f *follower) catchUp() (items []string) {
	f.site.Helper()
	for more := true; more; {
		page := f.get("/v1/changes?types=" + f.types + "&cursor=" + f.cursor).is(200)
		for i, kind := range strings.Fields(page.at("items.*.type")) {
			member := func(name string) string { return page.at(fmt.Sprintf("items.%d.%s", i, name)) }
			state := map[string]string{"true": "cancelled"}[member("show.cancelled")] + member(kind+".status")
			state += map[string]string{"true": "deleted"}[member("deleted")]
			items = append(items, strings.TrimSpace(kind+" "+member("id")+" "+state))
		}
		f.cursor, more = page.at("next"), page.at("more") == "true"
	}
	return items
}

func (f *follower) hears(want ...string) {
	f.site.Helper()
	f.site.Equal("the changes", slices.Sorted(slices.Values(f.catchUp())), slices.Sorted(slices.Values(want)))
}

func item(kind, target, state string) string {
	return strings.TrimSpace(kind + " " + path.Base(target) + " " + state)
}

func TestTheFeedTellsOfEachSaleAndShowAsItStands(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, bar, app.Config{})
		early := s.staff.hold(s.evening, "C3")
		s.pay(early)
		all := &follower{client: s.staff}
		all.hears(item("show", s.evening, ""), item("show", s.matinee, ""), item("booking", early, "confirmed"), item("order", early, "confirmed"))
		all.hears()

		partner := s.key(keys.Scope{Rights: []keys.Right{keys.Book}, Channel: "tickets4u"})
		own, elsewhere := partner.follow(""), s.key(keys.Scope{Cinemas: []catalog.ID{1}}).follow("")
		first, second, theirs := s.staff.hold(s.evening, "A1"), s.staff.hold(s.matinee, "A1"), partner.hold(s.evening, "B1")
		all.client, all.types = s.start().staff, "order"
		all.hears(item("order", first, "pending"), item("order", second, "pending"), item("order", theirs, "pending"))

		s.staff.place(basket(first, second)).is(201)
		card := s.staff.place(`"gift_cards": [10000]`).is(201).order()
		s.staff.post(card+"/confirm", tendered("cash", 10000)).is(200)
		if page := all.get("/v1/changes?cursor=" + all.cursor).Body.String(); strings.Contains(page, `"code"`) {
			t.Errorf("the feed has a gift card's code: %s", page)
		}
		all.hears(item("order", first, "pending"), item("order", second, "deleted"), item("order", card, "confirmed"))
		own.hears(item("booking", theirs, "pending"), item("order", theirs, "pending"))

		s.Wait(time.Hour)
		all.types = "booking"
		all.hears(item("booking", first, "expired"), item("booking", second, "expired"), item("booking", theirs, "expired"))

		all.types = "show"
		added := s.Import("", "city,cinema,screen,movie,start,minutes\nPune,Regal,1,Dune,2031-01-24 19:00,120\nPune,Regal,1,Dune,2031-01-25 19:00,120")
		known, brief := "/v1/shows/"+added[0].String(), "/v1/shows/"+added[1].String()
		s.staff.do("DELETE", brief, "").is(204) // a list may have had it, although the feed has not
		s.staff.post(known+"/block", seatsBody("A1")).is(204)
		s.staff.post(s.matinee+"/cancel", "").is(202)
		all.hears(item("show", known, ""), item("show", brief, "deleted"), item("show", s.matinee, "cancelled"))
		s.staff.do("DELETE", known, "").is(204)
		s.staff.do("PATCH", s.evening, `{"note": "Subtitled"}`).is(200)
		all.hears(item("show", known, "deleted"), item("show", s.evening, ""))
		elsewhere.hears()

		for _, query := range []string{"cursor=1", "cursor=" + all.cursor + "AAAA", "cursor=" + strings.Repeat("f", len(all.cursor)), "types=seat"} {
			s.staff.get("/v1/changes?"+query).refused(400, "invalid-request")
		}
	})
}

// tapped returns a further server whose calls to the database a test can come between.
func (s *site) tapped() (*site, *testengine.DB) {
	a, db := testapp.OpenTapped(s.TB, s.Location, s.Clock, app.Config{})
	return s.serve(a), db
}

// beforeCommit is the last call at which a writer can wait while another commits. SQLite has one writer at a time.
func (s *site) beforeCommit(call testengine.Call) bool {
	last := testengine.Begin
	if store.IsPostgres(s.Location) {
		last = testengine.Commit
	}
	return call.Mode == sqldb.Write && call.Kind == last
}

func TestTheFeedMissesNoCommitThatFinishesAfterALaterOne(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		reader := s.staff.follow("booking")
		slow, tap := s.tapped()
		open, release, held := make(chan struct{}), make(chan struct{}), make(chan string)
		var once sync.Once
		tap.Tap(func(call testengine.Call, proceed func() error) error {
			if s.beforeCommit(call) {
				once.Do(func() {
					close(open)
					<-release
				})
			}
			return proceed()
		})
		go func() { held <- slow.staff.post(s.evening+"/bookings", seatsBody("A1")).at("id") }()
		<-open
		s.Clock.Advance(time.Second)
		reader.hears(item("booking", s.staff.hold(s.matinee, "A1"), "pending"))
		close(release)
		reader.hears(item("booking", <-held, "pending"))

		// A server that has compared the heads is overtaken by another, which has seen one sale more.
		before, other := s.staff.hold(s.evening, "A2"), *reader
		var after string
		tap.Tap(func(call testengine.Call, proceed func() error) error {
			if call.Mode == sqldb.Write && call.Kind == testengine.Begin && after == "" {
				after = s.staff.hold(s.matinee, "A2")
				other.hears(item("booking", before, "pending"), item("booking", after, "pending"))
			}
			return proceed()
		})
		reader.client = slow.staff
		got := reader.catchUp()
		s.Equal("what the overtaken server gave", len(got), 2)
		s.Equal("its cursor", reader.cursor, other.cursor)
	})
}

func TestReadersOnTwoServersStayInStepWithARush(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		servers := []*testapp.App{s.App, s.Another()}
		partner := s.key(keys.Scope{Rights: []keys.Right{keys.Book}, Channel: "tickets4u"})
		own, late := partner.follow("booking"), s.staff.follow("booking")
		var want sync.Map
		var sellers, readers sync.WaitGroup
		for i := range 16 {
			sellers.Go(func() {
				sales, show := servers[i%2].Sales, []catalog.ID{s.Evening, s.Matinee}[i/8]
				for round := range 14 { // each show gets more events than one read takes, and more bookings than a page
					b, err := sales.Hold(t.Context(), access.Program(), show, &booking.Request{Seats: []string{fmt.Sprint("A", i%8+1)}})
					if err == nil && round < 13 {
						b, err = sales.Cancel(t.Context(), access.Program(), b.ID, booking.Cancellation{})
					}
					if err != nil {
						t.Error(err)
						return
					}
					want.Store(b.ID.String(), b.Status)
				}
			})
		}
		soldOut, copies := make(chan struct{}), []map[string]booking.Status{{}, {}}
		for i, kept := range copies {
			readers.Go(func() {
				page := booking.Changes{Next: late.cursor}
				for last := false; !last || page.More; i++ {
					select {
					case <-soldOut:
						last = true
					default:
					}
					var err error
					page, err = servers[i%2].Changes.Read(t.Context(), access.Program(), page.Next, booking.BookingChange)
					if err != nil {
						t.Error(err)
						return
					}
					for _, change := range page.Items {
						kept[change.ID] = change.Booking.Status
					}
				}
			})
		}
		sellers.Wait()
		close(soldOut)
		readers.Wait()
		sold := map[string]booking.Status{}
		for id, status := range want.Range {
			sold[id.(string)] = status.(booking.Status)
		}
		for _, kept := range copies {
			if !maps.Equal(kept, sold) {
				t.Errorf("a reader has %d of %d bookings, or one in another state", len(kept), len(sold))
			}
		}
		theirs := partner.hold(s.evening, "B1")
		own.get("/v1/changes?types=booking&cursor="+own.cursor).has("items.*.id", path.Base(theirs))

		// Without readers meanwhile, each show's events are one run, which takes several pages.
		s.Exec("DELETE FROM changes")
		s.Exec("DELETE FROM change_marks")
		seen := map[string]bool{}
		for page := (booking.Changes{More: true}); page.More; {
			page = testkit.Get(s.Changes.Read(t.Context(), access.Program(), page.Next, booking.BookingChange))
			for _, change := range page.Items {
				seen[change.ID] = true
			}
		}
		s.Equal("the bookings that a late reader gets", len(seen), len(sold)+1)
	})
}

func TestACursorOutlastsPruningUnlessItIsTooFarBehindOrTheDatabaseIsRestored(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		s.pay(s.staff.hold(s.evening, "B1"))
		steady, asleep := s.staff.follow("booking"), s.staff.follow("booking")
		sleep := func() {
			s.Wait(changes.CursorLifetime)
			s.Must(prune.Run(t.Context(), s.Store, s.Now(), s.Logger))
		}
		lapsed := s.staff.hold(s.evening, "A1")
		sleep()
		steady.hears(item("booking", lapsed, "expired"))
		s.Clock.Set(s.Now().Add(time.Second))
		s.staff.get("/v1/changes?cursor="+asleep.cursor).refused(410, "cursor-expired").saying("too far behind")
		steady.hears()
		for range 3 {
			sleep()
			steady.hears()
		}
		s.Equal("the runs that are kept", s.Count("changes"), 1)
		s.Equal("the marks of past shows that are kept", s.Count("change_marks"), 0)

		show := s.Import("", "city,cinema,screen,movie,start,minutes\nPune,Regal,1,Dune,2031-12-24 19:00,120")[0]
		steady.hears(item("booking", s.staff.hold("/v1/shows/"+show.String(), "A1"), "pending"))
		var file bytes.Buffer
		s.Must(s.Backups.Write(t.Context(), &file))
		location := testdb.EmptySQLite(t)
		testkit.Get(backup.Restore(t.Context(), location, bytes.NewReader(file.Bytes()), s.Now(), nil))
		restored := s.serve(testapp.Open(t, location, s.Clock, app.Config{}))
		restored.staff.get("/v1/changes?cursor="+steady.cursor).refused(410, "cursor-expired").saying("restored")
		again := restored.staff.follow("booking")
		again.hears(item("booking", restored.staff.hold("/v1/shows/"+show.String(), "A2"), "pending"))
	})
}
