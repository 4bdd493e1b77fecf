package reports

import (
	"math"
	"slices"
	"strconv"

	"github.com/bojanz/currency"

	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// takings is the page's section for one currency.
type takings struct {
	Total                  reports.Takings
	Chart                  chart
	Methods, Cinemas, Days []reports.Takings
}

func presentTakings(v *view, r reports.TakingsReport) any {
	var sections []takings
	for _, total := range r.Totals {
		code := total.Currency
		items := filter(r.Items, func(t reports.Takings) bool { return t.Currency == code })
		money := filter(items, reports.Takings.IsMoney)
		s := takings{
			Total:   total,
			Methods: reports.Sum(money, func(t reports.Takings) reports.Takings { return reports.Takings{Method: t.Method, Currency: code} }),
			Cinemas: reports.Sum(items, func(t reports.Takings) reports.Takings { return reports.Takings{Place: t.Place, Currency: code} }),
			Days: reports.Sum(money, func(t reports.Takings) reports.Takings {
				return reports.Takings{Day: t.Day, Method: t.Method, Currency: code}
			}),
		}
		s.Chart, s.Days = s.draw(v), truncate(v, s.Days)
		sections = append(sections, s)
	}
	return sections
}

func (s takings) draw(v *view) chart {
	code := s.Total.Currency
	digits, _ := currency.GetDigits(code)
	unit := int64(math.Pow10(int(digits)))
	p := plot{
		title: v.language.T("Takings in %s", code), unit: unit,
		exact: func(minor int64) string { return v.Money(minor, code) },
		round: func(minor int64) string { return abbreviate(v.language, minor/unit) },
		values: func(b bucket) []int64 {
			values := make([]int64, len(s.Methods))
			for _, t := range s.Days {
				if b.has(t.Day) {
					values[slices.IndexFunc(s.Methods, func(m reports.Takings) bool { return m.Method == t.Method })] += t.Total
				}
			}
			return values
		},
	}
	for _, m := range s.Methods {
		p.series = append(p.series, v.Word(m.Method))
	}
	return p.draw(v.language, v.Scope)
}

// abbreviate writes a round number in few characters, such as "20k".
func abbreviate(l *i18n.Language, n int64) string {
	const thousand, million, billion = 1e3, 1e6, 1e9
	switch {
	case n == 0 || n%thousand != 0:
		return strconv.FormatInt(n, 10)
	case n%million != 0:
		return l.T("%dk|thousands on a chart's axis", n/thousand)
	case n%billion != 0:
		return l.T("%dM|millions on a chart's axis", n/million)
	}
	return l.T("%dbn|billions on a chart's axis", n/billion)
}

type occupancy struct {
	reports.OccupancyReport
	Chart chart
}

func presentOccupancy(v *view, r reports.OccupancyReport) any {
	r.Items = truncate(v, r.Items)
	l := v.language
	return occupancy{r, plot{
		title: l.T("Share of the seats"), series: []string{l.T("Sold"), l.T("Complimentary"), l.T("Blocked")}, unit: 10,
		exact: v.Percent, round: func(tenths int64) string { return strconv.FormatInt(tenths/10, 10) + "%" },
		values: func(b bucket) []int64 {
			days := filter(r.Days, func(o reports.Occupancy) bool { return b.has(o.Day) })
			for _, o := range reports.Sum(days, func(reports.Occupancy) reports.Occupancy { return reports.Occupancy{} }) {
				return []int64{o.Share(o.Sold), o.Share(o.Complimentary), o.Share(o.Blocked)}
			}
			return nil
		},
	}.draw(v.language, v.Scope)}
}

// filmReturn is what one film earned at one cinema, which is printed on a sheet of its own.
type filmReturn struct {
	Total       reports.BoxOffice
	Rows, Types []reports.BoxOffice
	// Weeks is empty for a film without terms.
	Weeks []reports.BoxOffice
}

// presentReturns shows whole returns only, since part of one would mislead on paper.
func presentReturns(v *view, r reports.DistributorReport) any {
	whole := func(b reports.BoxOffice) reports.BoxOffice {
		return reports.BoxOffice{Film: b.Film, Distributor: b.Distributor, Place: b.Place, Currency: b.Currency}
	}
	var returns []filmReturn
	rest := r.Items
	for _, total := range reports.Sum(r.Items, whole) {
		if len(r.Items)-len(rest) >= maxShown {
			v.Truncated = true
			break
		}
		count := 0
		for count < len(rest) && whole(rest[count]) == whole(total) {
			count++
		}
		sold := filter(rest[:count], func(b reports.BoxOffice) bool { return b.TicketType != "" })
		types := reports.Sum(sold, func(b reports.BoxOffice) reports.BoxOffice {
			return reports.BoxOffice{TicketType: b.TicketType, Currency: b.Currency}
		})
		returns, rest = append(returns, filmReturn{total, rest[:count], types, reports.ByWeek(rest[:count])}), rest[count:]
	}
	return returns
}

func filter[R any](rows []R, wanted func(R) bool) []R {
	return slices.DeleteFunc(slices.Clone(rows), func(row R) bool { return !wanted(row) })
}
