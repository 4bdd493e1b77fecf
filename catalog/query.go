package catalog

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

	MovieID, CinemaID ID
	// Together keeps the shows that have so many free seats side by side.
	Together int
	// Language, Format, Tag and Rating match whole, whatever their case or accents.
	Language, Format, Tag, Rating string

	// Cursor is [Page.Next] of the page before.
	Cursor string
	// Limit is the size of the page: [DefaultPageSize] if zero, and at most [MaxPageSize].
	Limit int
}
