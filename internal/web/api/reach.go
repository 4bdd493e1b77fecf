package api

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/core/access"
)

// A key without the right read can call only the routes that are for buyers, and those whose ids are listed here.
// So a new route is closed to it until it is known to keep one channel's sales from another.
var (
	// ownSales have operations that go through package access, which finds only the caller's sales.
	ownSales = strings.Fields(`
		refundBooking refundOrder resendTickets resendOrder setTender listRefunds markRefundPaid
		scanTicket undoAdmission collectAddOns collectOrderAddOns
		getChannelsReport getChannelsReportCSV getChannelsReportXLSX listAllocations listChanges`)
	// noSales tell of nobody's sales or buyers. They run the cinema, so they are not for a partner.
	noSales = strings.Fields(`
		listVenues addVenue getVenue putVenue listScreens addScreen getScreen changeScreen removeScreen listOutOfUse
		listFilms addFilm getFilm putFilm deleteFilm mergeFilm getFilmTerms putFilmTerms putPoster deletePoster putStill deleteStill
		listSeasons getSeason putSeason deleteSeason listTranslations listDistributors getDistributor putDistributor
		changeBrand putLogo deleteLogo changePages getWebApps putWebApps
		listCoupons getCoupon putCoupon deleteCoupon listCouponCodes downloadCouponCodes
		listPriceLists getPriceList putPriceList deletePriceList
		importFiles addShows copyLastWeek editShow deleteShow cancelShow getShowCancellation hireRoom replaceShowLink
		blockSeats unblockSeats getBlockedPlaces blockPlaces getWaitingRoom switchWaitingRoom
		issueGiftCard importGiftCards grantMemberships setNewsletter`)
)

// ofCustomers reports whether a buyer's route tells of what a customer has from all channels. Only a partner's buyers have no other.
// It goes by the start of the path, so that a new route there is closed too.
func (r *route) ofCustomers() bool {
	return strings.HasPrefix(r.Path, "/v1/points") || strings.HasPrefix(r.Path, "/v1/memberships")
}

// admit decides whether a key may call the route, and returns its caller there.
func (r *route) admit(c access.Caller, key *keys.Scope, forBuyer bool) (access.Caller, error) {
	readsOwn := r.Right == keys.Read && (key.Allows(keys.Book) || key.Allows(keys.Confirm) || key.Allows(keys.Manage))
	switch {
	case !key.Allows(r.Right) && !readsOwn:
		return c, lacks(r.Right)
	case r.ChainWide && !c.Cinemas.All():
		return c, fault.New(fault.Forbidden, "this route concerns every cinema, and this key is limited to some")
	case key.Allows(keys.Read):
		return c, nil
	case r.Right == keys.Admit && key.Channel == "" && slices.Contains(ownSales, r.ID):
		return access.APIKey(c.Name, c.Cinemas).WithKey(c.Key), nil // the cinema's own door lets everybody's tickets in
	case r.ForBuyers && r.Right == keys.Read && r.ofCustomers():
		if c.IsPartner() && forBuyer {
			return c, nil
		}
	case r.ForBuyers, slices.Contains(ownSales, r.ID), !c.IsPartner() && slices.Contains(noSales, r.ID):
		return c, nil
	}
	return c, access.ErrConfined
}
