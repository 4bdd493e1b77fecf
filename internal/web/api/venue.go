package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/settings"
)

// venue is a cinema with all of its policies. It goes into JSON by way of a [venueJSON].
type venue struct {
	venueDetails
	catalog.Policies
}

type venueDetails struct {
	ID       catalog.ID `json:"id,omitempty" doc:"Ignored in a request"`
	Name     string     `json:"name"`
	City     string     `json:"city"`
	Timezone string     `json:"timezone" doc:"IANA name, such as Asia/Kolkata"`
	Currency string     `json:"currency" doc:"ISO 4217, such as INR"`
	Locale   string     `json:"locale,omitempty" doc:"BCP 47, such as en-IN"`
}

// hours are when a surcharge or a price rule applies.
type hours struct {
	Days  []time.Weekday `json:"days,omitempty" doc:"0 is Sunday. Default: every day"`
	From  int64          `json:"from_seconds,omitempty" doc:"From midnight"`
	Until int64          `json:"until_seconds,omitempty" doc:"From midnight. Default: the end of the business day"`
}

// priceRule is a surcharge.
type priceRule struct {
	hours
	Percent catalog.Percent `json:"percent"`
}

// listRule chooses a price list.
type listRule struct {
	List string `json:"list" doc:"The name of a price list in the cinema's currency"`
	hours
	Format string `json:"format,omitempty"`
	Tag    string `json:"tag,omitempty"`
}

func toSeconds(d time.Duration) int64 { return int64(d / time.Second) }

// fromSeconds keeps a huge number huge, for the catalog to refuse, where multiplying would overflow.
func fromSeconds(n int64) time.Duration {
	return time.Duration(min(max(n, math.MinInt32), math.MaxInt32)) * time.Second
}

func venueOf(c *catalog.Cinema) venue {
	return venue{venueDetails{c.ID, c.Name, c.City, c.Zone.String(), c.Currency, c.Locale}, c.Venue().Policies}
}

func (v venue) toCatalog() catalog.Venue {
	return catalog.Venue{Name: v.Name, City: v.City, Timezone: v.Timezone, Currency: v.Currency, Locale: v.Locale, Policies: v.Policies}
}

// venueJSON is a struct type with the fields of [venueDetails], and then a field for each setting, named by [goName].
var venueJSON = func() reflect.Type {
	fields := slices.Collect(reflect.TypeFor[venueDetails]().Fields())
	for s, field := range settings.Of(&catalog.Policies{}) {
		tag := s.Key + ",omitempty,omitzero"
		switch field.(type) {
		case *time.Duration, **time.Duration:
			tag = s.Key + "_seconds,omitempty"
		case *[]catalog.RefundTier:
			tag = s.Key + ",omitzero" // an empty list differs from none
		case *map[string]int64:
			tag = s.Key // prices are required
		}
		fields = append(fields, reflect.StructField{
			Name: goName(s), Type: reflect.TypeOf(toJSON(s, field)), Tag: reflect.StructTag(fmt.Sprintf("json:%q doc:%q", tag, s.APIDoc)),
		})
	}
	return reflect.StructOf(fields)
}()

func goName(s *settings.Setting) string { return "Setting_" + s.Key }

func (v venue) MarshalJSON() ([]byte, error) {
	body := reflect.New(venueJSON).Elem()
	for field, value := range reflect.ValueOf(v.venueDetails).Fields() {
		body.FieldByName(field.Name).Set(value)
	}
	for s, field := range settings.Of(&v.Policies) {
		body.FieldByName(goName(s)).Set(reflect.ValueOf(toJSON(s, field)))
	}
	return json.Marshal(body.Interface())
}

func (v *venue) UnmarshalJSON(data []byte) error {
	body := reflect.New(venueJSON).Elem()
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(body.Addr().Interface()); err != nil {
		return err
	}
	for field, value := range reflect.ValueOf(&v.venueDetails).Elem().Fields() {
		value.Set(body.FieldByName(field.Name))
	}
	for s, field := range settings.Of(&v.Policies) {
		fromJSON(body.FieldByName(goName(s)).Interface(), field)
	}
	return nil
}

// toJSON returns a setting as the API has it, which is with times in seconds.
func toJSON(s *settings.Setting, field any) any {
	switch value := field.(type) {
	case *time.Duration:
		return toSeconds(*value)
	case **time.Duration:
		return new(toSeconds(settings.ValueOf(s, value)))
	case **bool:
		return new(settings.ValueOf(s, value))
	case **time.Weekday:
		return new(settings.ValueOf(s, value))
	case *[]catalog.Surcharge:
		return convertAll(*value, func(s catalog.Surcharge) priceRule {
			return priceRule{hours{s.Days, toSeconds(s.From), toSeconds(s.Until)}, s.Percent}
		})
	case *[]catalog.PriceRule:
		return convertAll(*value, func(r catalog.PriceRule) listRule {
			return listRule{r.List, hours{r.Days, toSeconds(r.From), toSeconds(r.Until)}, r.Format, r.Tag}
		})
	case *[]catalog.ChannelTerms:
		return convertAll(*value, channelTermsOf)
	case *[]catalog.RefundTier:
		return convertAll(*value, refundTierOf)
	}
	return reflect.ValueOf(field).Elem().Interface()
}

// fromJSON undoes [toJSON].
func fromJSON(given, field any) {
	switch value := field.(type) {
	case *time.Duration:
		*value = fromSeconds(given.(int64))
	case **time.Duration:
		if seconds := given.(*int64); seconds != nil {
			*value = new(fromSeconds(*seconds))
		}
	case *[]catalog.Surcharge:
		*value = convertAll(given.([]priceRule), func(r priceRule) catalog.Surcharge {
			return catalog.Surcharge{Days: r.Days, From: fromSeconds(r.From), Until: fromSeconds(r.Until), Percent: r.Percent}
		})
	case *[]catalog.PriceRule:
		*value = convertAll(given.([]listRule), func(r listRule) catalog.PriceRule {
			return catalog.PriceRule{
				List: r.List, Days: r.Days, From: fromSeconds(r.From), Until: fromSeconds(r.Until), Format: r.Format, Tag: r.Tag,
			}
		})
	case *[]catalog.ChannelTerms:
		*value = convertAll(given.([]channelTerms), channelTerms.toCatalog)
	case *[]catalog.RefundTier:
		*value = convertAll(given.([]refundTier), func(t refundTier) catalog.RefundTier {
			return catalog.RefundTier{Before: fromSeconds(t.BeforeSeconds), Percent: t.Percent}
		})
	default:
		reflect.ValueOf(field).Elem().Set(reflect.ValueOf(given))
	}
}

// convertAll keeps nil apart from an empty list.
func convertAll[From, To any](list []From, convert func(From) To) []To {
	if list == nil {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
