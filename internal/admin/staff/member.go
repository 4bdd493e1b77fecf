// Package staff is the people who work at the cinemas: their roles, their sessions, and the log of what they do.
package staff

import (
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Role is what a member may do. Each role may do all that those before it in [Roles] may.
type Role string

// The roles.
const (
	// Door admits people.
	Door Role = "door"
	// Cashier sells, finds, exchanges and refunds tickets.
	Cashier Role = "cashier"
	// Manager sets up cinemas and their programme, overrides the refund policy and reads the reports.
	Manager Role = "manager"
	// Owner looks after staff, payments, keys, backups and privacy.
	Owner Role = "owner"
)

// Roles lists them from the least to the most trusted.
var Roles = []Role{Door, Cashier, Manager, Owner}

var roleNames = map[Role]i18n.Text{
	Door: i18n.Message("Door|role"), Cashier: i18n.Message("Cashier"), Manager: i18n.Message("Manager"), Owner: i18n.Message("Owner"),
}

// Name is what people call the role.
func (r Role) Name() i18n.Text { return roleNames[r] }

// Member is one of the staff. Members are disabled and never deleted, since the books name them.
type Member struct {
	ID   catalog.ID
	Name string
	// Email is what the member signs in with: an address or, for one who has no mailbox, a plain word.
	Email string
	Role  Role
	// Cinemas, if any, are the only ones that the member works at.
	Cinemas  []catalog.ID
	Disabled bool
	// Invited is set until the member has chosen a password.
	Invited bool
	// HasFactor is set if they sign in with a code as well.
	HasFactor bool
}

// Is reports whether the member has a role, or a more trusted one.
func (m Member) Is(role Role) bool {
	needed := slices.Index(Roles, role)
	return needed >= 0 && slices.Index(Roles, m.Role) >= needed
}

// Access is the cinemas at which the member may act.
func (m Member) Access() access.Cinemas { return access.OnlyOrAll(m.Cinemas) }

// Everywhere reports whether the member works at every cinema, and so may change what they all share.
func (m Member) Everywhere() bool { return m.Access().All() }

// WorksAt reports whether a cinema is among the member's.
func (m Member) WorksAt(cinema catalog.ID) bool { return m.Access().Has(cinema) }

// Covers reports whether the member works at every cinema that another does.
func (m Member) Covers(other Member) bool { return m.Access().Covers(other.Access()) }

// IsChainOwner reports whether the member is an owner of every cinema who can sign in. There must always be one.
func (m Member) IsChainOwner() bool {
	return m.Role == Owner && m.Everywhere() && !m.Disabled && !m.Invited
}

// Caller is the member as operations see them. One who is not stored, such as the zero Member, can do nothing.
func (m Member) Caller() access.Caller {
	if m.ID == 0 {
		return access.Caller{}
	}
	return access.Staff(m.ID, m.Access())
}
