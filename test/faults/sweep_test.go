package faults

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

func TestAnyStorageCallOfAnyWriteMayFail(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		c, dice, trials := openCinema(t, location), rand.New(rand.NewPCG(*seed, uint64(len(t.Name())))), 0
		paths := slices.Concat(salesPaths, moneyPaths, orderPaths, showPaths, catalogPaths, settingPaths, peoplePaths)
		for _, p := range paths {
			t.Run(p.name, func(t *testing.T) {
				defer func() {
					if cause := recover(); cause != nil {
						t.Error(cause)
					}
				}()
				r := c.rehearse(p)
				for _, s := range r.strikes(*sweep, dice) {
					trials++
					if err := c.try(r, s); err != nil {
						t.Fatalf("%v of %d, a %s: %v", s, len(r.calls), r.calls[s.n-1].Kind, err)
					}
				}
			})
		}
		t.Logf("%d trials of %d paths", trials, len(paths))
	})
}

func TestAnyStorageCallOfARestoreMayFail(t *testing.T) {
	testdb.EachEmpty(t, func(t *testing.T, location string) {
		c := openCinema(t, testdb.EmptySQLite(t))
		c.paid()
		backedUp := c.state()
		// A restore raises every show's version.
		aside := []string{"show_heads.version", "show_heads.revised", "provider"}
		another := func() *testengine.DB {
			location := testdb.EmptySQLite(t)
			if strings.HasSuffix(t.Name(), "postgres") {
				location = testdb.EmptyPostgres(t)
			}
			return testengine.Connect(t, location)
		}
		restore := func(db *testengine.DB, s strike) (*saboteur, error) {
			saboteur := &saboteur{strike: s}
			db.Tap(saboteur.tap)
			_, err := store.Current.Restore(ctx, db, store.Current.Version(), testapp.Epoch, testapp.Epoch, func(write func(*sqldb.Rows) error) (err error) {
				for i := 0; i < len(tables) && err == nil; i++ {
					err = write(rowsOf(tables[i], backedUp.rows[i]))
				}
				return err
			})
			if saboteur.relent(0) {
				t.Fatalf("%v: a transaction is left open", s)
			}
			return saboteur, err
		}
		watcher, err := restore(another(), strike{})
		must(err)

		db, calls := testengine.Connect(t, location), len(watcher.calls)
		for n := 1; n <= calls; n++ {
			if !*sweep && n != calls && n != calls-10 {
				continue
			}
			if _, err := restore(db, strike{n: n, made: n < calls}); !errors.Is(err, errPlanted) {
				t.Fatalf("call %d: got %v", n, err)
			}
			if _, err := sqldb.Get(ctx, db.Real, []any{new(int64)}, "SELECT count(*) FROM installation"); err == nil {
				t.Fatalf("call %d: tables are left behind", n)
			}
		}
		if _, err := restore(db, strike{n: calls, made: true}); !errors.Is(err, fault.OutcomeUnknown) {
			t.Errorf("with the commit's reply lost: got %v", err)
		}
		if _, err := restore(db, strike{}); !errors.Is(err, store.ErrNotEmpty) {
			t.Errorf("the retry: got %v", err)
		}
		want := backedUp.lines(aside)
		want["settings name="+store.RestoredSetting+" value=yes"]++ // which keeps outside services paused
		want[fmt.Sprint("settings name=", store.LastRestoreSetting, " value=", testapp.Epoch.UnixMicro())]++
		want[fmt.Sprintf(`settings name=restore/recovery value={"taken_at":%[1]q,"restored_at":%[1]q,"reviewed":false,"lost_from":%[1]q}`,
			testapp.Epoch.Format(time.RFC3339))]++
		if diff := differences(state{rows: readRows(db.Real)}.lines(aside), want); diff != "" {
			t.Error("the restored data differs:", diff)
		}
	})
}

func TestTheSweepCatchesPlantedFaults(t *testing.T) {
	t.Parallel()
	c := openCinema(t, testdb.EmptySQLite(t))
	put := func(name string) error { return c.Store.PutSettings(ctx, map[string]string{name: "set"}) }
	says := func(code fault.Code, when error) func(*cinema) error {
		return func(*cinema) error {
			err := put("a")
			if errors.Is(err, when) {
				return fault.New(code, "planted")
			}
			return err
		}
	}
	for want, act := range map[string]func(*cinema) error{
		"half applied":                 func(*cinema) error { return errors.Join(put("a"), put("b")) },
		"what had no effect is stored": says(fault.Unavailable, sqldb.ErrUnknownCommit),
		"no commit is in doubt":        says(fault.OutcomeUnknown, errPlanted),
		"blamed on the request":        says(fault.NotFound, errPlanted),
		"a success is not stored":      func(*cinema) error { _ = put("a"); return nil }, //nolint:unparam // that is the planted fault
		"is not called that": func(*cinema) error {
			if err := put("a"); !errors.Is(err, sqldb.ErrUnknownCommit) {
				return err
			}
			return sqldb.ErrUnknownCommit
		},
		"not exactly one effect": func(c *cinema) error { // for want of a key
			return failure(c.Sales.Hold(ctx, trusted, c.evening, &booking.Request{Count: 1}))
		},
		"the audit finds": func(c *cinema) error {
			return sqldb.Transact(ctx, c.db, sqldb.Write, func(tx sqldb.Tx) error {
				return failure(tx.Exec(ctx, "INSERT INTO show_seats VALUES ($1, 'A1', 1) ON CONFLICT DO NOTHING", int64(c.evening)))
			})
		},
		"left open": func(c *cinema) error {
			err := put("a")
			c.patience = 0
			if err != nil {
				t.Cleanup(testkit.Get(c.db.Begin(ctx, sqldb.Snapshot)).Rollback)
			}
			return err
		},
	} {
		r := c.rehearse(path{name: want, act: act})
		if !slices.ContainsFunc(r.strikes(true, nil), func(s strike) bool {
			if s.lasting {
				return false
			}
			err := c.try(r, s)
			return err != nil && strings.Contains(err.Error(), want)
		}) {
			t.Errorf("no trial reports %q", want)
		}
		c.patience = 10 * time.Second
	}
}
