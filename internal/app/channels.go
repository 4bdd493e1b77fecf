package app

import (
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/phones"
	"github.com/usher-cinema/usher/notify"
)

// Channels are the ways in which buyers can be sent messages. A page promises no other.
type Channels struct{ Email, SMS bool }

// Channels returns those that are in use. They are known by what their observers ask for, since a Go program names its own.
func (a *App) Channels() (c Channels) {
	for _, observer := range a.Integrations.InUse().Observers {
		if selective, ok := observer.(notify.Selective); ok {
			with := selective.Interest().With
			c.Email, c.SMS = c.Email || with == notify.WithEmail, c.SMS || with == notify.WithPhone
		}
	}
	return c
}

// ForParty leaves out SMS for a party of the public with a foreign number, which is not texted before it has paid.
func (c Channels) ForParty(p *booking.Party, cinema *catalog.Cinema) Channels {
	if strings.HasPrefix(p.Buyer, names.ReservedRefPrefix) && !phones.IsDomesticMobile(p.Phone, cinema) {
		c.SMS = false
	}
	return c
}

// CanContact reports whether a message can be sent to a contact.
func (c Channels) CanContact(to booking.Contact) bool {
	return c.Email && to.Email != "" || c.SMS && to.Phone != ""
}
