package main

import (
	"net/netip"
	"strings"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/limit"
)

// limitFlags say who the public is, and how much it may ask for.
type limitFlags struct {
	TrustedProxy []network `placeholder:"CIDR" group:"Limits" help:"Believe X-Forwarded-For from these addresses alone, or none. Default: the loopback."`
	Redis        string    `placeholder:"URL" group:"Limits" help:"A Redis or Valkey, for limits that several servers share."`
	SeatLocks    bool      `group:"Limits" help:"Also lock seats in Redis. It slows holds, and no seat is sold twice without it."`

	LimitReads    limit.Rate `placeholder:"N/PERIOD" group:"Limits" help:"Reads of the catalog and seats from one address, or off. Default: 12000/1m."`
	LimitRequests limit.Rate `placeholder:"N/PERIOD" group:"Limits" help:"Other requests. Default: 1200/1m."`
	LimitSeats    limit.Rate `placeholder:"N/PERIOD" group:"Limits" help:"Seats newly held. Default: 120/10m."`
	LimitMessages limit.Rate `placeholder:"N/PERIOD" group:"Limits" help:"Forms that send email or SMS. Default: 30/1h."`
	LimitPayments limit.Rate `placeholder:"N/PERIOD" group:"Limits" help:"Payment pages opened. Default: 100/1h."`
	LimitCoupons  limit.Rate `placeholder:"N/PERIOD" group:"Limits" help:"Coupon codes refused. Default: 60/1h."`
	LimitStreams  int        `placeholder:"N" group:"Limits" help:"Live seat maps open at once, or -1 for any number. Default: 200."`

	AdmissionPace int `placeholder:"N" group:"Waiting room" help:"Buyers a second sent on to a payment provider, or -1 for any number. Default: what it can serve."`
	RushBuyers    int `placeholder:"N" group:"Waiting room" help:"Addresses that ask for one show's seats within 10 seconds that open its room, or -1 for never. Default: 200."`
}

func (f limitFlags) limit(o *usher.Options) {
	o.Redis, o.SeatLocks, o.AdmissionPace, o.RushBuyers = f.Redis, f.SeatLocks, f.AdmissionPace, f.RushBuyers
	o.Limits = limit.Limits{
		Reads: f.LimitReads, Requests: f.LimitRequests, Seats: f.LimitSeats,
		Messages: f.LimitMessages, Payments: f.LimitPayments, Coupons: f.LimitCoupons, Streams: f.LimitStreams,
	}
	for _, proxy := range f.TrustedProxy {
		o.TrustedProxies = append(o.TrustedProxies, netip.Prefix(proxy))
	}
}

// network is a range of addresses, or a single one. "none" is the zero value, which contains no address.
type network netip.Prefix

func (n *network) UnmarshalText(text []byte) error {
	written := strings.TrimSpace(string(text))
	if written == "none" {
		return nil
	}
	prefix, err := netip.ParsePrefix(written)
	if address, notAddress := netip.ParseAddr(written); notAddress == nil {
		prefix, err = address.Prefix(address.BitLen())
	}
	*n = network(prefix)
	return err
}
