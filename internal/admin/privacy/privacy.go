// Package privacy exports and erases what is stored about one person, and leaves the books whole.
package privacy

import (
	"context"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/sell/documents"
	"github.com/usher-cinema/usher/internal/sell/members"
	"github.com/usher-cinema/usher/internal/sell/waitroom"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/alertstore"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/store/privacystore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/text/names"
)

// maxRecords bounds the bookings, orders and parties that one search keeps in memory.
const maxRecords = 10_000

// Service holds the operations.
type Service struct {
	AlertStore     alertstore.Queries
	AllowanceStore allowancestore.Queries
	CustomerStore  customerstore.Queries
	JobStore       jobstore.Queries
	PrivacyStore   privacystore.Queries
	ShowStore      showstore.Queries
	Store          *store.Store
	Engine         *engine.Engine
	WaitingRoom    *waitroom.Service
	Buyers         *customers.Service
	Members        *members.Service
	Documents      *documents.Service
}

// Export returns all that is stored about a person.
func (s *Service) Export(ctx context.Context, who booking.Person) (booking.PersonalData, error) {
	f, err := s.find(ctx, who)
	if err != nil {
		return booking.PersonalData{}, err
	}
	return f.PersonalData, nil
}

// personRecords is a person's data, and where it lies.
type personRecords struct {
	booking.PersonalData
	// who is the person by all that their customer's record knows them by.
	who                  rules.Person
	shows                map[catalog.ID]bool
	bookingIDs, partyIDs map[catalog.ID][]booking.ID
	// orderIDs has the orders that the person has bought, and those with a gift card for them.
	orderIDs []booking.ID
	// references are the buyers and accounts that the person has used.
	references map[string]bool
	// allowances and signIns are the keys of the rows behind Accounts and SignIns.
	allowances, signIns []string
}

func (s *Service) find(ctx context.Context, who booking.Person) (*personRecords, error) {
	cinemas, err := s.ShowStore.Cinemas(ctx, nil)
	if err != nil {
		return nil, err
	}
	who, err = rules.TidyPerson(who, cinemas)
	if err != nil {
		return nil, err
	}
	f := &personRecords{
		shows: map[catalog.ID]bool{}, references: map[string]bool{},
		bookingIDs: map[catalog.ID][]booking.ID{}, partyIDs: map[catalog.ID][]booking.ID{},
		PersonalData: booking.PersonalData{
			Person: who, ExportedAt: s.Engine.Now().UTC(), Bookings: []booking.PersonalBooking{}, Waitlist: []booking.PersonalParty{},
			Accounts: []booking.PersonalAccount{}, SignIns: []booking.SignInRecord{},
			Customers: []booking.Customer{}, Credits: []booking.Credit{}, Newsletter: []booking.Subscription{},
			Orders: []booking.PersonalOrder{}, GiftCards: []booking.PersonalGiftCard{}, SaleAlerts: []booking.SaleAlert{},
		},
	}
	if err := s.findCustomers(ctx, f); err != nil {
		return nil, err
	}
	if err := s.locate(ctx, f); err != nil {
		return nil, err
	}
	sales, err := s.PrivacyStore.Sales(ctx, slices.Sorted(maps.Keys(f.shows)), f.bookingIDs, f.partyIDs)
	if err != nil {
		return nil, err
	}
	for _, at := range sales {
		f.addSales(at)
	}
	if err := s.readOrders(ctx, f); err != nil {
		return nil, err
	}
	if err := s.findDocuments(ctx, f); err != nil {
		return nil, err
	}
	slices.SortStableFunc(f.Bookings, func(a, b booking.PersonalBooking) int { return b.StartsAt.Compare(a.StartsAt) })
	return f, s.findAccounts(ctx, f)
}

// locate finds the ids of the person's bookings, orders and waitlist parties.
func (s *Service) locate(ctx context.Context, f *personRecords) error {
	count := 0
	checkCount := func() error {
		count++
		if count > maxRecords {
			return fault.New(fault.TooLarge, "more than %d bookings match, which is taken to be more than one person's", maxRecords)
		}
		return nil
	}
	addTo := func(byShow map[catalog.ID][]booking.ID) func(booking.ID) error {
		return func(id booking.ID) error {
			f.shows[id.Show] = true
			byShow[id.Show] = append(byShow[id.Show], id)
			return checkCount()
		}
	}
	if err := s.PrivacyStore.FindBookings(ctx, f.who, addTo(f.bookingIDs)); err != nil {
		return err
	}
	if err := s.PrivacyStore.FindParties(ctx, f.who, addTo(f.partyIDs)); err != nil {
		return err
	}
	return s.PrivacyStore.FindOrders(ctx, f.who, func(id booking.ID) error {
		f.orderIDs = append(f.orderIDs, id)
		return checkCount()
	})
}

func (f *personRecords) addSales(at privacystore.ShowSales) {
	show := at.Show
	occasion := booking.Occasion{Movie: show.Movie.Title, Cinema: show.Cinema.Name, StartsAt: show.Start}
	for _, b := range at.Bookings {
		b.Buyer = f.addReferences(b.Buyer, b.Contact)
		inUse := rules.InUse(b, show, at.Cancelled, f.ExportedAt)
		if private.Of(b).InOrder {
			f.orderIDs = append(f.orderIDs, b.Order)
		} else if inUse == "" {
			inUse = rules.OrderInUse(rules.OrderOfOne(b, show.Cinema.ID), f.ExportedAt)
		}
		f.Bookings = append(f.Bookings, booking.PersonalBooking{Occasion: occasion, Booking: b, InUse: inUse})
	}
	for _, p := range at.Parties {
		p.Buyer = f.addReferences(p.Buyer, p.Contact)
		f.Waitlist = append(f.Waitlist, booking.PersonalParty{Occasion: occasion, Party: p})
	}
}

// addReferences notes a record's buyer and account, and returns the buyer, unless that is somebody else.
func (f *personRecords) addReferences(buyer string, c booking.Contact) string {
	if rules.Apart(f.who, buyer) {
		return ""
	}
	f.references[buyer], f.references[(&booking.Booking{Buyer: buyer, Contact: c}).Account()] = true, true
	delete(f.references, "")
	return buyer
}

func (s *Service) findAccounts(ctx context.Context, f *personRecords) error {
	allowances, err := s.AllowanceStore.ReadAccounts(ctx, slices.Collect(maps.Keys(f.references)))
	if err != nil {
		return err
	}
	f.allowances = slices.Sorted(maps.Keys(allowances))
	for _, key := range f.allowances {
		f.Accounts = append(f.Accounts, allowances[key])
	}
	alerts, err := s.AlertStore.Of(ctx, f.signInAddresses())
	if err != nil {
		return err
	}
	for _, alert := range alerts {
		f.SaleAlerts = append(f.SaleAlerts, alert.SaleAlert)
	}
	signIns, err := s.PrivacyStore.FindSignIns(ctx, f.signInAddresses())
	for challenge, in := range signIns {
		f.signIns, f.SignIns = append(f.signIns, challenge), append(f.SignIns, in)
	}
	return err
}

func (f *personRecords) signInAddresses() (addresses []string) {
	for reference := range f.references {
		if address := names.RefEmail(reference) + names.RefPhone(reference); address != "" {
			addresses = append(addresses, address)
		}
	}
	return addresses
}
