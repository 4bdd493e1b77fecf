package main

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"os/exec"

	"github.com/usher-cinema/usher/bench/baseline"
	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/web/server"
)

// baselineCommand makes this program serve a baseline. A baselineSpec follows it, as JSON.
const baselineCommand = "serve-baseline"

const textbookName, redisName = "textbook", "redis"

type baselineSpec struct {
	Name, Address, Location string
	// Keys is a database of Usher's with the API key in it.
	Keys  string
	Shows int
}

// enterBaseline runs this program again, so that a baseline has a process to itself as Usher has.
func (h *harness) enterBaseline(ctx context.Context, e entry) (*contestant, error) {
	location, err := h.baselineStore(ctx, e)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	keysDB, err := h.newDatabase(ctx, sqlite)
	if err != nil {
		return nil, err
	}
	c := &contestant{shows: baseline.ShowIDs(e.shows)}
	c.key, err = createKey(ctx, h.usher, keysDB)
	if err != nil {
		return nil, err
	}
	c.audit = func(ctx context.Context) (totals load.Totals, err error) {
		err = c.get(ctx, "/audit", c.key, &totals)
		return totals, err
	}
	c.process, err = h.start(ctx, func(address string) *exec.Cmd {
		spec, _ := json.Marshal(baselineSpec{Name: e.name, Address: address, Location: location, Keys: keysDB, Shows: e.shows}) // cannot fail
		return exec.Command(self, baselineCommand, string(spec))
	})
	if err != nil {
		return nil, err
	}
	c.ports, c.meter.servers = []int{c.port}, []int{c.command.Process.Pid}
	return c, nil
}

func (h *harness) baselineStore(ctx context.Context, e entry) (string, error) {
	switch e.name {
	case redisName:
		return service("USHER_TEST_REDIS")
	case textbookName:
		db, err := h.newDatabase(ctx, e.database)
		if err != nil {
			return "", err
		}
		return h.reach(ctx, e, db)
	}
	return "", nil
}

func serveBaseline(ctx context.Context, specJSON string) error {
	var spec baselineSpec
	if err := json.Unmarshal([]byte(specJSON), &spec); err != nil {
		return err
	}
	keyStore, err := store.Open(ctx, spec.Keys)
	if err != nil {
		return err
	}
	defer keyStore.Close()
	seller, err := openSeller(ctx, spec)
	if err != nil {
		return err
	}
	defer seller.Close()

	apiKeys := keys.New(keyStore)
	listener, err := net.Listen("tcp", spec.Address)
	if err != nil {
		return err
	}
	return server.Run(ctx, listener, baseline.Handler(seller, func(ctx context.Context, secret string) error {
		_, err := apiKeys.Authenticate(ctx, secret)
		return err
	}), func() {})
}

func openSeller(ctx context.Context, spec baselineSpec) (baseline.Seller, error) {
	switch spec.Name {
	case textbookName:
		return baseline.OpenTextbook(ctx, spec.Location, spec.Shows)
	case redisName:
		return baseline.OpenRedisLock(ctx, spec.Location)
	}
	return baseline.Empty{}, nil
}
