package schedule

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/walltime"
	"github.com/usher-cinema/usher/internal/web/office"
)

var editPage, deletePage = newPage("edit"), newPage("delete")

type editView struct {
	details
	// Edit has the same values as the details' Form.
	Edit                 office.Form
	Show                 *catalog.Show
	Path                 string
	Cancelled, HadBuyers bool
	Panels               []panel
}

// storedShow leaves out the films that the form suggests.
func (p pages) storedShow(c *office.Call) (editView, error) {
	stored, err := p.Programme.Editable(c.Context(), c.Show.ID)
	if err != nil {
		return editView{}, err
	}
	form := showForm(c.Language, c.Cinema, catalog.Screening{Movie: stored.Movie.Title, Details: stored.Details, Opening: stored.Opening})
	return editView{
		details: details{Cinema: c.Cinema, Form: form.Values}, Edit: form,
		Show: c.Show, Path: office.ShowPath(c.Show.ID), Cancelled: stored.Cancelled, HadBuyers: stored.HadBuyers,
	}, nil
}

func (p pages) editView(c *office.Call) (editView, error) {
	v, err := p.storedShow(c)
	if err == nil {
		v.details, err = p.details(c, v.Form)
	}
	return v, err
}

func (p pages) edit(c *office.Call, v editView) error {
	edited, err := p.Programme.EditShow(c.Context(), c.Show.ID, func(s *catalog.Screening) error {
		v.Edit = showForm(c.Language, c.Cinema, *s)
		v.Form = v.Edit.Values
		if err := v.Edit.Merge(c.PostForm); err != nil {
			return err
		}
		return v.read(s).Err()
	})
	if err != nil {
		v.Panels = preview(c, edited.Timetable)
		return c.Refuse(err, editPage, v)
	}
	if edited.Shows.Updated == 0 {
		return c.Done(weekOfShow(c), "Nothing was changed.")
	}
	change := edited.Wordings.Of(edited.Changes)[0]
	withoutSource := i18n.Text(func(l *i18n.Language) string { return strings.TrimPrefix(change.In(l), ": ") })
	return c.Done(weekOfShow(c), "Changed %s.", withoutSource)
}

func (p pages) delete(c *office.Call) error {
	if err := p.Programme.DeleteShow(c.Context(), c.Show.ID); err != nil {
		return err
	}
	return c.Done(weekOfShow(c), "Deleted %.100s (%s, %s).",
		c.Show.Movie.Title, display.Where(c.Show), display.ShortWhen(c.Cinema, c.Show.Start))
}

func weekOfShow(c *office.Call) string { return weekPath(c.Cinema, c.Cinema.BusinessDay(c.Show.Start)) }

const pricePrefix = "price:"

// details is the fields that adding a show and editing one have in common.
type details struct {
	Cinema *catalog.Cinema
	Form   url.Values
	Films  []programme.LastShown
}

func (p pages) details(c *office.Call, form url.Values) (details, error) {
	films, err := p.Programme.RecentMovies(c.Context(), c.Cinema.ID)
	return details{c.Cinema, form, films}, err
}

type priceField struct{ Name, Class, Value, Usual string }

// Prices has a field for each of the cinema's classes of seat.
func (d details) Prices() (fields []priceField) {
	for _, class := range slices.Sorted(maps.Keys(d.Cinema.Prices)) {
		name := pricePrefix + class
		fields = append(fields, priceField{name, class, d.Form.Get(name), d.Cinema.FormatMoney(d.Cinema.Prices[class])})
	}
	return fields
}

// PriceLists are the names to choose among. The form's own is there as it is spelt, even if its list has been removed.
func (d details) PriceLists() (names []string) {
	own := d.Form.Get("price_list")
	if own != "" {
		names = []string{own}
	}
	for _, list := range d.Cinema.PriceLists {
		if !strings.EqualFold(list.Name, own) {
			names = append(names, list.Name)
		}
	}
	return names
}

// Special reports whether any of the fields that most shows leave empty is filled.
func (d details) Special() bool {
	return d.Form.Get("on_sale")+d.Form.Get("waiting_room") != "" ||
		slices.ContainsFunc(d.Prices(), func(f priceField) bool { return f.Value != "" })
}

// read puts what was typed into a screening.
func (d details) read(s *catalog.Screening) (problems catalog.Problems) {
	field := func(name string) string { return importer.Tidy(d.Form.Get(name)) }
	s.Movie = field("film")
	if s.Movie == "" {
		problems.Add("", "Give the film’s title.")
	}
	minutes, err := importer.ParseMinutes(field("minutes"))
	if err != nil {
		problems.Add("", "Give the length in minutes, such as 118, and not %.40q.", field("minutes"))
	}
	s.Details = catalog.Details{
		Minutes: minutes, Rating: field("rating"), Language: field("language"), Format: field("format"), Tags: importer.SplitTags(field("tags")),
		PriceList: field("price_list"), Seating: catalog.Seating(field("seating")),
		Visibility: catalog.Visibility(field("visibility")), Note: field("note"),
	}
	s.WrittenPrices = map[string]string{}
	for _, price := range d.Prices() {
		if written := field(price.Name); written != "" {
			s.WrittenPrices[price.Class] = written
		}
	}
	// The field cannot hold all that a file can say, such as an offset from UTC, which stays unless the time is changed.
	if field("on_sale") != pickerValue(s.Opening, d.Cinema) {
		s.OnSale = strings.Replace(field("on_sale"), "T", " ", 1)
	}
	s.WaitingRoom = map[string]*bool{"true": new(true), "false": new(false)}[field("waiting_room")]
	return problems
}

func pickerValue(o catalog.Opening, cinema *catalog.Cinema) string {
	if o.OnSale == "" {
		return ""
	}
	return o.SalesStart(cinema.Zone).Format(walltime.PickerLayout)
}

// filmFields are the details that belong to a film more than to one show of it.
func filmFields(d catalog.Details) url.Values {
	return url.Values{
		"minutes": {strings.TrimPrefix(strconv.Itoa(d.Minutes), "0")}, "rating": {d.Rating}, "language": {d.Language}, "format": {d.Format},
	}
}

// showForm has the fields of a stored show.
func showForm(l *i18n.Language, cinema *catalog.Cinema, s catalog.Screening) office.Form {
	film := filmFields(s.Details)
	room := office.Input("waiting_room", i18n.Message("Waiting room"), "")
	if s.WaitingRoom != nil {
		room.Stored = []string{strconv.FormatBool(*s.WaitingRoom)}
		room.Text = map[bool]string{true: l.T("Buyers queue for seats"), false: l.T("Only in a rush")}[*s.WaitingRoom]
	}
	onSale := office.Input("on_sale", i18n.Message("On sale from"), pickerValue(s.Opening, cinema))
	onSale.Text = s.OnSale
	fields := []office.Field{
		office.Input("film", i18n.Message("Film"), s.Movie), office.Input("tags", i18n.Message("Tags"), strings.Join(s.Tags, ", ")), onSale, room,
		office.Input("price_list", i18n.Message("Price list"), s.PriceList), office.Input("seating", i18n.Message("Seating"), string(s.Seating)),
		office.Input("visibility", i18n.Message("Who can buy"), string(s.Visibility)), office.Input("note", i18n.Message("Note for buyers"), s.Note),
	}
	fields = append(fields,
		office.Input("format", i18n.Message("Format"), film.Get("format")), office.Input("language", i18n.Message("Language"), film.Get("language")),
		office.Input("minutes", i18n.Message("Minutes"), film.Get("minutes")), office.Input("rating", i18n.Message("Rating"), film.Get("rating")))
	for _, class := range slices.Sorted(maps.Keys(cinema.Prices)) {
		var price string
		if minor, own := s.Prices[class]; own {
			price = amounts.Write(minor, cinema.Currency)
		}
		fields = append(fields, office.Input(pricePrefix+class, i18n.Raw(display.Label(class)), price))
	}
	return office.NewForm(fields...)
}

// fillFromLastShow does for a browser without scripts what schedule.js does: a known film that was given no length gets its last details.
func (d details) fillFromLastShow() {
	key := names.Key(d.Form.Get("film"))
	known := slices.IndexFunc(d.Films, func(f programme.LastShown) bool { return names.Key(f.Title) == key })
	if known < 0 || d.Form.Get("minutes") != "" {
		return
	}
	for name, value := range filmFields(d.Films[known].Details) {
		if d.Form.Get(name) == "" {
			d.Form[name] = value
		}
	}
}
