package usher_test

import (
	"bytes"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
)

// copyStory is the life of a database. Each step of it opens that at an address, which is then "paused" or
// else sends email, or it does something to the database.
type copyStory struct {
	*testing.T
	db    string
	empty func(testing.TB) string
}

var addresses = map[string]string{
	"own": "https://tickets.example.com", "OWN": "https://Tickets.example.com:443/", "other": "https://staging.example.com",
	"8080": "http://127.0.0.1:8080", "8081": "http://127.0.0.1:8081", "none": "",
}

func (s *copyStory) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *copyStory) open(address string, use func(*usher.Usher)) {
	mail, err := email.New(email.Config{URL: "smtp://127.0.0.1:1", From: "tickets@example.com"}) // nothing is sent
	s.must(err)
	u, err := usher.Open(s.Context(), s.db, usher.Options{
		PublicURL: addresses[address], Observers: map[string]notify.Observer{"email": mail}, Logger: slog.New(slog.DiscardHandler),
	})
	s.must(err)
	use(u)
	s.must(u.Close())
}

func (s *copyStory) connect(use func(sqldb.DB) error) {
	db, err := store.Connect(s.Context(), s.db)
	s.must(err)
	s.must(use(db))
	s.must(db.Close())
}

func (s *copyStory) step(step string) {
	switch address, outcome, _ := strings.Cut(step, " "); step {
	case "cp":
		content, err := os.ReadFile(s.db)
		s.must(err)
		s.db += ".copy"
		s.must(os.WriteFile(s.db, content, 0o600))
	case "mv":
		s.must(os.Rename(s.db, s.db+".moved"))
		s.db += ".moved"
	case "restore":
		var file bytes.Buffer
		s.connect(func(db sqldb.DB) error {
			_, err := backup.Write(s.Context(), db, &file, time.Now(), nil)
			return err
		})
		s.db = s.empty(s.T)
		s.must(usher.Restore(s.Context(), s.db, bytes.NewReader(file.Bytes())))
	case "schema 1": // which stored only a public address
		s.connect(func(db sqldb.DB) error {
			return sqldb.Transact(s.Context(), db, sqldb.Write, func(tx sqldb.Tx) error {
				_, err := tx.Exec(s.Context(), "DELETE FROM settings WHERE name = 'services/storage' OR value LIKE 'http://127.%'")
				return err
			})
		})
	default:
		s.open(address, func(u *usher.Usher) {
			if outcome == "resumed" {
				s.must(u.Resume(s.Context()))
			}
			if want := outcome == "paused"; u.Paused() != want || u.SendsEmail() == want {
				s.Fatalf("at the step %q, paused is %v", step, u.Paused())
			}
		})
	}
}

func TestADatabaseUsesNoServiceAwayFromItsOwnAddress(t *testing.T) {
	t.Parallel()
	tell := func(t *testing.T, database func(testing.TB) string, stories ...string) {
		for _, story := range stories {
			t.Run(story, func(t *testing.T) {
				t.Parallel()
				s := &copyStory{t, database(t), database}
				for step := range strings.SplitSeq(story, ", ") {
					s.step(step)
				}
			})
		}
	}
	onBoth := []string{
		"own, none, restore, other paused, 8080 paused, none paused, OWN, none, other paused",
		"8080, 8081, none, own, 8080 paused, other paused, other resumed, own, restore, own paused, other",
	}
	t.Run("postgres", func(t *testing.T) { tell(t, testdb.EmptyPostgres, onBoth...) })
	tell(t, testdb.EmptySQLite, onBoth...)
	tell(t, testdb.EmptySQLite,
		"own, cp, other paused, none paused, own, cp, other resumed, other, own paused",
		"8080, mv, 8081, cp, 8080 paused, own paused, 8081",
		"none, mv, none, cp, none paused, none resumed, none",
		"own, schema 1, other paused, none paused, own, none",
		"8080, schema 1, 8081, schema 1, restore, 8081 paused",
	)
}
