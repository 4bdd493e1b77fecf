package cinemas_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/faketwilio"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

// The multiplex's prices that are paid, in paise.
const gold, loungeIn3D, glasses, fee = 320_00, 850_00, 30_00, 25_00

type multiplex struct{ *cinema }

func TestAMultiplexSellsSofasIn3DToBuyersWithOnlyAPhone(t *testing.T) {
	t.Parallel()
	m := multiplex{install(t, testdb.EmptySQLite(t), "INR")}
	m.fill("Name", "Galaxy", "City", "Pune", "Time zone", "Asia/Kolkata", "Currency", "INR", "Price of a seat", "180")
	m.owner.Press("Add the cinema")
	m.drawTheRoom()
	m.price3D()
	m.addShows(film, "16:00", "Format", "2D")
	m.addShows(film, "19:30", "Format", "3D")
	m.goLive()

	m.sellASeatToAGuest()
	sofa := m.sellASofa()

	const taken = gold + fee + 2*(loungeIn3D+glasses) + fee
	m.Equal("what Razorpay has", m.provider.Totals().Received, taken)
	m.Equal("the takings", m.takings(), m.money(taken))
	m.openTheDoor(time.Date(2031, time.January, 23, 13, 50, 0, 0, time.UTC)) // 19:20 in Pune
	m.scan(sofa[0], "Come in", "1 more ticket in this party")
	m.Audit()
}

// drawTheRoom cuts the editor's first plan down to five rows of six, with a class for each.
func (m multiplex) drawTheRoom() {
	editor := testbrowser.PlanEditor{Tab: m.owner}
	editor.Rows("F", "G", "H").Use("remove-rows").Drag("A7", "A12").Use("remove-columns")
	editor.Seats("A2").Use("aisle")
	editor.Drag("B1", "B6").AddClass("premium", "250")
	editor.Rows("C").AddClass("gold", "320")
	editor.Rows("D").AddClass("recliner", "450")
	editor.Rows("E").AddClass("lounge", "700").Use("pairs").NumberAll("right")
	editor.Press("Add the screen")
	editor.Says("is added, with 30 seats")
}

func (m multiplex) price3D() {
	m.owner.Press("Snacks")
	m.fillRow("add_ons.1", "name", "Glasses", "price", "30")
	m.save()

	m.owner.Press("Price lists")
	m.owner.Press("Add a price list")
	m.fill("Name", "Three dimensions", "Regular", "230", "Premium", "310", "Gold", "400", "Recliner", "550", "Lounge", "850")
	m.owner.Press("Add the price list")
	m.owner.Says("Three dimensions is added")

	m.owner.Press("Set-up")
	m.owner.Press("Prices")
	m.fill("Price list", "Three dimensions", "Extra with each ticket", "Glasses", "Tax included in tickets", "18", "Booking fee", "25")
	m.fillRow("price_rules.1", "format", "3D")
	m.fillRow("formats.1", "name", "3D")
	m.save()
}

func (m multiplex) goLive() {
	m.owner.Press("Going live")
	m.owner.Click(`details:has([action$="/razorpay"]) summary`)
	m.fill("Key id", fakepay.RazorpayKeyID, "Secret key", fakepay.RazorpayKeySecret)
	m.owner.Press("Try and save Razorpay")
	m.confirm()
	m.owner.Says("Razorpay works, and is saved")

	m.owner.Press("Set up text messages")
	m.fill("Account SID", faketwilio.AccountSID, "Auth token", faketwilio.AuthToken, "SMS sender", "GALAXY", "Send a trial", "98765 00000")
	m.owner.Press("Save")
	m.owner.Says("The gateway took a trial text")
}

func (m multiplex) texted(number string) faketwilio.Message {
	m.Helper()
	m.Work()
	return m.twilio.Next(number)
}

// openTextedTickets follows the link in a browser that has no cookie from the purchase.
func (m multiplex) openTextedTickets(number string) testbrowser.Tab {
	m.Helper()
	return m.chromium.Open(m.TB, m.texted(number).Link(), testbrowser.Phone)
}

func (m multiplex) wantPrices(buyer testbrowser.Tab, want ...string) {
	m.Helper()
	m.Equal("the prices on the map", buyer.Read(`[aria-label=Prices] li`), want)
}

func (m multiplex) sellASeatToAGuest() {
	guest := m.visit(testbrowser.Phone)
	m.chooseShow(guest, "4:00 pm")
	m.wantPrices(guest, "Regular ₹180.00", "Premium ₹250.00", "Gold ₹320.00", "Recliner ₹450.00", "Lounge ₹700.00")
	guest.Until(`[1, 2, 3, 4, 5, 6].map((n) => document.querySelector("[value=C" + n + "]").getBoundingClientRect().x)
		.every((x, i, all) => i === 0 || x < all[i - 1])`)
	guest.Tap("[value=C1]")
	guest.Says("1 seat · ₹320.00")
	guest.Press("Continue")
	guest.Fill("Mobile number", "98765 43211")
	m.pay(guest, gold+fee)
	m.Equal("the guest's ticket", m.openTextedTickets("+919876543211").Read(".stub dd"), "[C1 Adult]")
}

// sellASofa returns the codes of its tickets.
func (m multiplex) sellASofa() []string {
	const number = "+919876543210"
	buyer := m.visit(testbrowser.Phone)
	buyer.Press("My tickets")
	buyer.Fill("Mobile number", "98765 43210")
	buyer.Press("Text me a code")
	buyer.Fill("Code", m.texted(number).Code())
	buyer.Press("Sign in")
	buyer.Says("Signed in as " + number)

	m.chooseShow(buyer, "7:30 pm")
	m.wantPrices(buyer, "Regular ₹230.00", "Premium ₹310.00", "Gold ₹400.00", "Recliner ₹550.00", "Lounge ₹850.00",
		"Plus Glasses ₹30.00 with each ticket")
	buyer.Tap("[value=E1]")
	buyer.Says("2 seats")
	buyer.Press("Continue")
	m.pay(buyer, 2*(loungeIn3D+glasses)+fee)
	buyer.Says("We are also sending them to " + number)

	tickets := m.openTextedTickets(number)
	m.Equal("the sofa's tickets", tickets.Read(".stub dd"), "[E2 Adult E1 Adult]")
	return ticketCodes(tickets)
}
