package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/usher-cinema/usher/bench/load"
)

// A turn is what one contestant did in one round.
type turn = load.Result

// print fails if any floor is missed.
func (r results) print(w io.Writer) (missed error) {
	r.printHeadlines(w)
	missed = r.printFindings(w)
	printRates(w, r.matches)
	printGrowth(w, r.matches)
	printWorstPages(w, r.pages)
	return missed
}

func printRates(w io.Writer, matches []match) {
	if len(matches) == 0 {
		return
	}
	fmt.Fprintln(w, "\n| Work | Contestant | Database | Per second | Slowest and fastest turn | p50 | p99 | Refused "+
		"| Server's CPU for each | Database's | Generator's share |\n|---|---|---|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, m := range matches {
		for _, s := range m.scores {
			rates, costs := each(s.turns, func(r turn) float64 { return r.Rate }), s.costs()
			fmt.Fprintf(w, "| %s | %s | %s | %s | %s–%s | %s | %s | %.0f%% | %s | %s | %.0f%% |\n",
				m.title, s.title, databaseTitles[s.database], thousands(s.rate()), thousands(slices.Min(rates)), thousands(slices.Max(rates)),
				millis(median(each(s.turns, func(r turn) time.Duration { return r.P50 }))),
				millis(median(each(s.turns, func(r turn) time.Duration { return r.P99 }))),
				100*s.lost, micros(sum(costs[serverCosts:])), micros(costs[storeCost]),
				100*median(each(s.turns, func(r turn) float64 { return r.CPU })))
		}
	}
}

// printGrowth works out what machines of their own would do, since more servers on shared cores can show no gain.
func printGrowth(w io.Writer, matches []match) {
	heading := "\n| Work | Contestant | Each server's CPU for a hold | nginx's | PostgreSQL's " +
		"| Holds a second for a core of servers | For a core of PostgreSQL | Cores of servers for one of PostgreSQL |\n" +
		"|---|---|--:|--:|--:|--:|--:|--:|\n"
	for _, m := range matches {
		for _, s := range m.scores {
			costs := s.costs()
			servers, store := sum(costs[serverCosts:]), costs[storeCost]
			if m.entrants[0].servers == 0 || servers == 0 || store == 0 {
				continue
			}
			fmt.Fprintf(w, "%s| %s | %s | %s | %s | %s | %s | %s | %.1f |\n",
				heading, m.title, s.title, strings.Join(each(costs[serverCosts:], micros), " + "), micros(costs[proxyCost]), micros(store),
				thousands(1/servers.Seconds()), thousands(1/store.Seconds()), float64(servers)/float64(store))
			heading = ""
		}
	}
}

func printConditions(w io.Writer, o options, syncTime time.Duration) {
	fmt.Fprintf(w, "\nMedians of %d turns of %v, with every audit passed. %d cores (%s), %s on %s. The disk syncs a page in %s.\n",
		o.rounds, o.duration, runtime.NumCPU(), processor(), runtime.Version(), runtime.GOOS, millis(syncTime))
	if o.scale != 1 {
		fmt.Fprintf(w, "The chains had %g of their full size, which -long gives them.\n", o.scale)
	}
	if o.release == "" {
		fmt.Fprintln(w, "The rows against the release are left out. For those, build it and add -usher "+releaseFile+":\n\n    "+buildRelease)
	}
}

func (s score) rate() float64 { return median(each(s.turns, func(r turn) float64 { return r.Rate })) }

// costs is the processor time for an attempt, over all turns, in the order of a meter's reading.
func (s score) costs() []time.Duration {
	attempts := sum(each(s.turns, func(r turn) int { return r.Attempts }))
	costs := make([]time.Duration, len(s.turns[0].Used))
	for i := range costs {
		costs[i] = sum(each(s.turns, func(r turn) time.Duration { return r.Used[i] })) / time.Duration(attempts)
	}
	return costs
}

func each[T, F any](items []T, figure func(T) F) []F {
	figures := make([]F, len(items))
	for i, item := range items {
		figures[i] = figure(item)
	}
	return figures
}

func sum[T int | time.Duration](values []T) (total T) {
	for _, value := range values {
		total += value
	}
	return total
}

func median[T float64 | time.Duration](values []T) T {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func thousands(n float64) string {
	return message.NewPrinter(language.English).Sprint(int(math.Round(n)))
}

func millis(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
}

// micros is empty for what was not measured.
func micros(d time.Duration) string {
	if d == 0 {
		return ""
	}
	return thousands(d.Seconds()*1e6) + " µs"
}

// measureSync is the median time to put one overwritten page on the disk that holds folder.
func measureSync(folder string) (time.Duration, error) {
	file, err := os.CreateTemp(folder, "sync")
	if err != nil {
		return 0, err
	}
	defer file.Close()
	page := make([]byte, 4096)
	times := make([]time.Duration, 101)
	for i := range times {
		start := time.Now()
		if _, err := file.WriteAt(page, 0); err != nil {
			return 0, err
		}
		if err := file.Sync(); err != nil {
			return 0, err
		}
		times[i] = time.Since(start)
	}
	return median(times), nil
}

// processor is the model's name where the system tells it, and otherwise the architecture.
func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // Linux only
	if model := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); model != nil {
		return string(model[1])
	}
	return runtime.GOARCH
}
