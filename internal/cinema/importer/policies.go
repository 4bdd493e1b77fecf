package importer

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/settings"
	"github.com/usher-cinema/usher/internal/text/names"
)

// policies reads each setting by its kind. The cinema has the currency and the locale for amounts.
func policies(t *table, cinema *catalog.Cinema) (p catalog.Policies) {
	for s, field := range settings.Of(&p) {
		key := s.Key
		switch value := field.(type) {
		case *bool:
			*value = parsed(t, key, "true or false", parseAnswer)
		case **bool:
			if t.has(key) {
				*value = new(parsed(t, key, "true or false", parseAnswer))
			}
		case *string:
			*value = Tidy(names.JoinLines(t.verbatim(key)))
		case *int:
			*value = int(t.count(key))
		case *catalog.Percent:
			*value = t.percent(key)
		case *time.Duration:
			if s.Default != nil {
				*value = t.positiveDuration(key) // zero would silently mean the default
			} else {
				*value = t.duration(key)
			}
		case **time.Duration:
			if t.has(key) {
				*value = new(t.clock(key))
			}
		case **time.Weekday:
			if days := t.days(key); len(days) == 1 {
				*value = &days[0]
			} else if len(days) > 1 {
				t.refuse(key, "must be one day")
			}
		case *map[string]int64:
			*value = prices(t, cinema)
		case *catalog.Seller:
			t.table(key, func(t *table) {
				*value = catalog.Seller{
					Name: t.text("name"), TaxID: t.text("tax_id"), InvoicePrefix: t.text("invoice_prefix"),
					YearStart: parsed(t, "year_start", "the number of a month, such as 4 for April", parseMonthNumber),
				}
			})
		case *catalog.ClassLetters:
			*value = textsByKey(t, key)
		case *catalog.AccountCodes:
			*value = textsByKey(t, key)
		case *catalog.Demand:
			t.table(key, func(t *table) {
				t.require("cap")
				*value = catalog.Demand{From: t.percent("from"), Cap: t.percent("cap")}
			})
		case *catalog.Fee:
			t.table(key, func(t *table) {
				t.require("amount")
				*value = catalog.Fee{
					Amount: t.money("amount", cinema), Tax: t.percent("tax"), TaxClass: t.text("tax_class"), TaxCode: t.text("tax_code"),
				}
			})
		case *[]catalog.TaxBand:
			*value = tables(t, key, func(t *table) catalog.TaxBand { return taxBand(t, cinema) })
		case *[]catalog.TaxClass:
			*value = tables(t, key, func(t *table) catalog.TaxClass {
				return catalog.TaxClass{Name: t.text("name"), TaxBand: taxBand(t, cinema)}
			})
		case *[]catalog.Surcharge:
			*value = tables(t, key, surcharge)
		case *[]catalog.TicketType:
			*value = tables(t, key, func(t *table) catalog.TicketType { return ticketType(t, cinema, &p) })
		case *[]catalog.FamilyTicket:
			*value = tables(t, key, func(t *table) catalog.FamilyTicket { return familyTicket(t, cinema, &p) })
		case *[]catalog.PriceRule:
			*value = tables(t, key, priceRule)
		case *[]catalog.Format:
			*value = tables(t, key, func(t *table) catalog.Format {
				return catalog.Format{Name: t.text("name"), Surcharge: t.money("surcharge", cinema), AddOn: t.text("add_on")}
			})
		case *[]catalog.AddOn:
			*value = tables(t, key, func(t *table) catalog.AddOn {
				t.require("price")
				return catalog.AddOn{
					Name: t.text("name"), Price: t.money("price", cinema), Tax: t.percent("tax"),
					Group: t.text("group"), CounterOnly: t.flag("counter_only"), TaxClass: t.text("tax_class"), TaxCode: t.text("tax_code"),
				}
			})
		case *[]catalog.Membership:
			*value = tables(t, key, func(t *table) catalog.Membership { return membership(t, cinema) })
		case *[]catalog.ChannelTerms:
			*value = tables(t, key, func(t *table) catalog.ChannelTerms { return channelTerms(t, cinema) })
		case *[]catalog.RefundTier:
			*value = tables(t, key, func(t *table) catalog.RefundTier {
				t.require("before", "percent")
				return catalog.RefundTier{Before: t.duration("before"), Percent: t.percent("percent")}
			})
		case *catalog.Tenders:
			*value = t.texts(key)
		case *catalog.Amounts:
			for _, text := range t.texts(key) {
				*value = append(*value, t.amount(key, text, cinema))
			}
		case *[]string:
			*value = t.texts(key)
			if t.has(key) && len(t.list(key)) == 0 {
				t.refuse(key, "must name at least one way to pay; leave it out for the default")
			}
		default:
			panic(s.UnknownKind(field))
		}
	}
	return p
}

func membership(t *table, cinema *catalog.Cinema) catalog.Membership {
	t.require("price", "days")
	return catalog.Membership{
		Name: t.text("name"), Price: t.money("price", cinema), Tax: t.percent("tax"), Days: int(t.count("days")),
		Tickets: int(t.count("tickets")), Counts: t.texts("counts"),
		EarlyHours: int(t.count("early_hours")), ReminderDays: int(t.count("reminder_days")),
		Shared: t.flag("shared"), CounterOnly: t.flag("counter_only"), Closed: t.flag("closed"),
		TaxClass: t.text("tax_class"), TaxCode: t.text("tax_code"),
	}
}

func textsByKey(t *table, key string) (texts map[string]string) {
	t.table(key, func(t *table) {
		for name := range t.values {
			if texts == nil {
				texts = map[string]string{}
			}
			texts[name] = t.text(name)
		}
	})
	return texts
}

func surcharge(t *table) catalog.Surcharge {
	t.require("percent")
	s := catalog.Surcharge{Percent: t.percent("percent")}
	s.Days, s.From, s.Until = t.hours()
	return s
}

func prices(t *table, cinema *catalog.Cinema) map[string]int64 {
	byClass := map[string]int64{}
	t.table("prices", func(t *table) {
		for _, key := range slices.Sorted(maps.Keys(t.values)) {
			class := Tidy(key)
			// A text plan's classes are in lower case.
			if lower := strings.ToLower(class); slices.Contains([]string{catalog.Regular, catalog.Premium, catalog.Recliner}, lower) {
				class = lower
			}
			if _, twice := byClass[class]; twice {
				t.refuse(key, "is there twice")
			}
			byClass[class] = t.money(key, cinema)
		}
	})
	return byClass
}

func parseMonthNumber(text string) (int, bool) {
	month, err := strconv.Atoi(strings.TrimSpace(text))
	return month, err == nil && month >= 1 && month <= 12
}
