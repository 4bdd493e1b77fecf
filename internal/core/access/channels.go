package access

import (
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/names"
)

// ErrConfined refuses a key that reaches only its own sales.
var ErrConfined = fault.New(fault.Forbidden, "this concerns the sales of every channel, so the key needs the right read as well")

// Through returns a program's caller that sells through a channel, which must come from [catalog.ParseChannel].
func (c Caller) Through(channel string) Caller {
	c.source = rules.Source(channel)
	return c
}

// Confined returns a key's caller that reaches only the sales of its channel or, without one, its own.
func (c Caller) Confined() Caller {
	c.confined = true
	if c.source == "" {
		c.source = rules.KeySource(c.Name)
	}
	return c
}

// Channel is the one that the caller sells through.
func (c Caller) Channel() string { return c.source.Channel(c.Staff != 0, c.program) }

// Reach is what narrows a query for the caller's sales. It is empty for a caller that reaches everybody's.
func (c Caller) Reach() rules.Source {
	if !c.confined {
		return ""
	}
	return c.source
}

// Reaches reports whether a booking, an order or a party is of a channel that the caller reaches.
func (c Caller) Reaches(thing rules.Owned) bool { return !c.confined || c.source.Covers(thing) }

// CheckUnconfined guards what tells of all channels' sales or buyers together, such as a report.
func (c Caller) CheckUnconfined() error {
	if c.confined {
		return ErrConfined
	}
	return nil
}

// IsPartner reports whether the caller sells through a partner's channel.
func (c Caller) IsPartner() bool { return catalog.IsPartner(c.Channel()) }

// IsOutsider reports whether the caller is a partner that reaches only its own sales, and so sees of the cinema what the public does.
func (c Caller) IsOutsider() bool { return c.confined && c.IsPartner() }

// ForOwnBuyer is [Caller.For] with a reference that a trusted caller has given. A partner's are set apart from all others.
func (c Caller) ForOwnBuyer(reference string) (Caller, error) {
	c.Buyer = reference
	switch {
	case c.IsPartner():
		c.Buyer = names.PartnerRef(c.Channel(), reference)
	case c.confined && strings.HasPrefix(reference, names.PartnerRefPrefix):
		return c, fault.New(fault.Invalid, "a buyer's reference can neither be empty nor begin with %q", names.PartnerRefPrefix)
	}
	return c, CheckBuyer(reference)
}
