package importer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// The kinds of column in an earlier system's lists, beside those that a programme or a list of gift cards has too.
const (
	nameColumn, firstNameColumn, lastNameColumn = "name", "first name", "last name"
	emailColumn, phoneColumn, buyerColumn       = "email", "phone", "buyer"

	pointsColumn, newsletterColumn, consentedColumn = "points", "newsletter", "date of consent"
	membershipColumn, cardColumn, leftColumn        = "membership", "card", "tickets left"
	fromColumn, untilColumn                         = "first day", "last day"

	bookingColumn, showColumn, seatColumn, rowColumn = "booking", "show", "seat", "row"
	quantityColumn, typeColumn, totalColumn          = "quantity", "ticket type", "total"
)

// headingTable has the headings of each kind. Those in a later list count only where none from an earlier one is there.
type headingTable map[string][][]string

func ranks(lists ...string) (ranked [][]string) {
	for _, list := range lists {
		ranked = append(ranked, strings.Fields(list))
	}
	return ranked
}

func withContact(table headingTable) headingTable {
	table[nameColumn] = ranks("name fullname", "customer member buyername kunde nom nombre")
	table[firstNameColumn] = ranks("firstname givenname forename vorname prenom")
	table[lastNameColumn] = ranks("lastname surname familyname nachname apellido apellidos")
	table[emailColumn] = ranks("email emailaddress emailid mail emailadresse courriel correo")
	table[phoneColumn] = ranks("mobile mobilenumber mobileno mobilephone cell cellphone whatsapp handy mobil portable movil",
		"phone phonenumber phoneno telephone telephonenumber tel telefon telefono contactnumber contactno")
	table[buyerColumn] = ranks("buyer buyerreference usherbuyer")
	return table
}

var (
	peopleHeadings = withContact(headingTable{
		pointsColumn:     ranks("points loyaltypoints pointsbalance pointbalance rewardpoints punkte puntos"),
		newsletterColumn: ranks("newsletter newsletterconsent newsletteroptin", "subscribed optin marketing marketingconsent marketingoptin consent"),
		consentedColumn:  ranks("consentedat consentedon consentdate dateofconsent optindate optintime subscribedat subscribedon"),
		membershipColumn: ranks("membership membershiptype membershipname mitgliedschaft", "scheme pass plan tier"),
		cardColumn:       ranks("card cardnumber cardno", "membernumber memberno membershipnumber membershipno mitgliedsnummer"),
		leftColumn:       ranks("ticketsleft ticketsremaining remainingtickets"),
		fromColumn:       ranks("from validfrom firstday gultigab", "start starts startdate"),
		untilColumn:      ranks("until validuntil validto lastday expires expiry expirydate expireson gultigbis", "end ends enddate to"),
		statusColumn:     ranks("membershipstatus", "status"),
	})
	salesHeadings = withContact(headingTable{
		bookingColumn: ranks("booking bookingid bookingnumber bookingno bookingref bookingreference buchungsnummer",
			"order orderid ordernumber orderno orderref orderreference transaction transactionid", "reference ref"),
		showColumn:     ranks("showid", "show"),
		startColumn:    ranks("start starts startsat showstart datetime dateandtime beginn"),
		dateColumn:     ranks("showdate performancedate eventdate", "date datum fecha"),
		timeColumn:     ranks("showtime starttime performancetime", "time uhrzeit heure hora"),
		"cinema":       ranks("cinema kino"),
		"screen":       ranks("screen auditorium audi hall room saal salle sala"),
		"movie":        ranks("movie film filmtitle movietitle", "title titel"),
		seatColumn:     ranks("seat seats seatnumber seatnumbers seatno seatnos platz platze sitz"),
		rowColumn:      ranks("row seatrow reihe"),
		quantityColumn: ranks("quantity qty count numberoftickets nooftickets anzahl", "tickets admissions"),
		typeColumn:     ranks("tickettype ticketart", "type ticket"),
		priceColumn:    ranks("price ticketprice unitprice priceeach preis prix precio"),
		totalColumn:    ranks("total totalpaid totalprice amountpaid paid summe", "amount betrag"),
		currencyColumn: cardHeadings[currencyColumn],
		statusColumn:   ranks("status bookingstatus orderstatus"),
	})
	// personPrefix is such as the beginning of "Customer email".
	personPrefix = regexp.MustCompile(`^(?:customer|member|buyer|contact|guest)(name|firstname|lastname|email.*|phone.*|mobile.*)`)

	// numberedAs has the columns whose numbers in a workbook stand for what those of another kind do.
	numberedAs = map[string]string{fromColumn: dateColumn, untilColumn: dateColumn, consentedColumn: dateColumn, totalColumn: priceColumn}
	// struckColumns are those by which a row is crossed out, and digitsColumns those that only look like numbers.
	struckColumns = []string{emailColumn, phoneColumn, membershipColumn, seatColumn, quantityColumn}
	digitsColumns = []string{codeColumn, phoneColumn, cardColumn, bookingColumn, buyerColumn}
)

// parseMoveInHeader reads a row as the header of a list of tickets if it can be one, and otherwise of people.
func parseMoveInHeader(row record) header {
	people := peopleHeadings.parse(row, personPrefix)
	if sales := salesHeadings.parse(row, personPrefix); sales.listsSales() && !people.has(membershipColumn) && !people.has(pointsColumn) {
		return sales
	}
	return people
}

func (h header) hasAny(kinds ...string) bool { return slices.ContainsFunc(kinds, h.has) }

func (h header) listsSales() bool {
	return h.hasAny(seatColumn, priceColumn, "screen") || h.has(quantityColumn) && h.hasAny(startColumn, timeColumn, showColumn)
}

func (h header) listsPeople() bool { return h.hasAny(emailColumn, phoneColumn, buyerColumn) }

// checkMoveIn returns what keeps the rows under the header from being read.
func (h header) checkMoveIn() (faults []i18n.Text) {
	if h.listsSales() && !h.hasAny(startColumn, timeColumn, showColumn) {
		faults = append(faults, i18n.Message("the header has no column start, nor the two columns date and time"))
	}
	if h.listsSales() && !h.hasAny(priceColumn, totalColumn) {
		faults = append(faults, i18n.Message("the header has no column price or total"))
	}
	if h.hasAny(untilColumn, leftColumn) && !h.has(membershipColumn) {
		faults = append(faults, i18n.Message("the header has no column membership, for the name of each"))
	}
	return faults
}
