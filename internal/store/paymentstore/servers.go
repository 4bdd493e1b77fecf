package paymentstore

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/internal/store/sqldb"
)

const (
	serversSetting = "servers"
	// A server renews its heartbeat every heartbeatEvery, and counts as gone after heartbeatLasts.
	heartbeatEvery = 5 * time.Second
	heartbeatLasts = 3 * heartbeatEvery
)

// heartbeat says that a server was running, and with which payment accounts.
type heartbeat struct {
	At       time.Time `json:"at"`
	Accounts []string  `json:"accounts"`
}

// OtherServers renews a server's heartbeat, and counts the others that are running, by the payment accounts that they have.
// SQLite serves one server, so there it touches nothing.
func (q Queries) OtherServers(ctx context.Context, server string, accounts []string, now time.Time) (map[string]int, error) {
	counts := map[string]int{}
	if !q.db.Dialect().ManyWriters {
		return counts, nil
	}
	stored, err := q.store.Setting(ctx, serversSetting)
	if err != nil {
		return nil, err
	}
	running, err := liveHeartbeats(stored, now)
	if err != nil {
		return nil, err
	}
	own := running[server]
	delete(running, server)
	for _, other := range running {
		for _, account := range other.Accounts {
			counts[account]++
		}
	}
	if now.Sub(own.At) < heartbeatEvery && slices.Equal(own.Accounts, accounts) {
		return counts, nil
	}
	return counts, q.store.EditSetting(ctx, serversSetting, func(stored string) (string, error) {
		running, err := liveHeartbeats(stored, now)
		running[server] = heartbeat{now, accounts}
		return sqldb.JSON(&running), err
	})
}

func liveHeartbeats(stored string, now time.Time) (map[string]heartbeat, error) {
	running := map[string]heartbeat{}
	err := json.Unmarshal([]byte(cmp.Or(stored, "{}")), &running)
	maps.DeleteFunc(running, func(_ string, h heartbeat) bool { return now.Sub(h.At).Abs() >= heartbeatLasts })
	return running, err
}
