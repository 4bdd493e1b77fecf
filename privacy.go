package usher

import (
	"context"

	"github.com/usher-cinema/usher/booking"
)

// ExportPerson returns all that is stored about a person. It reads every booking, so it can take seconds.
func (u *Usher) ExportPerson(ctx context.Context, who booking.Person) (booking.PersonalData, error) {
	return u.app.Privacy.Export(ctx, who)
}

// ErasePerson removes a person from their bookings and all else, and leaves the books whole. It fails with
// fault.StillInUse while they have a hold, tickets for a show that is not over, or a refund that is not yet paid.
func (u *Usher) ErasePerson(ctx context.Context, who booking.Person) (booking.Erasure, error) {
	return u.app.Privacy.Erase(ctx, who)
}
