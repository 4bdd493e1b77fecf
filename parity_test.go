package usher_test

import (
	"encoding/json"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/web/routes"
)

// byProgram has, for each action of the office, the API's operations that do it and then the methods of [usher.Usher].
var byProgram = map[string]string{
	"Hold seats":               "createBooking CreateBooking",
	"Sell tickets":             "takePayment TakePayment",
	"Begin an order":           "createOrder CreateOrder",
	"Change an order":          "changeBooking changeOrder ChangeBooking ChangeOrder",
	"Take a payment":           "sell takePayment startOrderPayment Sell TakePayment StartOrderPayment",
	"Release a hold":           "cancelBooking CancelBooking",
	"Clear a sale":             "cancelOrder CancelOrder",
	"Give back a part payment": "returnPartPayment ReturnPartPayment",
	"Correct a tender":         "setTender SetTender",
	"Settle an invoice":        "setTender SetTender",
	"Exchange tickets":         "exchangeTickets Exchange",
	"Cancel tickets":           "cancelBooking refundBooking CancelBooking",
	"Cancel an order":          "cancelOrder refundOrder CancelOrder",
	"Pay a refund by hand":     "markRefundPaid MarkRefundPaidIn",
	"Resend tickets":           "resendTickets ResendTickets",
	"Resend an order":          "resendOrder ResendOrder",
	"Hand over snacks":         "listPickups collectOrderAddOns Pickups SetCollected",
	"Count a drawer":           "listDrawers countDrawer Drawers CountDrawer",
	"Undo an admission":        "undoAdmission UndoAdmission",

	"Add shows":               "addShows AddShows",
	"Copy last week":          "copyLastWeek CopyLastWeek",
	"Edit a show":             "editShow EditShow",
	"Delete a show":           "deleteShow DeleteShow",
	"Import files":            "importFiles Import",
	"Block or unblock places": "blockPlaces BlockPlaces",
	"Block or unblock seats":  "blockSeats unblockSeats BlockSeats UnblockSeats",
	"Switch a waiting room":   "switchWaitingRoom SwitchWaitingRoom",
	"Replace a show's link":   "replaceShowLink ReplaceShowLink",
	"Hire out a room":         "hireRoom Hire",
	"Move a show":             "moveShow MoveShow",
	"Take seats out of use":   "setOutOfUse SetOutOfUse",
	"Put seats back in use":   "setOutOfUse SetOutOfUse",
	"Cancel a show":           "cancelShow CancelShow",

	"Add a customer":                      "openCustomer OpenCustomer",
	"Rename a customer":                   "renameCustomer RenameCustomer",
	"Record a consent":                    "setNewsletter SetNewsletter",
	"Credit points":                       "creditPoints CreditPoints",
	"Merge two customers":                 "mergeCustomers MergeCustomers",
	"Import customers and tickets":        "moveIn MoveIn",
	"Export the newsletter's subscribers": "exportNewsletter Subscribers",
	"Look up a buyer's data":              "exportPersonalData ExportPerson",
	"Export a buyer's data":               "exportPersonalData ExportPerson",
	"Erase a buyer's data":                "erasePersonalData ErasePerson",

	"Look up a gift card":     "findGiftCard GiftCard",
	"Issue a gift card":       "issueGiftCard IssueGiftCard",
	"Freeze a gift card":      "freezeGiftCard FreezeGiftCard",
	"Unfreeze a gift card":    "unfreezeGiftCard FreezeGiftCard",
	"Print a gift card":       "printGiftCard GiftCardPDF",
	"Import gift cards":       "importGiftCards ImportGiftCards",
	"Grant a membership":      "grantMemberships GrantMemberships",
	"End a membership":        "endMembership EndMembership",
	"Resume a membership":     "resumeMembership EndMembership",
	"Replace a member's card": "replaceMemberCard ReplaceMemberCard",

	"Download a report": "getTakingsReport getOccupancyReport getDistributorReport getTaxReport getDocumentsReport getRefundsReport " +
		"getBookingsReport getDayReport getProductsReport getJournalReport getGiftCardLiability listMembers " +
		"Takings Occupancy Rentals TaxCollected DocumentsIssued RefundsOwed BookingsSold DaySheets ProductsSold Journal GiftCardLiability Members",
	"Switch returns by email":          "putReturnSchedule SetReturnFrequency",
	"Download a return":                "getReturnXLSX WriteReturn",
	"Send a return again":              "sendReturn SendReturn",
	"Change a distributor's addresses": "putDistributor UpdateCatalog",

	"Add a cinema":          "addVenue UpdateCatalog",
	"Save a screen":         "addScreen changeScreen UpdateCatalog",
	"Remove a screen":       "removeScreen RemoveScreen",
	"Add a film":            "addFilm UpdateCatalog",
	"Change a film":         "putFilm putFilmTerms EditMovie",
	"Merge two films":       "mergeFilm MergeMovie",
	"Delete a film":         "deleteFilm DeleteMovie",
	"Upload a poster":       "putPoster SetPoster",
	"Remove a poster":       "deletePoster SetPoster",
	"Upload a still":        "putStill SetStill",
	"Remove a still":        "deleteStill SetStill",
	"Change translations":   "listTranslations importFiles Translations UpdateCatalog",
	"Save a season":         "putSeason UpdateCatalog",
	"Delete a season":       "deleteSeason DeleteSeason",
	"Add a price list":      "putPriceList UpdateCatalog",
	"Change a price list":   "putPriceList UpdateCatalog",
	"Remove a price list":   "deletePriceList DeletePriceList",
	"Add a coupon":          "putCoupon UpdateCatalog",
	"Change a coupon":       "putCoupon UpdateCatalog",
	"Download coupon codes": "downloadCouponCodes CouponCodes",
	"Withdraw a coupon":     "deleteCoupon DeleteCoupon",

	"Change the brand":                           "changeBrand putLogo SetName SetColour SetLogo",
	"Change the terms, privacy and contact text": "changePages ChangePages",
	"Set or try text messages":                   "putTextMessages tryTextMessages removeTextMessages SetTextMessages TryTextMessages RemoveTextMessages",
	"Add a webhook":                              "addWebhook AddWebhook",
	"Remove a webhook":                           "removeWebhook RemoveWebhook",
	"Replace a webhook's secret":                 "replaceWebhookSecret ReplaceWebhookSecret",
	"Switch a webhook on again":                  "enableWebhook EnableWebhook",
	"Add a web app":                              "putWebApps SetWebApps",
	"Remove a web app":                           "putWebApps SetWebApps",
	"Retry a delivery":                           "retryDelivery RetryDelivery",

	// These go by their addresses: the tabs of a cinema's set-up, and the forms that are not in the log.
	"/office/cinemas/{cinema}/setup":    "putVenue EditCinema",
	"/office/cinemas/{cinema}/door":     "scanTicket ScanTicket",
	"/office/cinemas/{cinema}/bookings": "lookUpOrders LookUp",
}

// leftOut has the addresses of what no API key may do, and why. docs/api.md says the same.
var leftOut = map[string]string{
	"/office/sign-":               "a program has a key, and no session",
	"/office/account":             "it is a member's own password, second factor and sessions",
	"/office/staff":               "a key that leaks could make itself an owner",
	"/office/connections/keys":    "a key that leaks could make others that outlive it",
	"/office/going-live/accounts": "a key that leaks could divert the takings",
	"/office/going-live/mail":     "a key that leaks could read the links by which staff choose passwords",
	"/office/going-live/resume":   "a copy has the same keys, so only a person can say which database is the real one",
	"/office/restore":             "the keys that a restore brings back are not trusted until a person has reviewed them",
	"/office/backups":             "a backup has the secrets that sign tickets and sessions",
}

func TestWhateverStaffCanDoAProgramCan(t *testing.T) {
	t.Parallel()
	u, _, done := openRegal(usher.Options{})
	defer done()
	operations, used := operationsOf(t, u), map[string]bool{}
	for _, r := range routes.Office(&app.App{}) {
		_, address, _ := strings.Cut(r.Pattern, " ")
		switch entry := entryFor(r.Action, address); {
		case entry != "":
			used[entry] = true
		case r.Action != "":
			t.Errorf("%q at %s has no route in the API, and is not left out on purpose", r.Action, address)
		}
	}
	for _, table := range []map[string]string{byProgram, leftOut} {
		for entry := range table {
			if !used[entry] {
				t.Errorf("the office has no %q", entry)
			}
		}
	}
	for action, ways := range byProgram {
		var byAPI, byGo bool
		for name := range strings.FieldsSeq(ways) {
			_, isMethod := reflect.TypeFor[*usher.Usher]().MethodByName(name)
			if !isMethod && !operations[name] {
				t.Errorf("%q names %s, which is neither an operation nor a method", action, name)
			}
			byAPI, byGo = byAPI || operations[name], byGo || isMethod
		}
		if !byAPI || !byGo {
			t.Errorf("%q needs both an operation and a method", action)
		}
	}
}

func entryFor(action, address string) string {
	if byProgram[action] != "" {
		return action
	}
	for _, table := range []map[string]string{byProgram, leftOut} {
		for entry := range table {
			if strings.HasPrefix(address, entry) {
				return entry
			}
		}
	}
	return ""
}

func operationsOf(t *testing.T, u *usher.Usher) map[string]bool {
	answer := httptest.NewRecorder()
	u.Handler().ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), "GET", "/openapi.json", nil))
	var document struct {
		Paths map[string]map[string]struct{ OperationID string }
	}
	testkit.Must(t, json.Unmarshal(answer.Body.Bytes(), &document))
	operations := map[string]bool{}
	for _, methods := range document.Paths {
		for _, operation := range methods {
			operations[operation.OperationID] = true
		}
	}
	return operations
}
