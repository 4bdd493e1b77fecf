package main

import (
	"time"

	"github.com/usher-cinema/usher/bench/load"
)

type workload struct {
	name, title string
	// database is set if the workload runs on only that one. With once, it runs on the first that is chosen.
	database string
	once     bool
	// distant puts PostgreSQL a round trip of relayDelay away.
	distant bool

	crowd load.Crowd
	// buyers name their seats through the API by default.
	buyers      buyers
	connections int
	// supply is the attempts a second for which shows are scheduled.
	// A contestant that is faster ends its turn early, and is timed all the same.
	supply int
	// shows says how many last for a match's turns, if the timed attempts are not what uses them up.
	shows func(turns time.Duration) int
	// stretch multiplies the length of a turn, for attempts that take long.
	stretch int

	// terms are more keys for the cinema, offers more tables for the venue file, and flags more for the server.
	terms, offers string
	flags         []string
	// outside gives Usher a payment provider and a mail server.
	outside bool

	// The first entrant is measured against the others, by the targets.
	entrants []*entrant
	targets  []target
	// charted puts the workload in the chart.
	charted bool
}

// A target bounds the ratio of a workload's first entrant's rate to another's.
type target struct {
	against *entrant
	// There need be no goal beyond the floor.
	floor, goal float64
	// headline puts it in the short table.
	headline bool
}

func headline(against *entrant, floor, goal float64) target {
	return target{against, floor, goal, true}
}

// keepsUp allows a tenth for what has been added since the release.
var keepsUp = target{against: release, floor: 0.9, goal: 1}

var (
	openSale  = load.Crowd{ShowsAtOnce: 50, Rivals: 1}
	purchases = load.Crowd{ShowsAtOnce: 50, Rivals: 1, Pays: true}
)

var workloads = []workload{
	{
		name: "sale", title: "The whole sale", charted: true, outside: true,
		crowd: load.Crowd{ShowsAtOnce: 50, Rivals: 1, Pays: true, Unsold: 40}, buyers: publicBuyers, connections: 128, supply: 3000, stretch: 2,
		entrants: []*entrant{usher, release}, targets: []target{headline(release, 3, 5)},
	},
	{
		name: "seatpage", title: "The seat page, while that show sells", terms: payAtCounter,
		crowd: load.SteadyCrowd, buyers: simply(load.NewSeatPages), shows: load.ShowsForMaps, connections: 64, supply: 100_000,
		entrants: []*entrant{usher, release}, targets: []target{headline(release, 6, 15)},
	},
	{
		name: "pdf", title: "A ticket PDF that no cache has",
		crowd: purchases, buyers: simply(load.NewTickets), connections: 16, supply: 3000,
		entrants: []*entrant{usher, release}, targets: []target{headline(release, 3, 8)},
	},
	{
		name: "open", title: "Open sale", charted: true, crowd: openSale, connections: 256, supply: 50_000,
		entrants: []*entrant{usher, release, textbook, redisLock},
		targets:  []target{headline(textbook, 5, 7), headline(redisLock, 1, 1.25), keepsUp},
	},
	{
		name: "library", title: "Open sale through the Go package", crowd: openSale, connections: 256, supply: 60_000,
		entrants: []*entrant{goPackage, goRedis}, targets: []target{headline(goRedis, 2, 3)},
	},
	{
		name: "premiere", title: "Premiere", charted: true,
		crowd: load.Crowd{ShowsAtOnce: 1, Rivals: 20}, connections: 256, supply: 200_000,
		entrants: []*entrant{usher, release, redisLock, empty}, targets: []target{headline(empty, 0.8, 0.9), keepsUp},
	},
	{
		name: "purchase", title: "Full purchase", charted: true, crowd: purchases, connections: 256, supply: 25_000,
		entrants: []*entrant{usher, release, textbook}, targets: []target{headline(textbook, 3.5, 5), keepsUp},
	},
	{
		name: "single", title: "One client", crowd: load.Crowd{ShowsAtOnce: 1, Rivals: 1}, connections: 1, supply: 10_000,
		entrants: []*entrant{usher, release}, targets: []target{keepsUp},
	},
	{
		name: "distant", title: "PostgreSQL 2 ms away", database: postgres, distant: true,
		crowd: openSale, connections: 256, supply: 40_000,
		entrants: []*entrant{usher, textbook}, targets: []target{headline(textbook, 5, 10)},
	},
	{
		name: "distant-coupon", title: "2 ms away, with a limited coupon", database: postgres, distant: true, offers: limitedCoupon,
		crowd: openSale, connections: 256, supply: 40_000,
		entrants: []*entrant{withCoupon, as(usher, "the same without")}, targets: []target{headline(usher, 0.5, 0.8)},
	},
	{
		name: "distant-pass", title: "2 ms away, with a pass", database: postgres, distant: true, terms: passTerms,
		crowd: openSale, connections: 256, supply: 25_000,
		entrants: []*entrant{withPass, named}, targets: []target{headline(named, 0.5, 0.8)},
	},
	{
		name: "distant-gift", title: "2 ms away, with a gift card", database: postgres, distant: true,
		crowd: purchases, connections: 256, supply: 12_000,
		entrants: []*entrant{withCard, as(usher, "the same without")}, targets: []target{headline(usher, 0.5, 0.8)},
	},
	{
		name: "hashed", title: "Three servers behind nginx, hashing by show", database: postgres,
		crowd: openSale, connections: 256, supply: 30_000,
		entrants: []*entrant{hashed, proxied}, targets: []target{headline(proxied, 0.85, 0.95)},
	},
	{
		name: "fleet", title: "Three servers that each get every show", database: postgres,
		crowd: openSale, connections: 255, supply: 50_000,
		entrants: []*entrant{fleet, as(usher, "one server")}, targets: []target{headline(usher, 0.5, 0.7)},
	},
	{
		name: "fleet-show", title: "Three servers on one 4,000-seat show at a time", database: postgres,
		crowd: load.Crowd{ShowsAtOnce: 1, Rivals: 1, Hall: load.Large}, connections: 255, supply: 50_000,
		entrants: []*entrant{fleet, as(usher, "one server")}, targets: []target{{against: usher, floor: 0.6}},
	},
	{
		name: "poll", title: "A waiting buyer's poll", once: true,
		buyers: pollers, shows: func(time.Duration) int { return 1 }, connections: 256, supply: 200_000,
		entrants: []*entrant{usher, empty}, targets: []target{{against: empty, floor: 0.7}},
	},
	{
		name: "map", title: "The seat map's JSON, while that show sells",
		crowd: load.SteadyCrowd, buyers: simply(load.NewMaps), shows: load.ShowsForMaps, connections: 64, supply: 100_000,
		entrants: []*entrant{usher, empty}, targets: []target{{against: empty, floor: 0.5}},
	},
	{
		name: "shop", title: "Holds through the shop's form", crowd: openSale, connections: 256, supply: 30_000,
		// A show's 200 buyers are just enough to open its waiting room by default.
		terms: payAtCounter, flags: []string{"--rush-buyers", "400"},
		entrants: []*entrant{shopForm, as(usher, "the API")}, targets: []target{{against: usher, floor: 0.6}},
	},
	{
		name: "best", title: "Best-available holds",
		crowd: load.Crowd{ShowsAtOnce: 50, Rivals: 1, Unsold: 40}, connections: 256, supply: 30_000,
		entrants: []*entrant{bestSeats, as(usher, "named seats")}, targets: []target{{against: usher, floor: 0.8}},
	},
	bestFromGo(load.Small), bestFromGo(load.Standard), bestFromGo(load.Large),
	{
		name: "unreserved", title: "Holds in an unreserved room", crowd: openSale, connections: 256, supply: 30_000,
		entrants: []*entrant{byCount, as(usher, "named seats")}, targets: []target{{against: usher, floor: 0.8}},
	},
	{
		name: "pass", title: "Holds with a pass", terms: passTerms, crowd: openSale, connections: 256, supply: 25_000,
		entrants: []*entrant{withPass, named}, targets: []target{{against: named, floor: 0.8}},
	},
}

// historyWorkload needs the large chain, and so is played by a trial.
var historyWorkload = workload{
	name: "history", title: "Holds on the large chain", crowd: openSale, connections: 256, supply: 50_000,
	entrants: []*entrant{history, as(usher, "an empty database")}, targets: []target{{against: usher, floor: 0.8}},
}

// bestFromGo sells three fifths of each show, which leaves the best available a choice to the end.
func bestFromGo(hall load.Hall) workload {
	return workload{
		name: "library-best", title: "Best-available holds through the Go package, " + thousands(float64(hall.Size())) + " seats",
		crowd:       load.Crowd{ShowsAtOnce: min(screens, 20_000/hall.Size()), Rivals: 1, Hall: hall, Unsold: hall.Size() / 5},
		connections: 256, supply: 15_000,
		entrants: []*entrant{goBest, as(goPackage, "named seats")}, targets: []target{{against: goPackage, floor: 0.8}},
	}
}

// as gives an entrant the title that tells it from its rival.
func as(e *entrant, title string) *entrant {
	renamed := *e
	renamed.title = title
	return &renamed
}
