package programme

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/walltime"
)

// PriceLists returns them all, by currency and name.
func (s *Service) PriceLists(ctx context.Context) ([]catalog.PriceList, error) {
	stored, err := s.catalogStore.PriceLists(ctx)
	all := []catalog.PriceList{}
	for _, currency := range slices.Sorted(maps.Keys(stored)) {
		all = append(all, stored[currency]...)
	}
	return all, err
}

// PriceList returns the one with this currency and name, in any letter case.
func (s *Service) PriceList(ctx context.Context, currency, name string) (catalog.PriceList, error) {
	stored, err := s.catalogStore.PriceLists(ctx)
	if err != nil {
		return catalog.PriceList{}, err
	}
	return onePriceList(stored, currency, name)
}

func onePriceList(all catalogstore.PriceLists, currency, name string) (catalog.PriceList, error) {
	list := catalog.FindPriceList(all[strings.ToUpper(currency)], names.Tidy(name))
	if list == nil {
		return catalog.PriceList{}, fault.New(fault.NotFound, "there is no price list %.80q in %.10q", name, currency)
	}
	return *list, nil
}

// AddPriceList adds a list. As with [Service.AddCinema], it never changes one that has the same name and currency.
func (s *Service) AddPriceList(ctx context.Context, list catalog.PriceList) (catalog.Report, error) {
	return s.amend(ctx, func(d *draft) error {
		if err := d.putPriceList(ctx, list); err != nil || d.report.PriceLists.Updated == 0 {
			return err
		}
		return fieldProblem("name", "there is already a price list %q in %s", list.Name, list.Currency)
	})
}

// EditPriceList changes all of a list but its name and currency. Edit is given it as it is stored, perhaps more than once.
func (s *Service) EditPriceList(ctx context.Context, currency, name string, edit func(*catalog.PriceList) error) (catalog.Report, error) {
	return s.amend(ctx, func(d *draft) error {
		stored, err := d.tx.PriceLists(ctx) // a copy of its own, for edit to alter
		if err != nil {
			return err
		}
		was, err := onePriceList(stored, currency, name)
		if err != nil {
			return err
		}
		list := was
		if err := edit(&list); err != nil {
			return err
		}
		list.Name, list.Currency = was.Name, was.Currency
		return d.putPriceList(ctx, list)
	})
}

func (d *draft) putPriceList(ctx context.Context, list catalog.PriceList) error {
	list = tidyPriceList(list)
	if err := list.Check().Err(); err != nil {
		return err
	}
	if err := d.comparePriceLists(ctx, []catalog.PriceList{list}); err != nil {
		return err
	}
	if err := d.reviseForPriceLists(ctx); err != nil {
		return err
	}
	return d.write(ctx)
}

// DeletePriceList removes a list that no rule and no coming show names.
func (s *Service) DeletePriceList(ctx context.Context, currency, name string) error {
	_, err := s.amend(ctx, func(d *draft) error {
		if err := d.loadPriceLists(ctx); err != nil {
			return err
		}
		list, err := onePriceList(d.priceLists, currency, name)
		if err != nil {
			return err
		}
		if err := d.checkUnused(ctx, list); err != nil {
			return err
		}
		removed := func(l catalog.PriceList) bool { return l.Name == list.Name }
		d.setPriceLists(list.Currency, slices.DeleteFunc(d.priceLists[list.Currency], removed))
		return d.write(ctx)
	})
	return err
}

func (d *draft) checkUnused(ctx context.Context, list catalog.PriceList) error {
	cinemas, err := d.tx.Cinemas.InCurrency(ctx, list.Currency)
	if err != nil {
		return err
	}
	priced := func(cinema *catalog.Cinema) ([]catalogstore.PricedShow, error) {
		return d.showsPricedBy(ctx, cinema, list.Name)
	}
	return sqldb.InOrder(ctx, d.tx, cinemas, readsAtOnce, priced, func(cinema *catalog.Cinema, shows []catalogstore.PricedShow) error {
		if hasRuleFor(cinema, list.Name) {
			return fault.New(fault.Invalid, "%s has a rule that chooses the price list %q; remove that first", cinema.Name, list.Name)
		}
		if len(shows) > 0 {
			return fault.New(fault.Invalid, "%s uses the price list %q for %s, beginning with that of %s; give those another first",
				cinema.Name, list.Name, countShows(len(shows)), shows[0].Start.Format(walltime.Layout))
		}
		return nil
	})
}

func hasRuleFor(cinema *catalog.Cinema, list string) bool {
	return slices.ContainsFunc(cinema.PriceRules, func(r catalog.PriceRule) bool { return strings.EqualFold(r.List, list) })
}

// showsPricedBy returns the shows that staff can still sell and that name a list, or that a rule may choose it for.
func (d *draft) showsPricedBy(ctx context.Context, cinema *catalog.Cinema, list string) ([]catalogstore.PricedShow, error) {
	byRule := hasRuleFor(cinema, list)
	from := cinema.DayBegins(cinema.BusinessDay(d.now.Add(min(0, cinema.SalesClose))))
	shows, err := d.tx.Shows.Priced(ctx, cinema, from, byRule)
	return slices.DeleteFunc(shows, func(s catalogstore.PricedShow) bool {
		return !strings.EqualFold(s.PriceList, list) && (s.PriceList != "" || !byRule)
	}), err
}
