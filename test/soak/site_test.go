//go:build linux

package soak

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/testkit/testprogram"
)

const (
	seatCount, rowLength = 10, 5
	// shortHold lets holds lapse within a round, and while their payments are on the way.
	shortHold = 150 * time.Millisecond
	seatPrice = 20000
	roomySize = 400
)

// The Regal is where the clients fight. The Palace has room for all, and time to pay through the provider.
var venues = fmt.Sprintf(`
[[cinema]]
name = "Regal"
city = "Pune"
timezone = "UTC"
currency = "INR"
prices = { regular = "200" }
hold = "%s"
screen = [{ name = "1", plan = "A rrrrr\nB rrrrr" }]

[[cinema]]
name = "Palace"
city = "Pune"
timezone = "UTC"
currency = "INR"
prices = { regular = "200" }
hold = "1h"
screen = [{ name = "1", plan = "A %s" }]`, shortHold, strings.Repeat("r", roomySize))

// site is an installation of Usher, with the world around it.
type site struct {
	t       testing.TB
	servers []*server
	// file is empty on PostgreSQL, and postgres is nil on SQLite.
	file     string
	postgres *cluster
	redis    *testprogram.Redis
	*outside

	client client
	turn   atomic.Int64
	ledger ledger
	// visits counts the shopper's, and cards has the gift cards that it has bought.
	visits atomic.Int64
	cards  []*sharedCard
	// palace is that cinema, and shopped its show of the last round, which gives baskets a second one.
	palace, shopped catalog.ID
	// contested and roomy are the shows of the Regal and the Palace that are still unused.
	contested, roomy []catalog.ID
}

func newSite(t testing.TB) *site {
	s := &site{t: t, redis: testprogram.StartRedis(t), outside: startOutside(t)}
	s.client.http.Transport = &http.Transport{MaxIdleConnsPerHost: 32, DisableCompression: true}
	t.Cleanup(s.client.http.CloseIdleConnections)
	return s
}

// onSQLite is one server on a file in a folder.
func onSQLite(t testing.TB, folder string, shows int) *site {
	s := newSite(t)
	s.file = filepath.Join(folder, "usher.db")
	s.addServer(s.file, false)
	s.open(shows)
	return s
}

// onPostgres is three servers over one PostgreSQL. The clocks of all but the first can be set.
// Their URLs name both nodes, so they must find the primary by themselves.
func onPostgres(t testing.TB, shows int) *site {
	s := newSite(t)
	s.postgres = startCluster(t)
	for i := range 3 {
		p := new(proxy)
		s.addServer(fmt.Sprintf("postgres://usher@%s,%s/postgres?sslmode=disable&target_session_attrs=read-write&application_name=server-%d",
			p.listen(t, s.postgres.primary.port), p.listen(t, s.postgres.standby.port), i), i > 0).proxy = p
	}
	s.open(shows)
	return s
}

func (s *site) addServer(database string, canSkew bool) *server {
	environment := slices.Concat(s.settings, []string{"USHER_DB=" + database, "USHER_REDIS=" + s.redis.URL, "USHER_SEAT_LOCKS=true"})
	added := newServer(s.t, fmt.Sprint("server-", len(s.servers)), canSkew, environment)
	s.servers = append(s.servers, added)
	return added
}

// open starts all servers together on the empty database, and then gives each cinema so many shows.
func (s *site) open(shows int) {
	for _, server := range s.servers {
		server.start()
	}
	for _, server := range s.servers {
		server.awaitReady()
	}
	s.provider.SetWebhookURL("http://" + s.servers[0].address + "/v1/providers/stripe/webhook")

	programme := []byte("city,cinema,screen,movie,start,minutes\n")
	for i := range shows {
		start := time.Now().UTC().Add(time.Duration(48+i) * time.Hour).Format("2006-01-02 3:04 pm")
		programme = fmt.Appendf(programme, "Pune,Regal,1,Sholay,%s,30\nPune,Palace,1,Sholay,%[1]s,30\n", start)
	}
	folder := s.t.TempDir()
	must(s.t, os.WriteFile(filepath.Join(folder, "venues.toml"), []byte(venues), 0o600))
	must(s.t, os.WriteFile(filepath.Join(folder, "shows.csv"), programme, 0o600))
	_, err := s.usher("import", filepath.Join(folder, "venues.toml"), filepath.Join(folder, "shows.csv"))
	must(s.t, err)
	s.client.key, err = s.usher("key", "create", "soak")
	must(s.t, err)
	each(s, "/v1/shows?cinema=Regal", func(show catalog.Listing) { s.contested = append(s.contested, show.ID) })
	each(s, "/v1/shows?cinema=Palace", func(show catalog.Listing) { s.roomy, s.palace = append(s.roomy, show.ID), show.CinemaID })
}

// database is the location that goes round the proxies.
func (s *site) database() string {
	if s.postgres != nil {
		return s.postgres.primary.url()
	}
	return s.file
}

// usher runs a command beside the servers, and returns what it prints.
func (s *site) usher(args ...string) (string, error) {
	var stderr strings.Builder
	command := exec.CommandContext(s.t.Context(), s.servers[0].program, args...)
	command.Env, command.Stderr = []string{"USHER_DB=" + s.database()}, &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("usher %s: %w\n%s%s", args[0], err, output, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}

func takeShow(unused *[]catalog.ID) catalog.ID {
	show := (*unused)[0]
	*unused = (*unused)[1:]
	return show
}
