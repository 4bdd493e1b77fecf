package names

import (
	"strings"
)

// The references that begin with ReservedRefPrefix are Usher's own:
// the anonymous visitors of its shop, and people who have proved their email address or phone number.
const (
	ReservedRefPrefix = "usher:"
	guestPrefix       = ReservedRefPrefix + "guest:"
	emailPrefix       = ReservedRefPrefix + "email:"
	phonePrefix       = ReservedRefPrefix + "phone:"
)

// GuestRef is the reference of an anonymous buyer.
func GuestRef(session string) string { return guestPrefix + session }

// EmailRef is the reference of whoever owns an email address, however it is spelt.
func EmailRef(email string) string { return emailPrefix + EmailKey(email) }

// IsGuestRef reports whether a reference names an anonymous buyer.
func IsGuestRef(buyer string) bool { return strings.HasPrefix(buyer, guestPrefix) }

// PhoneRef is the reference of whoever owns a phone number, which must be in E.164.
func PhoneRef(phone string) string { return phonePrefix + phone }

// IsSignedInRef reports whether a reference names the owner of an email address or a phone number.
func IsSignedInRef(buyer string) bool { return RefEmail(buyer) != "" || RefPhone(buyer) != "" }

// RefEmail undoes [EmailRef], and is empty for any other reference.
func RefEmail(buyer string) string { return after(emailPrefix, buyer) }

// RefPhone undoes [PhoneRef], and is empty for any other reference.
func RefPhone(buyer string) string { return after(phonePrefix, buyer) }

func after(prefix, buyer string) string {
	if rest, found := strings.CutPrefix(buyer, prefix); found {
		return rest
	}
	return ""
}

// Mailbox drops the tag from a reference's address, as in ann+films@example.com, since all such addresses
// reach one person. It returns any other reference as it is.
func Mailbox(buyer string) string {
	email := RefEmail(buyer)
	plus, at := strings.Index(email, "+"), strings.LastIndex(email, "@")
	if plus <= 0 || plus > at {
		return buyer
	}
	return EmailRef(email[:plus] + email[at:])
}

// PartnerRefPrefix begins the references of partners' buyers, so that two partners' "42" are two customers.
const PartnerRefPrefix = "partner:"

// PartnerRef is the reference of a buyer whom a partner's channel has named.
func PartnerRef(channel, reference string) string {
	return PartnerRefPrefix + channel + "/" + reference
}

// RefKnownTo undoes [PartnerRef] for one channel, and returns any other reference as it is.
func RefKnownTo(channel, buyer string) string {
	if !strings.HasPrefix(buyer, PartnerRefPrefix) {
		return buyer
	}
	return strings.TrimPrefix(buyer, PartnerRef(channel, ""))
}
