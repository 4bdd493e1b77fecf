package buyerref

import "strings"

// Mailbox drops the tag from a member's address, as in ann+films@example.com, since all such addresses
// reach one person. It returns any other reference as it is.
func Mailbox(buyer string) string {
	email := MemberEmail(buyer)
	plus, at := strings.Index(email, "+"), strings.LastIndex(email, "@")
	if plus <= 0 || plus > at {
		return buyer
	}
	return Member(email[:plus] + email[at:])
}
