// Package tickets makes what a buyer shows at the door: codes, QR images, a PDF and a
// calendar entry, and the private link to them.
//
// Nothing is stored. Codes and links are signed, each for its own purpose, so that neither
// gives the other. A signature proves that Usher issued a ticket, not that it still stands.
package tickets

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/notify"
)

// purpose keeps the kinds of signature apart. Changing one voids all that was issued with it.
type purpose string

const (
	forCode      purpose = "usher ticket code"
	forShortCode purpose = "usher short code"
	forLink      purpose = "usher ticket link"
	forOrder     purpose = "usher order link"
	forParty     purpose = "usher waitlist link"
	forReturn    purpose = "usher return link"
)

const (
	idSize   = 16
	lineSize = 2
	// sealedSize is a subject and as much of its signature as fits: 96 bits in a code, and
	// 112 in a link. It makes 48 characters with no spare bits, so each has only one spelling.
	sealedSize = 30
)

// Issuer makes and checks codes and links. It is safe for concurrent use.
type Issuer struct {
	secret    []byte
	publicURL string
	// Languages chooses those of its files.
	Languages i18n.Chooser
}

// New returns an issuer. The public URL may be empty, but it panics if the secret is.
func New(secret []byte, publicURL string) *Issuer {
	if len(secret) == 0 {
		panic("tickets: the secret is empty")
	}
	return &Issuer{secret: bytes.Clone(secret), publicURL: strings.TrimRight(publicURL, "/")}
}

// Tickets returns a confirmed booking's tickets that are not cancelled, and nil for any other booking.
func (i *Issuer) Tickets(b *booking.Booking) []booking.Ticket {
	if b.Status != booking.Confirmed {
		return nil
	}
	var tickets []booking.Ticket
	for n, line := range b.Lines {
		if line.Kind != booking.TicketLine || line.Cancelled {
			continue
		}
		_, wheelchair, _ := catalog.ParseTicketID(line.Seat)
		tickets = append(tickets, booking.Ticket{
			ID: catalog.TicketID(n, wheelchair), Seat: line.Seat, Type: line.Name, Line: n,
			Code: i.seal(forCode, ticketSubject(b.ID, n)), ShortCode: i.ShortCode(b.ID, n), Test: b.Test,
		})
	}
	return tickets
}

// Parse verifies a ticket's code, and returns its booking and the index of its line.
// It forgives the letter case and the surrounding space that hand scanners add.
func (i *Issuer) Parse(code string) (id booking.ID, line int, ok bool) {
	subject, ok := i.unseal(forCode, strings.TrimSpace(code), idSize+lineSize)
	if !ok {
		return booking.ID{}, 0, false
	}
	return decodeID(subject), int(binary.BigEndian.Uint16(subject[idSize:])), true
}

// Path is the buyer's private page for a booking: "/tickets/" and a token.
func (i *Issuer) Path(id booking.ID) string {
	return "/tickets/" + strings.ToLower(i.seal(forLink, encodeID(id)))
}

// Link is [Issuer.Path] under the public URL, and empty without one.
func (i *Issuer) Link(id booking.ID) string { return i.absolute(i.Path(id)) }

// Open verifies the token of a link, and returns its booking.
func (i *Issuer) Open(token string) (booking.ID, bool) { return i.open(forLink, token) }

// OrderPath is the buyer's private page for an order: "/orders/" and a token. It leads to all of the
// order's tickets and gift cards, so no booking's link gives it, not even that of the booking with the same id.
func (i *Issuer) OrderPath(id booking.ID) string {
	return "/orders/" + strings.ToLower(i.seal(forOrder, encodeID(id)))
}

// OrderLink is [Issuer.OrderPath] under the public URL, and empty without one.
func (i *Issuer) OrderLink(id booking.ID) string { return i.absolute(i.OrderPath(id)) }

// OpenOrder verifies the token of an [Issuer.OrderPath], and returns its order.
func (i *Issuer) OpenOrder(token string) (booking.ID, bool) { return i.open(forOrder, token) }

// ReturnLink is where a payment provider sends an order's buyer back to, and empty without a public URL.
// Unlike [Issuer.Link], it does not open the tickets.
func (i *Issuer) ReturnLink(id booking.ID) string {
	return i.absolute("/return/" + strings.ToLower(i.seal(forReturn, encodeID(id))))
}

// OpenReturn verifies the token of a [Issuer.ReturnLink], and returns its order.
func (i *Issuer) OpenReturn(token string) (booking.ID, bool) { return i.open(forReturn, token) }

// PartyPath is the private page of a party on a waitlist: "/waitlist/" and a token.
func (i *Issuer) PartyPath(id booking.ID) string {
	return "/waitlist/" + strings.ToLower(i.seal(forParty, encodeID(id)))
}

// OpenParty verifies the token of a [Issuer.PartyPath], and returns its party.
func (i *Issuer) OpenParty(token string) (booking.ID, bool) { return i.open(forParty, token) }

func (i *Issuer) absolute(path string) string {
	if i.publicURL == "" {
		return ""
	}
	return i.publicURL + path
}

func (i *Issuer) open(p purpose, token string) (booking.ID, bool) {
	subject, ok := i.unseal(p, token, idSize)
	if !ok {
		return booking.ID{}, false
	}
	return decodeID(subject), true
}

func (i *Issuer) sign(p purpose, subject []byte) []byte {
	mac := hmac.New(sha256.New, i.secret)
	mac.Write([]byte(p + "\x00"))
	mac.Write(subject)
	return mac.Sum(nil)
}

func (i *Issuer) seal(p purpose, subject []byte) string {
	sealed := append(bytes.Clone(subject), i.sign(p, subject)...)
	return base32.StdEncoding.EncodeToString(sealed[:sealedSize])
}

func (i *Issuer) unseal(p purpose, text string, subjectSize int) (subject []byte, ok bool) {
	if len(text) != base32.StdEncoding.EncodedLen(sealedSize) {
		return nil, false
	}
	text = strings.ToUpper(text)
	sealed, err := base32.StdEncoding.DecodeString(text)
	if err != nil || len(sealed) != sealedSize {
		return nil, false
	}
	subject = sealed[:subjectSize]
	return subject, hmac.Equal([]byte(text), []byte(i.seal(p, subject)))
}

func ticketSubject(id booking.ID, line int) []byte {
	return binary.BigEndian.AppendUint16(encodeID(id), uint16(line))
}

func encodeID(id booking.ID) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(id.Show)), uint64(id.Number))
}

func decodeID(b []byte) booking.ID {
	return booking.ID{Show: catalog.ID(binary.BigEndian.Uint64(b)), Number: int64(binary.BigEndian.Uint64(b[8:]))}
}

// Attachments returns a QR code for each valid ticket, the PDF and the calendar entry. It is nil for a booking without tickets.
// A hire gets only its first QR code, which lets in the whole party.
func (i *Issuer) Attachments(e Entry, documents ...booking.Document) ([]notify.File, error) {
	var files []notify.File
	for _, ticket := range i.Tickets(e.Booking) {
		image, err := PNG(ticket.Code)
		if err != nil {
			return nil, err
		}
		name := fmt.Sprintf("ticket-%d.png", ticket.Line+1)
		files = append(files, notify.File{Name: name, MediaType: "image/png", Content: image, Seat: ticket.Seat})
		if e.Booking.Hire {
			break
		}
	}
	if files == nil {
		return nil, nil
	}
	pdf, err := i.PDF(e.Show, e.Booking, documents...)
	if err != nil {
		return nil, err
	}
	return append(files, notify.File{Name: "tickets.pdf", MediaType: "application/pdf", Content: pdf}, i.Calendar(e)), nil
}
