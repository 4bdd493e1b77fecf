package main

import (
	"slices"

	"github.com/usher-cinema/usher/bench/load"
)

// The contestants and the databases, as the flags spell them.
const (
	usher     = "usher"
	textbook  = "textbook"
	redisLock = "redis"
	empty     = "empty"
	// release is the binary of -usher.
	release = "release"

	// These are fleetSize servers on one PostgreSQL, without and with --redis.
	fleet      = "fleet"
	fleetRedis = "fleet-redis"
	// These are Usher too, and enter only the comparisons of the speed table.
	shopForm  = "shop"
	bestSeats = "best"
	history   = "history"
	byCount   = "unreserved"
	withPass  = "pass"
	named     = "named"

	sqlite   = "sqlite"
	postgres = "postgres"
)

var titles = map[string]string{
	usher: "Usher", textbook: "textbook", redisLock: "Redis lock", empty: "empty handler", release: "release",
	fleet: "three Ushers", fleetRedis: "three Ushers and Redis",
	shopForm: "Usher's shop", bestSeats: "Usher, best available", history: "Usher, large chain",
	byCount: "Usher, unreserved", withPass: "Usher, with a pass", named: "Usher, named buyers",
	sqlite: "SQLite", postgres: "PostgreSQL",
}

type workload struct {
	name, title string
	crowd       load.Crowd
	// polls is set if the buyers wait in a queue, and there is no crowd that buys.
	polls bool
	// maps is set if what is timed is reading the seats, while a few buyers take them.
	maps bool
	// drive replaces the crowd's requests to the API.
	drive func(*contestant, load.Crowd) driver
	// outside is set if Usher needs a payment provider and a mail server.
	outside bool
	// terms are more keys for the cinema, and flags more for the server.
	terms       string
	flags       []string
	connections int
	// supply is the attempts a second for which shows are scheduled.
	// A contestant that is faster ends its turn early, and is timed all the same.
	supply      int
	contestants []string
	targets     []target
	// database is set if the workload runs on only that one.
	database string
}

// A target bounds the ratio of Usher's rate to a baseline's.
type target struct {
	baseline    string
	floor, goal float64
	// database is set if the target holds for only that one.
	database string
	// latency compares p50 instead, so that lower is better.
	latency bool
}

// keepsUp allows a tenth for what has been added since the release.
var keepsUp = target{baseline: release, floor: 0.9, goal: 1}

var workloads = []workload{
	{
		name: "sale", title: "The whole sale", outside: true,
		crowd: load.Crowd{ShowsAtOnce: 50, Rivals: 1, Pays: true, Unsold: 40}, connections: 128, supply: 4000,
		drive: func(c *contestant, crowd load.Crowd) driver {
			return load.NewWholeSale(crowd, c.server(), c.shows, c.outside)
		},
		contestants: []string{usher, release},
		targets:     []target{{baseline: release, floor: 3, goal: 5}},
	},
	{
		name: "seatpage", title: "The seat page, while that show sells",
		maps: true, connections: 64, supply: 100_000, terms: payAtCounter,
		drive:       func(c *contestant, _ load.Crowd) driver { return load.NewSeatPages(c.server(), c.shows) },
		contestants: []string{usher, release},
		targets:     []target{{baseline: release, floor: 6, goal: 15}},
	},
	{
		name: "pdf", title: "A ticket PDF that no cache has",
		crowd: load.Crowd{ShowsAtOnce: 50, Rivals: 1, Pays: true}, connections: 16, supply: 2500,
		drive:       func(c *contestant, crowd load.Crowd) driver { return load.NewTickets(crowd, c.server(), c.shows) },
		contestants: []string{usher, release},
		targets:     []target{{baseline: release, floor: 3, goal: 8}},
	},
	{
		name: "open", title: "Open sale",
		crowd: load.Crowd{ShowsAtOnce: 50, Rivals: 1}, connections: 256, supply: 50_000,
		contestants: []string{usher, release, textbook},
		targets:     []target{{baseline: textbook, floor: 4, goal: 5}, keepsUp},
	},
	{
		name: "premiere", title: "Premiere",
		crowd: load.Crowd{ShowsAtOnce: 1, Rivals: 20}, connections: 256, supply: 200_000,
		contestants: []string{usher, release, textbook, redisLock, empty},
		targets: []target{
			{baseline: textbook, floor: 5, goal: 7, database: postgres},
			{baseline: redisLock, floor: 1, goal: 2},
			keepsUp,
		},
	},
	{
		name: "purchase", title: "Full purchase",
		crowd: load.Crowd{ShowsAtOnce: 50, Rivals: 1, Pays: true}, connections: 256, supply: 25_000,
		contestants: []string{usher, release, textbook},
		targets:     []target{{baseline: textbook, floor: 3, goal: 5}, keepsUp},
	},
	{
		name: "single", title: "One client",
		crowd: load.Crowd{ShowsAtOnce: 1, Rivals: 1}, connections: 1, supply: 10_000,
		contestants: []string{usher, release, textbook},
		targets:     []target{{baseline: textbook, floor: 1.25, goal: 1, latency: true}, keepsUp},
	},
	{
		name: "poll", title: "Waiting buyer's poll",
		polls: true, connections: 256, supply: 200_000,
		contestants: []string{usher, empty},
		targets:     []target{{baseline: empty, floor: 0.7, goal: 0.7}},
	},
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

// entrants are the workload's contestants that are among the chosen.
func (w workload) entrants(chosen []string) []string {
	return slices.DeleteFunc(slices.Clone(w.contestants), func(name string) bool { return !slices.Contains(chosen, name) })
}
