package rules

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/private"
)

// An allowance is an account's points, all uses of a coupon, one account's, or the seats that a contact or a network may reserve.
const pointsPrefix, couponPrefix, couponByPrefix, reservedPrefix = "points/", "coupon/", "coupon-by/", "reserved/"

// reservedSeatsKey is a digest, so that the row names nobody once the reservation has ended.
func reservedSeatsKey(cinema catalog.ID, holder string) string {
	digest := sha256.Sum256([]byte(cinema.String() + " " + holder))
	return reservedPrefix + hex.EncodeToString(digest[:12])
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

func isCouponUse(claim private.Claim) bool {
	return strings.HasPrefix(claim.Key, couponPrefix) || strings.HasPrefix(claim.Key, couponByPrefix)
}
