package shop

import (
	"cmp"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/seatmap"
)

// These are schema.org's types, for JSON-LD.

const schemaOrg = "https://schema.org"

type thing struct {
	Context string `json:"@context,omitempty"`
	Type    string `json:"@type"`
	Name    string `json:"name,omitempty"`
	URL     string `json:"url,omitempty"`
}

type event struct {
	thing
	Description    string      `json:"description,omitempty"`
	Start          time.Time   `json:"startDate"`
	PreviousStart  time.Time   `json:"previousStartDate,omitzero"`
	End            time.Time   `json:"endDate,omitzero"`
	Status         string      `json:"eventStatus"`
	AttendanceMode string      `json:"eventAttendanceMode,omitempty"`
	Images         []string    `json:"image"`
	Location       *theatre    `json:"location"`
	Organizer      thing       `json:"organizer,omitzero"`
	Performers     []thing     `json:"performer,omitempty"`
	Offer          ticketOffer `json:"offers"`
	Work           work        `json:"workPresented"`
	Format         string      `json:"videoFormat,omitempty"`
	Capacity       int         `json:"maximumAttendeeCapacity"`
	Remaining      int         `json:"remainingAttendeeCapacity"`
}

type work struct {
	thing
	Director      thing    `json:"director,omitzero"`
	Genres        []string `json:"genre,omitempty"`
	Year          int      `json:"copyrightYear,omitempty"`
	Country       thing    `json:"countryOfOrigin,omitzero"`
	ContentRating string   `json:"contentRating,omitempty"`
}

type theatre struct {
	thing
	Address postalAddress `json:"address"`
	Phone   string        `json:"telephone,omitempty"`
}

type postalAddress struct {
	Type     string `json:"@type"`
	Street   string `json:"streetAddress,omitempty"`
	City     string `json:"addressLocality"`
	Region   string `json:"addressRegion,omitempty"`
	Postcode string `json:"postalCode,omitempty"`
	Country  string `json:"addressCountry,omitempty"`
}

type ticketOffer struct {
	thing
	Price         string         `json:"price,omitempty"`
	Low           string         `json:"lowPrice,omitempty"`
	High          string         `json:"highPrice,omitempty"`
	Currency      string         `json:"priceCurrency"`
	Specification map[string]any `json:"priceSpecification,omitempty"`
	Availability  string         `json:"availability"`
	From          time.Time      `json:"validFrom,omitzero"`
	Until         time.Time      `json:"availabilityEnds"`
}

// named is zero without a name.
func named(kind, name string) thing {
	if name == "" {
		return thing{}
	}
	return thing{Type: kind, Name: name}
}

func (s shop) theatre(c *catalog.Cinema) *theatre {
	return &theatre{
		thing:   thing{Type: "MovieTheater", Name: c.Name, URL: s.PublicURL + cinemaPath(c)},
		Address: postalAddress{"PostalAddress", c.Address, c.City, c.Region, c.Postcode, c.Country}, Phone: c.Phone,
	}
}

// briefEvent is what a list knows of a show.
func (s shop) briefEvent(l *i18n.Language, cinema *catalog.Cinema, at *theatre, show catalog.Listing, images []string) *event {
	address, title := s.PublicURL+showPath(show.ID), l.Own(show.Movie)
	e := &event{
		thing: thing{schemaOrg, "ScreeningEvent", title, address}, Start: show.StartsAt, Status: schemaOrg + "/EventScheduled",
		Images: images, Location: at, Work: work{thing: named("Movie", title)}, Format: show.Format,
		Capacity: show.Seats, Remaining: show.SeatsAvailable,
		Offer: ticketOffer{
			thing: thing{Type: "AggregateOffer", URL: address}, Currency: show.Currency,
			Availability: schemaOrg + "/InStock", From: show.SalesStartAt, Until: show.SalesEndAt,
		},
	}
	if cinema.AddsTax() {
		e.Offer.Specification = map[string]any{"@type": "PriceSpecification", "priceCurrency": show.Currency, "valueAddedTaxIncluded": false}
	}
	if show.SeatsAvailable == 0 || show.Cancelled {
		e.Offer.Availability = schemaOrg + "/SoldOut"
	}
	switch {
	case show.Cancelled:
		e.Status = schemaOrg + "/EventCancelled"
	case !show.PreviousStart.IsZero():
		e.Status, e.PreviousStart = schemaOrg+"/EventRescheduled", show.PreviousStart
	}
	if show.Minutes > 0 {
		e.End = cinema.FilmEnds(show.StartsAt, show.Minutes)
	}
	return e
}

// briefEvents describes a film's shows. Each leads to its own page, which has the rest.
func (s shop) briefEvents(l *i18n.Language, byCinema [][]showtime, movie catalog.Movie, hasStill bool) (events []*event) {
	images := []string{s.PublicURL + web.PosterPath(movie.ID)}
	if hasStill {
		images = append(images, s.PublicURL+web.StillPath(movie.ID))
	}
	for _, shows := range byCinema {
		at := s.theatre(shows[0].cinema)
		for _, show := range shows {
			events = append(events, s.briefEvent(l, show.cinema, at, show.Listing, images))
		}
	}
	return events
}

// screeningEvent describes a show in full, for its own page.
func (s shop) screeningEvent(l *i18n.Language, m *seatmap.Map) *event {
	cinema, movie := m.Show.Cinema, m.Show.Movie
	listing := catalog.Listing{
		ID: m.Show.ID, Movie: movie.Title, Currency: cinema.Currency, Details: m.Show.Details, Cancelled: !m.CancelledAt.IsZero(),
		StartsAt: m.Show.Start, PreviousStart: m.Show.PreviousStart, SalesStartAt: m.Show.SalesStart, SalesEndAt: m.Show.SalesEnd(),
		Seats: len(m.Status),
	}
	listing.SeatsAvailable, _ = m.Free()
	e := s.briefEvent(l, cinema, s.theatre(cinema), listing, []string{s.PublicURL + web.PosterPath(movie.ID)})
	e.Description = cmp.Or(strings.TrimSpace(l.Own(listing.Note)+" "+l.Own(movie.Synopsis)), l.T("%s at %s.|a film at a cinema", e.Name, cinema.Name))
	e.AttendanceMode = schemaOrg + "/OfflineEventAttendanceMode"
	e.Organizer = thing{Type: "Organization", Name: cinema.Name, URL: e.Location.URL}
	for _, name := range movie.Cast.All() {
		e.Performers = append(e.Performers, named("Person", name))
	}
	e.Work.Director, e.Work.Country = named("Person", movie.Director), named("Country", l.Own(movie.Country))
	e.Work.Year, e.Work.ContentRating = movie.Year, listing.Rating
	for _, genre := range movie.Genres.All() {
		e.Work.Genres = append(e.Work.Genres, l.Own(genre))
	}

	least, most := priceRange(m)
	e.Offer.Low, e.Offer.High = amounts.Write(least, cinema.Currency), amounts.Write(most, cinema.Currency)
	e.Offer.Price = amounts.Write(least+cinema.Fee.Amount, cinema.Currency) // what one seat costs with its fee
	return e
}

func priceRange(m *seatmap.Map) (least, most int64) {
	if m.Show.Unreserved() {
		least = m.Places().Price
	} else {
		least = m.Seats[0].Price
	}
	most = least
	for _, seat := range m.Seats {
		least, most = min(least, seat.Price), max(most, seat.Price)
	}
	if addOn := m.Show.CompulsoryAddOn(); addOn != nil {
		least, most = least+addOn.Price, most+addOn.Price
	}
	return least, most
}
