package main

import (
	"context"

	"github.com/usher-cinema/usher/bench/load"
)

// The databases, as the flags spell them.
const (
	sqlite   = "sqlite"
	postgres = "postgres"
)

var databaseTitles = map[string]string{sqlite: "SQLite", postgres: "PostgreSQL"}

// An entrant is a way to serve a workload. In a match it becomes a contestant on each database.
type entrant struct {
	name, title string
	start       func(*harness, context.Context, entry) (*contestant, error)
	// buyers replace the workload's own.
	buyers buyers
	// storeless is set if it uses neither database, and so enters a match only once.
	storeless bool
	// servers is how many share the database, if more than one does, and proxied puts nginx before them.
	servers int
	proxied bool
	// unreserved takes the seats out of its rooms.
	unreserved bool
}

// buyers prepare a crowd for a contestant.
type buyers func(context.Context, *contestant, load.Crowd) (driver, error)

const fleetSize = 3

var (
	usher   = &entrant{name: "usher", title: "Usher", start: (*harness).enterUsher}
	release = &entrant{name: "release", title: "the release", start: (*harness).enterRelease}
	history = &entrant{name: "history", title: "Usher, large chain", start: (*harness).enterHistory}

	textbook  = &entrant{name: textbookName, title: "the textbook", start: (*harness).enterBaseline}
	redisLock = &entrant{name: redisName, title: "the Redis lock", start: (*harness).enterBaseline, storeless: true}
	empty     = &entrant{name: "empty", title: "the empty handler", start: (*harness).enterBaseline, storeless: true}

	goPackage = &entrant{name: "package", title: "the Go package", start: (*harness).enterPackage, buyers: callers(namedSeats)}
	goBest    = &entrant{name: "package-best", title: "the Go package, best seats", start: (*harness).enterPackage, buyers: callers(bestTwo)}
	goRedis   = &entrant{
		name: "package-redis", title: "the Redis lock called from Go", start: (*harness).enterRedisClient, buyers: callers(namedSeats), storeless: true,
	}

	fleet   = &entrant{name: "fleet", title: "three servers", start: (*harness).enterUsher, servers: fleetSize}
	hashed  = &entrant{name: "hashed", title: "three servers behind nginx", start: (*harness).enterUsher, servers: fleetSize, proxied: true}
	proxied = &entrant{name: "proxied", title: "one server behind nginx", start: (*harness).enterUsher, proxied: true}

	shopForm   = usherFor("shop", "Usher's shop", formBuyers)
	bestSeats  = usherFor("best", "Usher, best seats", simply(load.NewBestSale))
	withCoupon = usherFor("coupon", "Usher, with a coupon", couponBuyers)
	withCard   = usherFor("gift", "Usher, with a gift card", cardBuyers)
	withPass   = usherFor("pass", "Usher, with a pass", passBuyers)
	named      = usherFor("named", "the same buyers without one", namedBuyers)
	byCount    = &entrant{
		name: "unreserved", title: "Usher, unreserved", start: (*harness).enterUsher, buyers: simply(load.NewUnreservedSale), unreserved: true,
	}
)

func usherFor(name, title string, b buyers) *entrant {
	return &entrant{name: name, title: title, start: (*harness).enterUsher, buyers: b}
}

// simply is for buyers who need no preparation.
func simply[D driver](newDriver func(load.Crowd, load.Server, []string) D) buyers {
	return func(_ context.Context, c *contestant, crowd load.Crowd) (driver, error) {
		return newDriver(crowd, c.server(), c.shows), nil
	}
}

func formBuyers(ctx context.Context, c *contestant, crowd load.Crowd) (driver, error) {
	return load.NewShopSale(ctx, crowd, c.server(), c.shows)
}

func publicBuyers(_ context.Context, c *contestant, crowd load.Crowd) (driver, error) {
	return load.NewWholeSale(crowd, c.server(), c.shows, c.outside), nil
}
