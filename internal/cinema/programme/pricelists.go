package programme

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

func tidyPriceList(list catalog.PriceList) catalog.PriceList {
	list.Name, list.Currency = names.Tidy(list.Name), strings.ToUpper(list.Currency)
	return list
}

func priceListRecord(list catalog.PriceList) string {
	return recordKey("price list", list.Currency, names.Key(list.Name))
}

func (in *input) addPriceLists(lists []catalog.PriceList) {
	seen := map[string]bool{}
	for i, list := range lists {
		list = tidyPriceList(list)
		list.Source = cmp.Or(list.Source, fmt.Sprintf("price list %d", i+1))
		problems := list.Check()
		if seen[priceListRecord(list)] {
			problems.Add(list.Source, "the price list %.80q in %s is there twice", list.Name, list.Currency)
		}
		if in.accept(list.Source, problems) {
			in.priceLists, seen[priceListRecord(list)] = append(in.priceLists, list), true
		}
	}
}

func (d *draft) loadPriceLists(ctx context.Context) (err error) {
	if d.priceLists == nil {
		d.priceLists, err = d.tx.PriceLists(ctx)
	}
	return err
}

func (d *draft) setPriceLists(currency string, lists []catalog.PriceList) {
	slices.SortFunc(lists, func(a, b catalog.PriceList) int { return cmp.Compare(names.Key(a.Name), names.Key(b.Name)) })
	if d.writes.PriceLists == nil {
		d.writes.PriceLists = catalogstore.PriceLists{}
	}
	d.priceLists[currency], d.writes.PriceLists[currency] = lists, lists
}

// comparePriceLists comes before the cinemas, whose rules and shows may name the lists.
func (d *draft) comparePriceLists(ctx context.Context, given []catalog.PriceList) error {
	for _, list := range given {
		if err := cmp.Or(d.loadPriceLists(ctx), d.loadRecords(ctx, priceListRecord(list))); err != nil {
			return err
		}
		stored := d.priceLists[list.Currency]
		was := catalog.FindPriceList(stored, list.Name)
		list, wanted := d.mergePriceList(list, was)
		switch {
		case !wanted:
			continue
		case was == nil && len(stored) >= catalog.MaxPriceLists:
			d.problems.Add(list.Source, "there can be at most %d price lists in %s", catalog.MaxPriceLists, list.Currency)
			continue
		case was == nil:
			d.report.PriceLists.Added++
			stored = append(stored, list)
		case len(priceListChanges(*was, list)) > 0:
			d.report.PriceLists.Updated++
			d.changed("price list %s: %s", list.Name, priceListChanges(*was, list))
			*was = list
		default:
			d.report.PriceLists.Unchanged++
			continue
		}
		d.setPriceLists(list.Currency, stored)
		d.changedLists = append(d.changedLists, list)
	}
	return nil
}

// mergePriceList returns an import's list as it is to be, unless it stays removed. Was may be nil.
func (d *draft) mergePriceList(given catalog.PriceList, was *catalog.PriceList) (_ catalog.PriceList, wanted bool) {
	if !d.merging() {
		return given, true
	}
	var last catalog.PriceList
	_, known := d.lastImport(&last, priceListRecord(given))
	d.record(given, priceListRecord(given))
	v := versions{source: given.Source, name: i18n.Message("the price list %s", given.Name), last: valuesOf(last), given: valuesOf(given)}
	if was == nil {
		return given, !known || !d.staysRemoved(v)
	}
	v.stored = valuesOf(*was)
	merged, _ := d.merge(v, func(t values) differences { return priceListChanges(*was, structOf[catalog.PriceList](t)) })
	list := structOf[catalog.PriceList](merged)
	list.Source = given.Source
	d.problems = append(d.problems, list.Check()...)
	return list, true
}

func priceListChanges(was, is catalog.PriceList) (d differences) {
	money := &catalog.Cinema{Currency: is.Currency}
	d.compare("prices", priceList(money, was.Prices), priceList(money, is.Prices))
	d.compare("family_tickets", priceList(money, was.FamilyTickets), priceList(money, is.FamilyTickets))
	was.Prices, is.Prices, was.FamilyTickets, is.FamilyTickets = nil, nil, nil, nil
	d.compareFields(was, is)
	return d
}

// reviseForPriceLists has the shows that a changed list may price take notice, and notes the names in it that match nothing.
func (d *draft) reviseForPriceLists(ctx context.Context) error {
	revise := func(list catalog.PriceList) ([]*catalog.Cinema, error) {
		cinemas, err := d.tx.Cinemas.InCurrency(ctx, list.Currency)
		if err != nil {
			return nil, err
		}
		return cinemas, sqldb.ForEach(ctx, d.tx, cinemas, func(cinema *catalog.Cinema) error {
			shows, err := d.showsPricedBy(ctx, cinema, list.Name)
			for _, s := range shows {
				d.writes.Revised = append(d.writes.Revised, s.ID)
			}
			return err
		})
	}
	const listsAtOnce = 20 // each is read for every cinema
	return sqldb.InOrder(ctx, d.tx, d.changedLists, listsAtOnce, revise, func(list catalog.PriceList, cinemas []*catalog.Cinema) error {
		for _, written := range d.writes.Cinemas {
			cinemas = append(cinemas, &written.Cinema)
		}
		for _, name := range unknownNames(list, cinemas) {
			d.noteAt(list.Source, "no cinema in %s has %s, so check its spelling in the price list %s", list.Currency, name, list.Name)
		}
		return nil
	})
}

func unknownNames(list catalog.PriceList, cinemas []*catalog.Cinema) []i18n.Text {
	unknown := i18n.Wordings{}
	check := func(message, name string, has func(*catalog.Cinema) bool) {
		if !slices.ContainsFunc(cinemas, func(c *catalog.Cinema) bool { return c.Currency == list.Currency && has(c) }) {
			unknown.Keep(i18n.Message(message, name))
		}
	}
	classes := slices.Collect(maps.Keys(list.Prices))
	for _, kind := range list.TicketTypes {
		classes = slices.AppendSeq(classes, maps.Keys(kind.Prices))
		check("the ticket type %q", kind.Name, func(c *catalog.Cinema) bool { return c.TicketType(kind.Name) != nil })
	}
	for _, class := range classes {
		check("the class %q", class, func(c *catalog.Cinema) bool {
			known, found := c.Class(class)
			return found && strings.EqualFold(known, class)
		})
	}
	for name := range list.FamilyTickets {
		check("the family ticket %q", name, func(c *catalog.Cinema) bool {
			return slices.ContainsFunc(c.FamilyTickets, func(f catalog.FamilyTicket) bool { return strings.EqualFold(f.Name, name) })
		})
	}
	return unknown.Of(slices.Sorted(maps.Keys(unknown)))
}

// checkListNames sees that the lists exist which a cinema's rules name, and its shows that are new, changed or to come.
func (d *draft) checkListNames(ctx context.Context, s *site, shows []*show) error {
	shows = slices.DeleteFunc(slices.Clone(shows), func(show *show) bool {
		untouched := show.was != nil && strings.EqualFold(show.was.PriceList, show.PriceList)
		return show.PriceList == "" || untouched && (!d.coming(show) || show.row == nil && !s.newCurrency)
	})
	if len(shows)+len(s.cinema.PriceRules) == 0 {
		return nil
	}
	if err := d.loadPriceLists(ctx); err != nil {
		return err
	}
	check := func(source, field, name string) {
		if why := d.whyNoList(&s.cinema.Cinema, name); why != nil && !d.problems.Full() {
			d.problems = append(d.problems, catalog.FieldProblem(source, field, "%s", why))
		}
	}
	for i, rule := range s.cinema.PriceRules {
		check(s.source, fmt.Sprintf("price_rules.%d.list", i+1), rule.List)
	}
	for _, show := range shows {
		check(show.source(), "price_list", show.PriceList)
	}
	return nil
}

// whyNoList is nil if the cinema can use a list of this name.
func (d *draft) whyNoList(cinema *catalog.Cinema, name string) i18n.Text {
	usable := d.priceLists[cinema.Currency]
	if catalog.FindPriceList(usable, name) != nil {
		return nil
	}
	for _, currency := range slices.Sorted(maps.Keys(d.priceLists)) {
		if catalog.FindPriceList(d.priceLists[currency], name) != nil {
			return i18n.Message("%q is a price list in %s, but %s sells in %s", name, currency, cinema.Name, cinema.Currency)
		}
	}
	var known []string
	for _, list := range usable {
		known = append(known, list.Name)
	}
	listed := i18n.Commas(known)
	if known == nil {
		listed = i18n.Message("none|no value")
	}
	return i18n.Message("%q is not a price list, or has been removed; in %s there are: %.300s", name, cinema.Currency, listed)
}
