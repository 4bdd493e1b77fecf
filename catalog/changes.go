package catalog

import "github.com/usher-cinema/usher/internal/text/i18n"

// MaxScreenings is the most shows that one [Changes] may have.
const MaxScreenings = 250_000

// Changes is a set of additions and corrections to the catalog. It is applied whole or not at
// all, and applying it again changes nothing. What it does not mention stays as it is.
type Changes struct {
	Venues     []Venue     `json:"venues,omitempty"`
	Releases   []Release   `json:"movies,omitempty"`
	Screenings []Screening `json:"screenings,omitempty"`
	Coupons    []Coupon    `json:"coupons,omitempty"`
	// PriceLists are each replaced whole.
	PriceLists []PriceList `json:"price_lists,omitempty"`
	// Distributors each get these addresses in place of those that they had.
	Distributors []Distributor `json:"distributors,omitempty"`
	// Seasons are each replaced whole.
	Seasons []Season `json:"seasons,omitempty"`
	// Translations are each added, replaced or, if empty, removed.
	Translations []Translation `json:"translations,omitempty"`
	// ChangedTimes says what becomes of a new screening that may be a stored show at another time. Default: [AddTimes].
	ChangedTimes ChangedTimes `json:"-"`
	// OnConflict is set for an import. Without it the changes are an edit, and all that they give holds.
	OnConflict OnConflict `json:"-"`
	// Notes are remarks made while reading files. They are passed on to the [Report].
	Notes []string `json:"-"`
	// Wordings translates the Notes for Usher's own pages.
	Wordings i18n.Wordings `json:"-"`
}

// ChangedTimes answers a doubt that a screening without a Reference can leave: it is new, but so close to
// a coming show of its movie, which the changes lack, that it may be that show at a new time or in a new screen.
type ChangedTimes string

// The answers.
const (
	// AskAboutTimes refuses the changes, with a [Problem] in [ChangedTimeField] for each such screening.
	AskAboutTimes ChangedTimes = "ask"
	// ReplaceTimes moves the stored show, unless it has seats taken.
	ReplaceTimes ChangedTimes = "replace"
	// AddTimes keeps both.
	AddTimes ChangedTimes = "add"
)

// ChangedTimeField is the Field of a [Problem] that [ChangedTimes] resolves.
const ChangedTimeField = "changed_time"

// Venue describes a cinema, which is known by its city and name.
// It adds to the cinema's screens and replaces its terms, which are Locale and the Policies. A term that it leaves
// empty returns to its default, unless it was last set in the office or through the API and Clear does not name it.
type Venue struct {
	Name     string `json:"name"`
	City     string `json:"city"`
	Timezone string `json:"timezone" doc:"IANA name, such as Asia/Kolkata"`
	Currency string `json:"currency" doc:"ISO 4217, such as INR"`
	// Locale defaults to English as it is written where the currency is used.
	Locale string `json:"locale,omitempty" doc:"BCP 47, such as en-IN"`
	Policies
	// Clear names, by their keys in a venue file, terms that return to their defaults if they are empty here, whoever set them.
	Clear   []string `json:"clear,omitempty"`
	Screens []Screen `json:"screens,omitempty"`
	// Source says where this was written, as "venues.toml:12", for messages. It may be empty.
	Source string `json:"-"`
}

// Screen describes a room, which is known by its name. It has either a Plan or Seats.
type Screen struct {
	Name string `json:"name"`
	// Plan is text, as [ParsePlan] reads it.
	Plan string `json:"plan,omitempty" doc:"One row to a line, such as: A rr.rrrr.rr"`
	// Seats is a drawn plan, as [NewPlan] takes it.
	Seats []Seat `json:"seats,omitempty" doc:"A drawn plan, in place of the text"`
	// Capacity is for a room without a plan, where buyers sit where they like. WheelchairSpaces come on top of it.
	Capacity         int `json:"capacity,omitempty" doc:"In place of a plan: the number of unreserved places"`
	WheelchairSpaces int `json:"wheelchair_spaces,omitempty" doc:"With capacity, and on top of it"`
	// Class is the one whose price those places have. Default: [Regular].
	Class string `json:"class,omitempty" doc:"With capacity: the class whose price the places have. Default: regular"`
	// Source is as in [Venue].
	Source string `json:"-"`
}

// Screening describes a show, which is known by its Reference, or else by its screen and start.
// A stored show keeps the details that it leaves empty, and its prices for other classes, unless Clear names them.
type Screening struct {
	// Reference is the programme's own id for the show, unique in its cinema. With one, a show can be moved.
	Reference string `json:"id,omitempty" doc:"Your own id for the show, unique in its cinema"`
	City      string `json:"city"`
	Cinema    string `json:"cinema"`
	Screen    string `json:"screen"`
	Movie     string `json:"movie"`
	// Start is a time on the cinema's clock, as "2031-01-23 17:30", or an instant in RFC 3339.
	Start string `json:"start" doc:"Local to the cinema, as 2031-01-23 17:30, or RFC 3339"`
	// OnBusinessDay makes the date in Start a business day, so that 00:30 is in the night after it.
	OnBusinessDay bool `json:"-"`
	Details
	Opening
	// Clear names the details that are removed if they are empty here: any of [ShowDetails], or one price, as "prices.regular".
	Clear []string `json:"clear,omitempty"`
	// WrittenPrices adds to [Details.Prices] in major units, as "9.50", for a
	// writer who does not know the cinema's currency. The class "" is the only one in the screen that has no other price here.
	WrittenPrices map[string]string `json:"-"`
	// Source is as in [Venue].
	Source string `json:"-"`
}

// OnConflict makes [Changes] an import, which applies only what differs from the last import of the same thing.
// It says what becomes of a conflict: a value that has been changed both in the changes and by an edit since then.
type OnConflict string

// The answers.
const (
	// RefuseConflicts refuses the changes, with a [Problem] in [ConflictField] for each thing in conflict.
	RefuseConflicts OnConflict = "refuse"
	// OverwriteEdits takes the imported value.
	OverwriteEdits OnConflict = "overwrite"
	// KeepEdits keeps the stored value.
	KeepEdits OnConflict = "keep"
)

// ConflictField is the Field of a [Problem] that [OnConflict] resolves.
const ConflictField = "conflict"
