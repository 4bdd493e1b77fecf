package rules

import (
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/phones"
)

const maxNameLength = 200

func (s *Show) setContact(c *booking.Contact, r *booking.Request) (err error) {
	if r.Name != nil {
		c.Name = strings.TrimSpace(*r.Name)
		err = names.CheckText("the name", c.Name, maxNameLength)
	}
	if r.Email != nil && err == nil {
		c.Email = strings.TrimSpace(*r.Email)
		if c.Email != "" {
			c.Email, err = names.ParseEmail(c.Email)
		}
	}
	if r.Phone != nil && err == nil {
		c.Phone = strings.TrimSpace(*r.Phone)
		if c.Phone != "" {
			c.Phone, err = phones.Parse(c.Phone, s.Cinema)
		}
	}
	return err
}
