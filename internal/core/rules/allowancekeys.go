package rules

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/text/names"
)

// The kinds of allowance, by how their keys begin.
const (
	pointsPrefix        = "points/"         // an account's points
	couponPrefix        = "coupon/"         // all uses of a coupon
	couponByPrefix      = "coupon-by/"      // one account's uses
	couponMailboxPrefix = "coupon-mailbox/" // the uses of all accounts that share a mailbox
	reservedPrefix      = "reserved/"       // the seats that a contact or a network may reserve

	// CardPrefix begins the key of what a gift card has paid.
	CardPrefix = "gift-card/"
)

// reservedSeatsKey is a digest, so that the row names nobody once the reservation has ended.
func reservedSeatsKey(cinema catalog.ID, holder string) string {
	return reservedPrefix + keyDigest(cinema.String(), holder)
}

// couponMailboxKey is shared by ann@ and ann+films@. It is a digest, so that neither's bookings name the other.
func couponMailboxKey(code, account string) string {
	return couponMailboxPrefix + keyDigest(strconv.Quote(code), names.Mailbox(account))
}

func keyDigest(scope, holder string) string {
	digest := sha256.Sum256([]byte(scope + " " + holder))
	return hex.EncodeToString(digest[:12])
}

func couponByKey(code, account string) string {
	return couponByPrefix + strconv.Quote(code) + "/" + account
}

// PointsKey is the key of an account's loyalty points in one currency.
func PointsKey(currency, account string) string { return pointsPrefix + currency + "/" + account }

// AllowanceKey is what the key of an account's own allowance says. It has a Currency for points, and otherwise a Coupon.
type AllowanceKey struct{ Account, Currency, Coupon string }

// ReadAllowanceKey gives the zero value for a key that all buyers share.
func ReadAllowanceKey(key string) (k AllowanceKey) {
	if rest, points := strings.CutPrefix(key, pointsPrefix); points {
		k.Currency, k.Account, _ = strings.Cut(rest, "/")
	} else if rest, uses := strings.CutPrefix(key, couponByPrefix); uses {
		quoted, _ := strconv.QuotedPrefix(rest) // couponByKey wrote it
		k.Coupon, _ = strconv.Unquote(quoted)
		k.Account = strings.TrimPrefix(rest, quoted+"/")
	}
	return k
}

func isPoints(claim private.Claim) bool { return strings.HasPrefix(claim.Key, pointsPrefix) }

func isReservedSeats(claim private.Claim) bool { return strings.HasPrefix(claim.Key, reservedPrefix) }

// IsCouponKey reports whether an allowance is all the uses of a coupon.
func IsCouponKey(key string) bool { return strings.HasPrefix(key, couponPrefix) }

func isCouponUse(claim private.Claim) bool { return IsCouponKey(claim.Key) || isBuyersCouponUse(claim) }

func isBuyersCouponUse(claim private.Claim) bool {
	return strings.HasPrefix(claim.Key, couponByPrefix) || strings.HasPrefix(claim.Key, couponMailboxPrefix)
}

func isPersonal(claim private.Claim) bool { return isPoints(claim) || isBuyersCouponUse(claim) }
