package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testprogram"
)

// All that needs a store shares one.
func TestBackupsAtAStore(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s3 := testprogram.StartS3(t)
	for name, test := range map[string]func(*testing.T, *testprogram.S3){
		"a lost machine loses seconds": loseAMachine, "the copy outlasts checkpoints, outages and nights": followADatabase,
		"nightly backups": sendNightlyBackups,
	} {
		t.Run(name, func(t *testing.T) { test(t, s3) })
	}
}

// sale is one that the server has acknowledged.
type sale struct {
	id booking.ID
	at time.Time
}

func loseAMachine(t *testing.T, s3 *testprogram.S3) {
	t.Parallel()
	c := openCinema(t, "usher.db")
	shows := c.addLargeShows()
	key := strings.TrimSpace(string(testkit.Get(c.command("key", "create", "load").Output())))
	c.serve("--backup-allow-private")
	owner := c.owner()
	live := confirmed(owner.Get(site+"/office/going-live").Press("Try and save Stripe", "secret", fakepay.StripeKey)).
		Says("If this machine is lost")
	page := owner.Get(site + "/office/backups")
	save := func(bucket, secret string) *testbrowser.Page {
		return confirmed(page.Press("Try and save the store",
			"endpoint", s3.URL, "bucket", bucket, "access_key", testprogram.S3AccessKey, "secret_key", secret))
	}
	save("missing", testprogram.S3SecretKey).Says("no such bucket")
	save(testprogram.S3Bucket, "mistyped").Says("does not accept the access key", "!mistyped")
	page = save(testprogram.S3Bucket, testprogram.S3SecretKey).Says("The store works", "!"+testprogram.S3SecretKey, "!AGE-SECRET")
	live.Get(site + "/office/going-live").Says("Download the recovery kit")
	kit := confirmed(page.Press("Download the recovery kit")).Source
	page.Press("I keep the kit", "code", "ABCDEF").Says("not the check code")
	page.Press("I keep the kit", "code", strings.ToLower(regexp.MustCompile(`Check code: (\w+)`).FindStringSubmatch(kit)[1])).Says("the right recovery kit")
	live.Get(site+"/office/going-live").Says("A copy off this machine", "!recovery kit", "!If this machine is lost")
	generation := c.server.Await(`copying continuously to=\w+/(\S+)`)[0]

	var buyers sync.WaitGroup
	sales := make([][]sale, 8)
	for n := range sales {
		buyers.Go(func() { sales[n] = c.buyUntilKilled(key, shows, n == 0) })
	}
	began := time.Now()
	// The kill comes at any point between two uploads.
	time.Sleep(6*time.Second + rand.N(time.Second))
	c.server.Kill()
	killed := time.Now()
	buyers.Wait()
	c.must(os.RemoveAll(c.folder))

	c.folder = t.TempDir()
	c.must(os.WriteFile(filepath.Join(c.folder, "kit.txt"), []byte(kit), 0o600))
	c.run("restore", "--kit", "kit.txt")
	c.run("audit")
	st := testkit.Get(store.Open(t.Context(), filepath.Join(c.folder, "usher.db")))
	defer st.Close()
	var sold, lost int
	firstLost := killed
	for _, own := range sales {
		gap := false
		for _, s := range own {
			kept := testkit.Get(sqldb.Exists(t.Context(), st.DB(),
				"SELECT 1 FROM bookings WHERE show_id = $1 AND number = $2 AND status = 'confirmed'", int64(s.id.Show), s.id.Number))
			sold++
			switch {
			case kept && gap:
				t.Fatalf("the sale %s is there, and an earlier one is not", s.id)
			case !kept:
				lost, gap = lost+1, true
				if s.at.Before(firstLost) {
					firstLost = s.at
				}
			}
		}
	}
	window := killed.Sub(firstLost)
	t.Logf("sold %d at %.0f a second, and lost %d: those of the last %.2f s", sold, float64(sold)/killed.Sub(began).Seconds(), lost, window.Seconds())
	// The bound leaves room for the race detector on a busy machine.
	if lost == sold || window > 5*time.Second {
		t.Error("too much was lost")
	}

	for object := range s3.Client.ListObjectsIter(t.Context(), testprogram.S3Bucket, minio.ListObjectsOptions{Prefix: generation, Recursive: true}) {
		stored := testkit.Get(io.ReadAll(testkit.Get(s3.Client.GetObject(t.Context(), testprogram.S3Bucket, object.Key, minio.GetObjectOptions{}))))
		if !bytes.HasPrefix(stored, []byte("age-encryption.org/v1\n")) || bytes.Contains(stored, []byte(fakepay.StripeKey)) {
			t.Errorf("%s is not encrypted", object.Key)
		}
	}

	// Whatever Stripe took is in the books or on the list.
	c.serve("--backup-allow-private")
	testkit.Eventually(t, "all of Stripe's money was accounted for", func() bool {
		var known int64
		testkit.Get(sqldb.Get(t.Context(), st.DB(), []any{&known}, `SELECT
			(SELECT coalesce(sum(amount), 0) FROM payments WHERE provider = 'stripe' AND status = 'success') +
			(SELECT coalesce(sum(amount), 0) FROM unrecorded_payments)`))
		return known > 0 && known == c.live.Totals().Received
	})
	if next := c.server.Await(`copying continuously to=\w+/(\S+)`)[0]; next == generation {
		t.Error("the restored database continues the lost one's copy")
	}
}

// confirmed gives the owner's password, if that is asked for.
func confirmed(page *testbrowser.Page) *testbrowser.Page {
	if !strings.Contains(page.Source, "confirm_password") {
		return page
	}
	return page.Press("Confirm", "confirm_password", "a long walk to the pictures")
}

// addLargeShows returns the ids of 30 shows of 1,000 seats.
func (c *cinema) addLargeShows() (ids []string) {
	plan, shows := "", "city,cinema,screen,movie,start,minutes"
	for row := range 25 {
		plan += fmt.Sprintf("%c %s\\n", 'A'+row, strings.Repeat("r", 40))
	}
	for day := range 30 {
		shows += fmt.Sprintf("\nPune,Regal,2,Long Queue,2099-03-%02d 19:00,120", day+1)
	}
	c.must(os.WriteFile(filepath.Join(c.folder, "regal.toml"), fmt.Appendf(nil, "%s\n[[cinema.screen]]\nname = \"2\"\nplan = \"%s\"", venue, plan), 0o600))
	c.must(os.WriteFile(filepath.Join(c.folder, "week.csv"), []byte(shows), 0o600))
	c.run("import", "regal.toml", "week.csv")
	st := testkit.Get(store.Open(c.Context(), filepath.Join(c.folder, "usher.db")))
	defer st.Close()
	for _, id := range testkit.Get(sqldb.Values[int64](c.Context(), st.DB(), "SELECT id FROM shows ORDER BY starts_at DESC LIMIT 30")) {
		ids = append(ids, catalog.ID(id).String())
	}
	return ids
}

// buyUntilKilled buys one seat after another, and reports the payments itself. Online, it pays at Stripe and returns no sales.
func (c *cinema) buyUntilKilled(key string, shows []string, online bool) (sales []sale) {
	client := &http.Client{Transport: &http.Transport{}}
	defer client.CloseIdleConnections()
	post := func(path, body string, into any) bool {
		request := testkit.Get(http.NewRequest(http.MethodPost, "http://"+c.address+"/v1"+path, strings.NewReader(body)))
		request.Header.Set("Authorization", "Bearer "+key)
		response, err := client.Do(request)
		if err != nil {
			return false
		}
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		if err == nil && response.StatusCode/100 != 2 {
			c.Errorf("%s: %s", path, answer)
			return false
		}
		return err == nil && json.Unmarshal(answer, into) == nil
	}
	for {
		var hold struct{ ID booking.ID }
		var page struct{ URL string }
		switch {
		case !post("/shows/"+shows[rand.IntN(len(shows))]+"/bookings", `{"count": 1}`, &hold):
			return sales
		case online && post("/bookings/"+hold.ID.String()+"/payments", "{}", &page):
			if err := c.live.Pay(page.URL); err != nil {
				c.Error(err)
			}
		case !online && post("/bookings/"+hold.ID.String()+"/confirm", fmt.Sprintf(`{"payment": {"id": "%s", "status": "success", "amount": 20000}}`, hold.ID), &hold):
			sales = append(sales, sale{hold.ID, time.Now()})
		default:
			return sales
		}
	}
}
