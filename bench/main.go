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
	binary, release, profile, chart   string
}

// The release is the commit that the first targets are set against.
const (
	releaseFile  = "/tmp/usher-release/usher"
	buildRelease = "git worktree add /tmp/usher-release c3c485f && make -C /tmp/usher-release build"
)

func main() {
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == baselineCommand:
		err = serveBaseline(ctx, args[1])
	case len(args) == 3 && args[0] == relayCommand:
		err = serveRelay(ctx, args[1], args[2])
	default:
		err = run(ctx, parseFlags())
	}
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func parseFlags() options {
	var o options
	var contestants []string
	for _, w := range append(slices.Clone(workloads), historyWorkload) {
		contestants = append(contestants, each(w.entrants, func(e *entrant) string { return e.name })...)
	}
	names := append(each(workloads, func(w workload) string { return w.name }), each(trials, func(t trial) string { return t.name })...)
	choices(&o.workloads, "workloads", slices.Compact(names)...)
	choices(&o.databases, "databases", sqlite, postgres)
	choices(&o.contestants, "contestants", slices.Compact(slices.Sorted(slices.Values(contestants)))...)
	flag.IntVar(&o.rounds, "rounds", 3, "turns that each contestant takes")
	flag.DurationVar(&o.duration, "duration", 500*time.Millisecond, "length of a turn")
	flag.Float64Var(&o.scale, "scale", 0.2, "`share` of the chains' days, and of the rush on the large chain")
	flag.BoolFunc("long", "short for -rounds 7 -duration 1s -scale 1", func(string) error {
		o.rounds, o.duration, o.scale = 7, time.Second, 1
		return nil
	})
	flag.StringVar(&o.binary, "binary", "", "measure this `file`, and do not build Usher from this source")
	flag.StringVar(&o.release, "usher", "", "enter this `binary` of another Usher as the contestant \"release\"")
	flag.StringVar(&o.profile, "profile", "", "write Usher's CPU profiles to this `folder`, as WORKLOAD-DATABASE.prof")
	flag.StringVar(&o.chart, "chart", "", "draw the main rates in this SVG `file`")
	flag.Parse()
	if o.release == "" {
		o.contestants = slices.DeleteFunc(slices.Clone(o.contestants), func(name string) bool { return name == release.name })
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
	if o.rounds < 1 || o.duration <= 0 {
		return errors.New("the rounds and their duration must be above zero")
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

	var r results
	failed := errors.Join(harness.playAll(ctx, &r), harness.runTrials(ctx, &r))
	if failed == nil && len(r.matches)+len(r.findings) == 0 {
		return errors.New("none of these contestants enters any of these workloads")
	}
	missed := r.print(os.Stdout)
	if failed == nil {
		printConditions(os.Stdout, o, syncTime)
	}
	if o.chart != "" {
		failed = errors.Join(failed, os.WriteFile(o.chart, chart(r.matches), 0o644))
	}
	return errors.Join(failed, missed)
}
