package main

import (
	"context"
	"errors"

	"github.com/usher-cinema/usher/bench/load"
)

// The contestants that are several servers on one PostgreSQL, without and with --redis.
const (
	fleet      = "fleet"
	fleetRedis = "fleet-redis"
	fleetSize  = 3
)

var fleetWorkloads = []workload{
	{
		name: "fleet-open", title: "Open sale", database: postgres,
		crowd: load.Crowd{ShowsAtOnce: 50, Rivals: 1}, connections: 256, supply: 25_000,
		contestants: []string{fleet, fleetRedis},
	},
	{
		name: "fleet-premiere", title: "Premiere", database: postgres,
		crowd: load.Crowd{ShowsAtOnce: 1, Rivals: 20}, connections: 256, supply: 100_000,
		contestants: []string{fleet, fleetRedis},
	},
}

// startFleet shares the connections out among its servers, so that each show is sold at all of them.
func (a *arena) startFleet(ctx context.Context, name string, m match, shows int) (*contestant, error) {
	db, err := a.newDatabase(ctx, postgres)
	if err != nil {
		return nil, err
	}
	var flags []string
	if name == fleetRedis {
		redis, err := service("USHER_TEST_REDIS")
		if err != nil {
			return nil, err
		}
		flags = []string{"--redis", redis}
	}
	c, err := a.startUsher(ctx, db, stock{shows: shows, hall: m.workload.crowd.Hall}, m.workload.name+"-"+name, flags...)
	if err != nil {
		return nil, err
	}
	for range fleetSize - 1 {
		peer, err := a.serve(ctx, db, "", flags...)
		if err != nil {
			return nil, err
		}
		audit := c.audit
		c.peers, c.audit = append(c.peers, peer.port), func(ctx context.Context) (load.Totals, error) {
			stopped := peer.stop()
			totals, err := audit(ctx)
			return totals, errors.Join(stopped, err)
		}
	}
	return c, nil
}
