package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/usher-cinema/usher/bench/load"
)

func printResults(w io.Writer, matches []match) {
	if len(matches) == 0 {
		return
	}
	fmt.Fprintln(w, "\n| Work | Database | Contestant | Per second | Slowest and fastest turn | p50 | p99 | Refused | Server's CPU each | Generator's CPU |")
	fmt.Fprintln(w, "|---|---|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, m := range matches {
		for _, s := range m.scores {
			typical, rates := s.medians(), each(s.turns, func(r load.Result) float64 { return r.Rate })
			fmt.Fprintf(w, "| %s | %s | %s | %s | %s–%s | %s | %s | %.0f%% | %v | %.0f%% |\n",
				m.workload.title, titles[m.database], titles[s.contestant],
				thousands(typical.Rate), thousands(slices.Min(rates)), thousands(slices.Max(rates)),
				millis(typical.P50), millis(typical.P99), 100*s.lost, median(each(s.turns, func(r load.Result) time.Duration { return r.Costs[0] })).Round(time.Microsecond), 100*typical.CPU)
		}
	}
}

// printTargets judges each target whose two sides both ran, and fails if any floor is missed.
func printTargets(w io.Writer, matches []match) (missed error) {
	heading := "\n| Work | Database | Usher against | Ratio | Floor | Goal | Result |\n|---|---|---|--:|--:|--:|---|\n"
	for _, m := range matches {
		for _, t := range m.workload.targets {
			ours, theirs := m.score(usher), m.score(t.baseline)
			if ours == nil || theirs == nil || t.database != "" && t.database != m.database {
				continue
			}
			against, bound, result := titles[t.baseline], "", "goal met"
			if t.latency {
				against, bound = against+"'s p50", "≤ "
			}
			ratio := t.ratio(ours.medians(), theirs.medians())
			if !t.reaches(ratio, t.floor) {
				result = "**floor missed**"
				missed = errors.Join(missed, fmt.Errorf("%s on %s missed its floor against %s", m.workload.name, m.database, against))
			} else if !t.reaches(ratio, t.goal) {
				result = "floor met"
			}
			fmt.Fprintf(w, "%s| %s | %s | %s | %.2f× | %s%g× | %s%g× | %s |\n",
				heading, m.workload.title, titles[m.database], against, ratio, bound, t.floor, bound, t.goal, result)
			heading = ""
		}
	}
	return missed
}

func printConditions(w io.Writer, o options, syncTime time.Duration) {
	fmt.Fprintf(w, "\nMedians of %d turns of %v, with every audit passed. %d cores (%s), %s on %s. The disk syncs a page in %s.\n",
		o.rounds, o.duration, runtime.NumCPU(), processor(), runtime.Version(), runtime.GOOS, millis(syncTime))
	if o.scale != 1 {
		fmt.Fprintf(w, "The scale was %g, so the sizes are not those that the targets are for.\n", o.scale)
	}
}

func (t target) ratio(ours, theirs load.Result) float64 {
	if t.latency {
		return float64(ours.P50) / float64(theirs.P50)
	}
	return ours.Rate / theirs.Rate
}

func (t target) reaches(ratio, bound float64) bool {
	if t.latency {
		return ratio <= bound
	}
	return ratio >= bound
}

func (m match) score(contestant string) *score {
	if i := slices.IndexFunc(m.scores, func(s score) bool { return s.contestant == contestant }); i >= 0 {
		return &m.scores[i]
	}
	return nil
}

func (s score) medians() load.Result {
	return load.Result{
		Rate: median(each(s.turns, func(r load.Result) float64 { return r.Rate })),
		P50:  median(each(s.turns, func(r load.Result) time.Duration { return r.P50 })),
		P99:  median(each(s.turns, func(r load.Result) time.Duration { return r.P99 })),
		CPU:  median(each(s.turns, func(r load.Result) float64 { return r.CPU })),
	}
}

func each[T any](turns []load.Result, figure func(load.Result) T) []T {
	figures := make([]T, len(turns))
	for i, turn := range turns {
		figures[i] = figure(turn)
	}
	return figures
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
