// Package buyerref makes and tells apart the references that name buyers.
package buyerref

import (
	"strings"

	"github.com/usher-cinema/usher/internal/names"
)

// The references that begin with ReservedPrefix are Usher's own:
// the anonymous visitors of its shop, and people who have proved their email address.
const (
	ReservedPrefix = "usher:"
	guestPrefix    = ReservedPrefix + "guest:"
	memberPrefix   = ReservedPrefix + "email:"
)

// Guest is the reference of an anonymous buyer.
func Guest(session string) string { return guestPrefix + session }

// Member is the reference of whoever owns an email address, however it is spelt.
func Member(email string) string { return memberPrefix + names.EmailKey(email) }

// IsGuest reports whether a reference names an anonymous buyer.
func IsGuest(buyer string) bool { return strings.HasPrefix(buyer, guestPrefix) }

// MemberEmail undoes [Member], and is empty for any other reference.
func MemberEmail(buyer string) string {
	if email, member := strings.CutPrefix(buyer, memberPrefix); member {
		return email
	}
	return ""
}
