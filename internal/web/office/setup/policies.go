package setup

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/settings"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/walltime"
	"github.com/usher-cinema/usher/internal/web/office"
)

// settingsForm has the sections that the table of settings puts on a tab.
func (p pages) settingsForm(c *office.Call, v *catalog.Venue, tab string) (f form) {
	for _, s := range settings.Table {
		if s.Tab != tab {
			continue
		}
		var fields []*field
		for _, setting := range s.Settings {
			inputs := p.inputs(c, v, &setting)
			inputs[0].Hint, inputs[0].Placeholder = setting.Hint, setting.Placeholder
			fields = append(fields, inputs...)
		}
		f = append(f, section{Title: s.Title, Hint: s.Hint, Fields: fields})
	}
	return f
}

// inputs returns the fields for a setting, by its kind. Only a struct has more than one.
func (p pages) inputs(c *office.Call, v *catalog.Venue, s *settings.Setting) []*field {
	var f *field
	label := s.Label
	switch value := s.Field(&v.Policies).(type) {
	case *bool:
		f = check(s.Key, label, value)
	case **bool:
		f = taxIncluded(s.Key, label, v)
	case *string:
		f = text(s.Key, label, value)
		if s.Paragraph {
			f = paragraph(s.Key, label, value)
		}
	case *int:
		f = count(s.Key, label, value)
		f.Required = s.Default != nil
	case *catalog.Percent:
		if s.Key == "tax" {
			label = taxLabel(v, label, i18n.Message("Tax added to tickets"))
		}
		f = percent(s.Key, label, value)
		if least, _ := settings.Bounds[catalog.Percent](s); least < 0 {
			f.signed()
		}
	case *time.Duration:
		f = durationSetting(s, label, value)
	case **time.Duration:
		offset := settings.ValueOf(s, value)
		f = clock(s.Key, label, &offset).orZero("00:00").then(func(string) error {
			*value = &offset
			return nil
		})
	case **time.Weekday:
		chosen := writeWeekday(settings.ValueOf(s, value))
		f = choice(s.Key, label, weekdays(i18n.Weekday), chosen, func(day string) { *value = new(parseWeekday(day)) })
	case *map[string]int64:
		f = classPrices(label, v)
	case *catalog.Seller:
		return sellerFields(label, value, v)
	case *catalog.ClassLetters:
		f = textMap(s.Key, label, column{"letter", i18n.Message("Letter")}, column{"class", i18n.Message("Class")}, value)
	case *catalog.AccountCodes:
		f = textMap(s.Key, label, column{"account", i18n.Message("Account|in book-keeping")}, column{"code", i18n.Message("Code")}, value)
	case *catalog.Demand:
		return []*field{percent("demand.from", label, &value.From), percent("demand.cap", i18n.Message("Rise in a full house"), &value.Cap)}
	case *catalog.Fee:
		return []*field{
			money("fee.amount", label, &value.Amount, &v.Currency, v.Locale),
			percent("fee.tax", taxLabel(v, i18n.Message("Tax included in the fee"), i18n.Message("Tax added to the fee")), &value.Tax).example("0"),
			taxClass("fee.tax_class", i18n.Message("Or the fee’s tax class"), &value.TaxClass, v),
			text("fee.tax_code", i18n.Message("Tax code of the fee"), &value.TaxCode),
		}
	case *[]catalog.TaxBand:
		f = sliceOf(s.Key, label, value, func(b *catalog.TaxBand) []*field { return taxBandCells(b, v) })
	case *[]catalog.TaxClass:
		f = sliceOf(s.Key, label, value, func(class *catalog.TaxClass) []*field {
			return append([]*field{text("name", i18n.Message("Name"), &class.Name).required()}, taxBandCells(&class.TaxBand, v)...)
		})
	case *[]catalog.Surcharge:
		f = sliceOf(s.Key, label, value, func(s *catalog.Surcharge) []*field {
			return []*field{
				days(i18n.Message("Days"), &s.Days), clock("from", i18n.Message("From"), &s.From), endClock("until", i18n.Message("Until"), &s.Until),
				percent("percent", i18n.Message("Change in price"), &s.Percent).signed().orZero("0"),
			}
		})
	case *[]catalog.TicketType:
		f = sliceOf(s.Key, label, value, func(t *catalog.TicketType) []*field { return ticketTypeCells(t, v) })
	case *[]catalog.FamilyTicket:
		f = sliceOf(s.Key, label, value, func(t *catalog.FamilyTicket) []*field { return familyCells(t, v) })
	case *[]catalog.PriceRule:
		f = sliceOf(s.Key, label, value, func(r *catalog.PriceRule) []*field { return priceRuleCells(r, c.Cinema.PriceLists) })
	case *[]catalog.Format:
		f = sliceOf(s.Key, label, value, func(format *catalog.Format) []*field { return formatCells(format, v) })
	case *[]catalog.AddOn:
		f = sliceOf(s.Key, label, value, func(a *catalog.AddOn) []*field {
			return slices.Concat(
				[]*field{text("name", i18n.Message("Name"), &a.Name).required(), price("price", i18n.Message("Price"), &a.Price, v)},
				taxCells(&a.Tax, &a.TaxClass, &a.TaxCode, v),
				[]*field{text("group", i18n.Message("Group on the till"), &a.Group), check("counter_only", i18n.Message("Counter only"), &a.CounterOnly)},
			)
		})
	case *[]catalog.Membership:
		f = sliceOf(s.Key, label, value, func(m *catalog.Membership) []*field { return membershipFields(m, v) })
	case *[]catalog.ChannelTerms:
		f = sliceOf(s.Key, label, value, func(t *catalog.ChannelTerms) []*field { return channelCells(t, v) })
	case *[]catalog.RefundTier:
		f = sliceOf(s.Key, label, value, func(t *catalog.RefundTier) []*field {
			return []*field{
				durationInWords("before", i18n.Message("Time before the show"), &t.Before).orZero(walltime.InWords(0).String()),
				percent("percent", i18n.Message("Paid back"), &t.Percent).orZero("0"),
			}
		})
	case *catalog.Tenders:
		f = sliceOf(s.Key, label, (*[]string)(value), func(name *string) []*field { return []*field{text("name", i18n.Message("Name"), name).required()} })
	case *catalog.Amounts:
		f = sliceOf(s.Key, label, (*[]int64)(value), func(amount *int64) []*field {
			return []*field{money("amount", i18n.Message("Amount"), amount, &v.Currency, v.Locale).required()}
		})
	case *[]string:
		f = p.payments(c, label, v)
	default:
		panic(s.UnknownKind(value))
	}
	return []*field{f}
}

func durationSetting(s *settings.Setting, label i18n.Text, value *time.Duration) *field {
	f := minutes(s.Key, label, value)
	if s.InWords {
		f = durationInWords(s.Key, label, value)
	}
	if least, _ := settings.Bounds[time.Duration](s); least < 0 {
		f.signed()
	}
	if s.Default != nil {
		return positive(f, value)
	}
	return f
}

func (p pages) payments(c *office.Call, label i18n.Text, v *catalog.Venue) *field {
	var options []option
	for _, account := range p.Payments.Choices(v.Payments, c.Member.Everywhere()) {
		name := i18n.Raw(display.Label(account))
		if account == booking.Counter {
			name = i18n.Message("Pay at the counter")
		}
		options = append(options, option{account, name})
	}
	chosen, usual := v.Payments, p.Payments.Methods(&catalog.Cinema{})
	if len(chosen) == 0 {
		chosen = usual
	}
	return checks("payments", label, options, chosen, func(ticked []string) error {
		// To the catalog, none means the usual ones.
		if len(ticked) == 0 && len(usual) > 0 {
			return fault.New(fault.Invalid, "needs at least one")
		}
		v.Payments = ticked
		return nil
	})
}

// price is an amount that must be given, if only as zero.
func price(name string, label i18n.Text, value *int64, v *catalog.Venue) *field {
	return money(name, label, value, &v.Currency, v.Locale).orZero(amounts.Write(0, v.Currency))
}

func classPrices(label i18n.Text, v *catalog.Venue) *field {
	type class struct {
		name  string
		price int64
	}
	var classes []class
	for name, price := range v.Prices {
		classes = append(classes, class{name, price})
	}
	slices.SortFunc(classes, func(a, b class) int { return cmp.Or(cmp.Compare(a.price, b.price), cmp.Compare(a.name, b.name)) })
	return rowsOf("prices", label, classes, func(c *class) []*field {
		return []*field{text("class", i18n.Message("Class"), &c.name).required(), price("price", i18n.Message("Price"), &c.price, v)}
	}, func(changed []class) error {
		known := knownClasses(v.Policies)
		v.Prices = map[string]int64{}
		for _, c := range changed {
			name, _ := known.Class(names.Tidy(c.name))
			if _, twice := v.Prices[name]; twice {
				return fault.New(fault.Invalid, "%q is there twice", name)
			}
			v.Prices[name] = c.price
		}
		return nil
	})
}

// knownClasses decides the spelling of a class: that of the cinema's prices, or of a text plan.
func knownClasses(p catalog.Policies) catalog.Policies {
	known := map[string]int64{catalog.Regular: 0, catalog.Premium: 0, catalog.Recliner: 0}
	maps.Copy(known, p.Prices)
	return catalog.Policies{Prices: known}
}
