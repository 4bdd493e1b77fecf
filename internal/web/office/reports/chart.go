package reports

import (
	"fmt"
	"math"

	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// chart is stacked columns. Its places are percentages, so that it fills any width and its text keeps its size.
type chart struct {
	Title, Summary string
	Series         []string
	Lines          []gridLine
	Columns        []column
}

type gridLine struct {
	Y, Label string
	Zero     bool
}

type column struct {
	X, Width, Middle string
	// Label is empty where there is no room for one, and Minor if there is none on a phone.
	Label string
	Minor bool
	Bars  []bar
}

type bar struct {
	Y, Height, Tip string
	Series         int
}

// bucket is the days of one column.
type bucket struct {
	from, to     reports.DayNumber
	label, title string
}

// buckets are days or, where those would be too thin to tell apart, months.
func buckets(l *i18n.Language, scope reports.Scope) (list []bucket) {
	const mostDays = 93
	for day := scope.From; day <= scope.To; day++ {
		date := day.Date()
		switch {
		case scope.To-scope.From < 7:
			list = append(list, bucket{day, day, l.Time(date, "Mon"), l.Time(date, "Monday 2 January")})
		case scope.To-scope.From < mostDays:
			list = append(list, bucket{day, day, l.Time(date, "2 Jan"), l.Time(date, "Monday 2 January")})
		case day == scope.From || date.Day() == 1:
			list = append(list, bucket{day, day, l.Time(date, "Jan"), l.Time(date, "January 2006")})
		default:
			list[len(list)-1].to = day
		}
	}
	return list
}

func (b bucket) has(day reports.DayNumber) bool { return b.from <= day && day <= b.to }

// plot is what a chart is drawn from.
type plot struct {
	title  string
	series []string
	// values has one for each of the series. Those below zero hang beneath the axis.
	values func(bucket) []int64
	// exact writes a value, and round one on the axis, which is a multiple of unit.
	exact, round func(int64) string
	unit         int64
}

func (p plot) draw(l *i18n.Language, scope reports.Scope) chart {
	list := buckets(l, scope)
	values := make([][]int64, len(list))
	var low, high, most int64
	c := chart{Title: p.title, Series: p.series, Summary: l.T("The tables below have the figures.")}
	for i, b := range list {
		values[i] = p.values(b)
		var down, up int64
		for _, value := range values[i] {
			down, up = down+min(0, value), up+max(0, value)
		}
		low, high = min(low, down), max(high, up)
		if up+down > most {
			most = up + down
			c.Summary = l.T("The highest is %s, with %s. The tables below have the figures.", b.title, p.exact(most))
		}
	}
	step := gridStep(high-low, p.unit)
	low, high = -roundUp(-low, step), roundUp(high, step)
	high = max(high, low+step)
	share := func(value int64) string { return percent(float64(value) / float64(high-low)) }
	for value := low; value <= high; value += step {
		c.Lines = append(c.Lines, gridLine{share(high - value), p.round(value), value == 0})
	}
	for i, b := range list {
		col := place(i, len(list), b.label)
		var down, up int64
		for series, value := range values[i] {
			top := down
			down, up = down+min(0, value), up+max(0, value)
			if value > 0 {
				top = up
			}
			if value != 0 {
				tip := b.title + ", " + p.series[series] + ": " + p.exact(value)
				col.Bars = append(col.Bars, bar{share(high - top), share(max(value, -value)), tip, series % colours})
			}
		}
		c.Columns = append(c.Columns, col)
	}
	return c
}

// colours is how many the stylesheet has for series.
const colours = 6

// Colour is the number of a series' colour.
func (chart) Colour(series int) int { return series % colours }

func place(i, count int, label string) column {
	const filled, widest, mostLabels = 0.7, 0.1, 8
	slot := 1 / float64(count)
	middle, width := (float64(i)+0.5)*slot, min(filled*slot, widest)
	col := column{X: percent(middle - width/2), Width: percent(width), Middle: percent(middle)}
	if every := (count + mostLabels - 1) / mostLabels; i%every == 0 {
		col.Label, col.Minor = label, count > 7 && i/every%2 == 1
	}
	return col
}

// gridStep is the least of 1, 2, 5, 10, 20… units of which five cover a span.
func gridStep(span, unit int64) int64 {
	for ; ; unit *= 10 {
		for _, step := range []int64{unit, 2 * unit, 5 * unit} {
			if 5*step >= span {
				return step
			}
		}
	}
}

func roundUp(value, step int64) int64 { return (value + step - 1) / step * step }

func percent(share float64) string { return fmt.Sprintf("%g%%", math.Round(share*10_000)/100) }
