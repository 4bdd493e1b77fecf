package names

import (
	"strings"
)

// The references that begin with ReservedRefPrefix are Usher's own:
// the anonymous visitors of its shop, and people who have proved their email address.
const (
	ReservedRefPrefix = "usher:"
	guestPrefix       = ReservedRefPrefix + "guest:"
	memberPrefix      = ReservedRefPrefix + "email:"
)

// GuestRef is the reference of an anonymous buyer.
func GuestRef(session string) string { return guestPrefix + session }

// MemberRef is the reference of whoever owns an email address, however it is spelt.
func MemberRef(email string) string { return memberPrefix + EmailKey(email) }

// IsGuestRef reports whether a reference names an anonymous buyer.
func IsGuestRef(buyer string) bool { return strings.HasPrefix(buyer, guestPrefix) }

// MemberEmail undoes [MemberRef], and is empty for any other reference.
func MemberEmail(buyer string) string {
	if email, member := strings.CutPrefix(buyer, memberPrefix); member {
		return email
	}
	return ""
}

// Mailbox drops the tag from a member's address, as in ann+films@example.com, since all such addresses
// reach one person. It returns any other reference as it is.
func Mailbox(buyer string) string {
	email := MemberEmail(buyer)
	plus, at := strings.Index(email, "+"), strings.LastIndex(email, "@")
	if plus <= 0 || plus > at {
		return buyer
	}
	return MemberRef(email[:plus] + email[at:])
}
