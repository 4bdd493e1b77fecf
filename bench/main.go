// Bench measures Usher against its baselines over HTTP on loopback, audits what each has
// stored, and prints Markdown tables. docs/performance.md describes the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

type options struct {
	workloads, databases, contestants []string
	rounds                            int
	duration                          time.Duration
	scale                             float64
	binary, release, profile          string
}

func main() {
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	if len(os.Args) == 3 && os.Args[1] == baselineCommand {
		err = serveBaseline(ctx, os.Args[2])
	} else {
		err = run(ctx, parseFlags())
	}
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func parseFlags() options {
	var o options
	var names []string
	for _, w := range workloads {
		names = append(names, w.name)
	}
	names = append(names, roomWorkload)
	for _, t := range trials {
		names = append(names, t.name)
	}
	choices(&o.workloads, "workloads", names...)
	choices(&o.databases, "databases", sqlite, postgres)
	choices(&o.contestants, "contestants", usher, release, textbook, redisLock, empty, fleet, fleetRedis)
	flag.IntVar(&o.rounds, "rounds", 5, "turns that each contestant takes")
	flag.DurationVar(&o.duration, "duration", 1500*time.Millisecond, "length of a turn")
	flag.Float64Var(&o.scale, "scale", 1, "`share` of the chains' days, the live viewers and the rush on the large chain")
	flag.StringVar(&o.binary, "binary", "", "measure this `file`, and do not build Usher from this source")
	flag.StringVar(&o.release, "usher", "", "enter this `binary` of another Usher as the contestant \"release\"")
	flag.StringVar(&o.profile, "profile", "", "write Usher's CPU profiles to this `folder`, as WORKLOAD-DATABASE.prof")
	flag.Parse()
	if o.release == "" {
		o.contestants = slices.DeleteFunc(slices.Clone(o.contestants), func(name string) bool { return name == release })
	}
	return o
}

// choices defines a flag that picks some of the values, and by default all.
func choices(chosen *[]string, name string, all ...string) {
	*chosen = all
	flag.Func(name, "run only this `list`, out of "+strings.Join(all, ","), func(list string) error {
		*chosen = strings.Split(list, ",")
		for _, choice := range *chosen {
			if !slices.Contains(all, choice) {
				return fmt.Errorf("there is no %q", choice)
			}
		}
		return nil
	})
}

func run(ctx context.Context, o options) error {
	if flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q: see -help", flag.Arg(0))
	}
	if o.rounds < 1 || o.duration <= 0 || time.Duration(o.rounds*len(o.contestants))*o.duration > longestMatch {
		return fmt.Errorf("rounds × contestants × duration must be above zero and at most %v, or holds would expire", longestMatch)
	}
	if o.scale <= 0 || o.scale > 1 {
		return errors.New("the scale must be above 0 and at most 1")
	}
	// Threads that spin in search of work would take their time from the servers.
	runtime.GOMAXPROCS(max(1, runtime.NumCPU()/2))

	harness, err := newHarness(ctx, o)
	if err != nil {
		return err
	}
	defer harness.close()
	syncTime, err := measureSync(harness.folder)
	if err != nil {
		return err
	}

	var matches []match
	for _, w := range workloads {
		for _, database := range o.databases {
			if !slices.Contains(o.workloads, w.name) || len(w.entrants(o.contestants)) == 0 || w.database != "" && w.database != database {
				continue
			}
			if w.polls && database != o.databases[0] {
				continue // a poll touches no database
			}
			m, err := harness.runMatch(ctx, w, database, w.entrants(o.contestants))
			if err != nil {
				return fmt.Errorf("%s on %s: %w", w.name, database, err)
			}
			matches = append(matches, m)
		}
	}
	var rooms []roomResult
	for _, database := range o.databases {
		if slices.Contains(o.workloads, roomWorkload) && slices.Contains(o.contestants, usher) {
			result, err := harness.rush(ctx, database)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", roomWorkload, database, err)
			}
			rooms = append(rooms, result)
		}
	}
	speed, failed := harness.runTrials(ctx)
	if failed == nil && len(matches)+len(rooms)+len(speed.findings) == 0 {
		return errors.New("none of these contestants enters any of these workloads")
	}
	printResults(os.Stdout, append(matches, speed.matches...))
	missed := errors.Join(printTargets(os.Stdout, matches), printRooms(os.Stdout, rooms), speed.print(os.Stdout))
	if failed == nil {
		printConditions(os.Stdout, o, syncTime)
	}
	return errors.Join(failed, missed)
}
