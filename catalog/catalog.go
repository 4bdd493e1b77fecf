// Package catalog describes what is on sale: cities, cinemas, seat plans, movies and shows.
//
// It holds plain values and their validation, and does no I/O.
// Amounts are integers in the minor unit of the cinema's currency. Prices include tax unless [Policies.AddsTax].
package catalog

import (
	"time"
)

// City groups cinemas.
type City struct {
	ID   ID     `json:"id"`
	Name string `json:"name"`
}

// Cinema is one building, with one time zone, one currency and one set of policies.
type Cinema struct {
	ID       ID
	Name     string
	City     string
	Zone     *time.Location
	Currency string // ISO 4217, such as "INR"
	Locale   string // BCP 47, such as "en-IN"; how money and times are shown
	Policies
	// PriceLists are those of its currency, by name. They are the chain's, and no change to the cinema changes them.
	PriceLists []PriceList
}

// Movie is a title. Length, rating and language belong to each show, since they vary between screenings.
type Movie struct {
	ID    ID     `json:"id"`
	Title string `json:"title"`
	MovieDetails
}

// MovieDetails are the optional facts about a movie that hold for all its shows.
type MovieDetails struct {
	Synopsis    string `json:"synopsis,omitempty"`
	TaxClass    string `json:"tax_class,omitempty" doc:"Its tickets have this tax at the cinemas that have a tax class of the name"`
	MinimumAge  int    `json:"minimum_age,omitempty" doc:"Nobody younger is admitted"`
	Distributor string `json:"distributor,omitempty"`

	Director string `json:"director,omitempty"`
	Cast     Names  `json:"cast,omitempty"`
	Year     int    `json:"year,omitempty"`
	Country  string `json:"country,omitempty" doc:"Where it was made, in words"`
	Genres   Names  `json:"genres,omitempty"`
	Trailer  string `json:"trailer,omitempty" doc:"A link"`
	// ComingSoon is a day, as "2031-03-06". It makes the movie public, even if all its shows are hidden.
	ComingSoon string `json:"coming_soon,omitempty" doc:"Announces it for this day, as 2031-03-06, in each city where it is not on sale"`
}

// Seating says whether the buyers of a show choose their seats.
type Seating string

// The kinds of seating. The empty one is the screen's own.
const (
	Reserved   Seating = "reserved"
	Unreserved Seating = "unreserved"
)

// Show is one screening, tied to one version of its screen's plan.
type Show struct {
	ID     ID
	Cinema *Cinema
	Screen string
	Plan   *Plan
	Movie  Movie
	Start  time.Time // in the cinema's zone
	// PreviousStart is what Start was before it last changed, and zero if it never has.
	PreviousStart time.Time `json:"-"`
	// SalesStart is the instant from which the show is on sale, and zero if it always was.
	SalesStart time.Time
	// WaitingRoom is set while the public must queue for seats.
	WaitingRoom bool
	// LinkNumber changes whenever the link of a show that is reached by link is replaced.
	LinkNumber int64 `json:"-"`
	Details
}

// Details are the optional facts that a programme gives about a show.
type Details struct {
	Minutes  int      `json:"minutes,omitempty" doc:"Running time; absent where it is not known"`
	Rating   string   `json:"rating,omitempty"`
	Language string   `json:"language,omitempty"`
	Format   string   `json:"format,omitempty"`
	Tags     []string `json:"tags,omitempty"`
	// Prices replaces the cinema's price and its surcharges for the classes that it names.
	Prices map[string]int64 `json:"prices,omitempty" doc:"Prices by class for this show alone"`

	PriceList  string     `json:"price_list,omitempty" doc:"The name of a price list, in place of any that a rule would choose"`
	Seating    Seating    `json:"seating,omitempty" doc:"reserved or unreserved. Default: as the screen is"`
	Visibility Visibility `json:"visibility,omitempty" doc:"public, link or counter. Default: public"`
	Note       string     `json:"note,omitempty" doc:"Shown to buyers"`
}

// SalesEnd is the instant from which the show takes no new hold.
func (s *Show) SalesEnd() time.Time { return s.Start.Add(-s.Cinema.SalesClose) }

// Listing is a show as a search finds it.
type Listing struct {
	ID       ID        `json:"id"`
	Movie    string    `json:"movie"`
	MovieID  ID        `json:"movie_id"`
	Cinema   string    `json:"cinema"`
	CinemaID ID        `json:"cinema_id"`
	Screen   string    `json:"screen"`
	City     string    `json:"city"`
	StartsAt time.Time `json:"starts_at"`
	Currency string    `json:"currency"`
	Details
	Reference      string    `json:"reference,omitempty" doc:"Your own id: the one that the show was added or imported with"`
	MinimumAge     int       `json:"minimum_age,omitempty" doc:"The movie's"`
	Seats          int       `json:"seats_total"`
	SeatsAvailable int       `json:"seats_available"`
	SeatsTogether  int       `json:"seats_together" doc:"The largest party that can still sit side by side"`
	SalesStartAt   time.Time `json:"sales_start_at,omitzero" doc:"Absent for a show that was on sale from the first"`
	SalesEndAt     time.Time `json:"sales_end_at"`
	WaitingRoom    bool      `json:"waiting_room,omitempty" doc:"Buyers must join the queue for this show"`
	Link           string    `json:"link,omitempty" doc:"The address to give to those who may buy, if the visibility is link"`
	Cancelled      bool      `json:"cancelled,omitempty"`
	PreviousStart  time.Time `json:"previous_starts_at,omitzero" doc:"When it was to start, if that has changed"`
	// LinkNumber is as in [Show].
	LinkNumber int64 `json:"-"`
}

// Page is one part of a list. Next is the cursor of the following part, and empty on the last.
type Page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty" doc:"Pass as ?cursor= for the next page; absent on the last"`
}

// IsWheelchairSpace reports whether the seat with this id is one, or the ticket with this [TicketID] is for one.
func (s *Show) IsWheelchairSpace(seat string) bool {
	if _, wheelchair, ok := ParseTicketID(seat); ok {
		return wheelchair
	}
	i, found := s.Plan.Find(seat)
	return found && s.Plan.Seats()[i].Kind == Wheelchair
}

// The sizes of a page of a list.
const (
	DefaultPageSize = 50
	MaxPageSize     = 200
)

// Query narrows a search for shows. A zero field narrows nothing.
type Query struct {
	// City and Cinema are each a name, whatever its case or accents, or an id.
	City, Cinema string
	// Movie is any part of a title, whatever its case or accents.
	Movie string
	// Date is a business day, as "2031-01-23", and so takes in the night after it.
	// Without one, only shows still on sale are found.
	Date string
	// From and To are the first and the last of a range of such days, in place of Date. Either can be left open.
	From, To string
	// Reference is the id that a programme or a program gave the show. It is found even once it is over.
	Reference string

	MovieID, CinemaID ID
	// Together keeps the shows that have so many free seats side by side.
	Together int
	// Language, Format, Tag and Rating match whole, whatever their case or accents.
	Language, Format, Tag, Rating string

	// Hidden adds the shows that are not [Public]. Never set it for a list that the public sees.
	Hidden bool
	// Cancelled adds the shows that are cancelled.
	Cancelled bool
	// Channel is the one for which free seats are counted: those that are kept for others are not. Default: online.
	Channel string

	// Cursor is [Page.Next] of the page before.
	Cursor string
	// Limit is the size of the page: [DefaultPageSize] if zero, and at most [MaxPageSize].
	Limit int
}
