package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
)

// results are all that a run has measured.
type results struct {
	findings []finding
	matches  []match
	pages    []pageTimes
}

// A finding is a measurement on one database, and how it compares with its target.
type finding struct {
	// source names the workload or the trial.
	source, work, database string
	measured, floor, goal  string
	outcome                outcome
	// brief is set for a ratio of the short table.
	brief *briefRatio
}

type briefRatio struct {
	work, against string
	ratio         float64
}

type outcome string

const (
	missedFloor outcome = "**missed**"
	metFloor    outcome = "met"
	metGoal     outcome = "goal met"
)

// addMatch judges each target whose two sides both ran.
func (r *results) addMatch(m match) {
	r.matches = append(r.matches, m)
	for _, t := range m.targets {
		for _, ours := range m.scores {
			i := slices.IndexFunc(m.scores, func(s score) bool { return s.name == t.against.name && (s.storeless || s.database == ours.database) })
			if ours.name == m.entrants[0].name && i >= 0 {
				r.findings = append(r.findings, t.judge(m.workload, ours, m.scores[i]))
			}
		}
	}
	for _, s := range m.scores {
		if len(s.turns[0].Served) > 1 {
			r.findings = append(r.findings, judgeShares(m.workload, s))
		}
	}
}

func (t target) judge(w workload, ours, theirs score) finding {
	ratio := ours.rate() / theirs.rate()
	f := finding{
		source: w.name, work: w.title + ", against " + theirs.title, database: ours.database,
		measured: fmt.Sprintf("%.2f× (%s/s against %s/s)", ratio, thousands(ours.rate()), thousands(theirs.rate())),
		floor:    fmt.Sprintf("%g×", t.floor), outcome: outcomeOf(ratio >= t.floor),
	}
	if t.goal > 0 {
		f.goal = fmt.Sprintf("%g×", t.goal)
		if ratio >= t.goal {
			f.outcome = metGoal
		}
	}
	if t.headline {
		f.brief = &briefRatio{w.title, theirs.title, ratio}
	}
	return f
}

// judgeShares fails if a server that has as many connections as the others makes less than half of its share of the holds.
func judgeShares(w workload, s score) finding {
	const starving = 100 / fleetSize / 2
	least := median(each(s.turns, func(r turn) float64 { return 100 * float64(slices.Min(r.Served)) / float64(r.Attempts) }))
	return finding{
		source: w.name, work: w.title + ": the least share of the holds", database: s.database,
		measured: fmt.Sprintf("%.0f%%", least), floor: fmt.Sprintf("> %d%%", starving), outcome: outcomeOf(least > starving),
	}
}

func outcomeOf(met bool) outcome {
	if met {
		return metFloor
	}
	return missedFloor
}

// printHeadlines prints the short table, with a column for each database.
func (r results) printHeadlines(w io.Writer) {
	var rows []finding
	cells := map[[2]string]string{}
	for _, f := range r.findings {
		if f.brief == nil {
			continue
		}
		if !slices.ContainsFunc(rows, func(row finding) bool { return row.work == f.work }) {
			rows = append(rows, f)
		}
		cell := fmt.Sprintf("%.2f×", f.brief.ratio)
		if f.outcome == missedFloor {
			cell = "**" + cell + "**"
		}
		cells[[2]string{f.work, f.database}] = cell
	}
	if len(rows) > 0 {
		fmt.Fprintln(w, "\n| Work | Against | SQLite | PostgreSQL | Floor | Goal |\n|---|---|--:|--:|--:|--:|")
	}
	for _, f := range rows {
		fmt.Fprintf(w, "| %s | %s | %s | %s | %s | %s |\n",
			f.brief.work, f.brief.against, cells[[2]string{f.work, sqlite}], cells[[2]string{f.work, postgres}], f.floor, f.goal)
	}
}

// printFindings puts the two databases' rows together, and fails if any floor is missed.
func (r results) printFindings(w io.Writer) (missed error) {
	if len(r.findings) == 0 {
		return nil
	}
	fmt.Fprintln(w, "\n| Work | Database | Measured | Floor | Goal | Result |\n|---|---|---|---|---|---|")
	firstSeen := map[string]int{}
	for i, f := range slices.Backward(r.findings) {
		firstSeen[f.work] = i
	}
	byWork := func(a, b finding) int { return cmp.Compare(firstSeen[a.work], firstSeen[b.work]) }
	for _, f := range slices.SortedStableFunc(slices.Values(r.findings), byWork) {
		if f.outcome == missedFloor {
			missed = errors.Join(missed, fmt.Errorf("%s on %s missed its floor: %s", f.source, f.database, f.work))
		}
		fmt.Fprintf(w, "| %s | %s | %s | %s | %s | %s |\n", f.work, databaseTitles[f.database], f.measured, f.floor, f.goal, f.outcome)
	}
	return missed
}
