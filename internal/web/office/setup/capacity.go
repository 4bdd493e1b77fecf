package setup

import (
	"errors"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var capacityPage = newPage("capacity")

// capacityView is the page on which a screen gets a capacity in place of a plan.
type capacityView struct {
	*editor
	Form form
}

func (p pages) capacityView(c *office.Call) (*capacityView, error) {
	e, err := p.loadEditor(c)
	if err != nil {
		return nil, err
	}
	change := &e.change
	change.Name, change.Class = e.Name.Value, catalog.Regular
	if e.Screen.ID != 0 {
		_, plan, err := p.askedScreen(c)
		if err != nil {
			return nil, err
		}
		change.WheelchairSpaces, change.Class = len(plan.WheelchairSpaces()), plan.PlaceClass()
		change.Capacity = len(plan.Seats()) - change.WheelchairSpaces
	}
	capacity := count("capacity", i18n.Message("Capacity"), &change.Capacity).required()
	capacity.Hint = i18n.Message("How many people can sit, without the wheelchair spaces.")
	spaces := count("wheelchair_spaces", i18n.Message("Wheelchair spaces"), &change.WheelchairSpaces)
	spaces.Hint = i18n.Message("These come on top, and go only to buyers who ask for one.")
	set := spaces.set
	spaces.set = func(typed string) error {
		if typed == "0" {
			typed = ""
		}
		return set(typed)
	}
	fields := []*field{text("name", i18n.Message("Name"), &change.Name).required(), capacity, spaces}
	return &capacityView{e, form{{Fields: append(fields, priceOfPlaces(c.Cinema, change))}}}, nil
}

// priceOfPlaces asks which of the cinema's prices the places have, or for a first price.
func priceOfPlaces(cinema *catalog.Cinema, change *programme.ScreenChange) *field {
	classes := slices.Sorted(maps.Keys(cinema.Prices))
	if len(classes) == 0 {
		var amount int64
		return money("prices."+catalog.Regular, i18n.Message("Price"), &amount, &cinema.Currency, cinema.Locale).required().then(func(string) error {
			change.Prices = map[string]int64{catalog.Regular: amount}
			return nil
		})
	}
	if !slices.Contains(classes, change.Class) {
		change.Class = classes[0]
	}
	var options []option
	for _, class := range classes {
		options = append(options, option{class, i18n.Commas([]i18n.Text{display.Name(class), i18n.Raw(cinema.FormatMoney(cinema.Prices[class]))})})
	}
	return choice("class", i18n.Message("Price"), options, change.Class, func(class string) { change.Class = class })
}

func (p pages) saveCapacity(c *office.Call, v *capacityView) error {
	if err := v.Form.read(c.PostForm); err != nil {
		return v.Form.refuse(c, err, capacityPage, v)
	}
	id, report, err := p.Programme.SaveScreen(c.Context(), c.Cinema.ID, v.change)
	if problems, ok := errors.AsType[catalog.Problems](err); ok && problems[0].Field == "plan" {
		problems[0].Field = "capacity"
	}
	if err != nil {
		return v.Form.refuse(c, err, capacityPage, v)
	}
	if v.Screen.ID == 0 {
		places := v.change.Capacity
		return c.Done(v.Base+"/screens", "%s", i18n.Plural(places,
			"Screen %s is added, with %d unreserved place.", "Screen %s is added, with %d unreserved places.", v.change.Name, places))
	}
	return done(c, screenPath(c, id)+"/capacity", i18n.Message("Screen %s is saved", v.change.Name), report)
}
