package names

import (
	"net/mail"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/idna"

	"github.com/usher-cinema/usher/fault"
)

// MaxEmailLength is in bytes.
const MaxEmailLength = 254

// An international domain has two spellings, such as bücher.example and xn--bcher-kva.example (RFC 5890).
var domains = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.VerifyDNSLength(true))

// ParseEmail returns a typed address as it is stored and shown, and refuses anything but a bare address with a domain.
func ParseEmail(typed string) (string, error) {
	if err := CheckText("the email address", strings.TrimSpace(typed), MaxEmailLength); err != nil {
		return "", err
	}
	email := strings.TrimSpace(Visible(typed))
	ascii, err := convertDomain(email, domains.ToASCII)
	if err != nil || !isBareAddress(ascii) {
		return "", fault.New(fault.Invalid, "%q is not an email address", email)
	}
	return UnicodeEmail(ascii), nil
}

func isBareAddress(email string) bool {
	parsed, err := mail.ParseAddress(email)
	return err == nil && parsed.Address == email && strings.Contains(email[strings.LastIndex(email, "@"):], ".")
}

// CheckEmail refuses what [ParseEmail] refuses.
func CheckEmail(email string) error {
	_, err := ParseEmail(email)
	return err
}

// ASCIIEmail spells an address's domain as mail servers need it.
func ASCIIEmail(email string) string {
	email, _ = convertDomain(email, domains.ToASCII) // what is no address stays as it is
	return email
}

// UnicodeEmail spells an address's domain as people read it.
func UnicodeEmail(email string) string {
	email, _ = convertDomain(email, domains.ToUnicode) // what is no address stays as it is
	return email
}

// EmailKey is the form in which two addresses are the same address.
func EmailKey(email string) string { return strings.ToLower(ASCIIEmail(email)) }

// EmailSpellings lists, in lower case, the one or two ways in which an address may be stored. The empty address has none.
func EmailSpellings(email string) []string {
	if email == "" {
		return nil
	}
	return slices.Compact([]string{strings.ToLower(UnicodeEmail(email)), EmailKey(email)})
}

// convertDomain leaves an ordinary domain untouched, and the whole address if there is an error.
func convertDomain(email string, convert func(string) (string, error)) (string, error) {
	at := strings.LastIndex(email, "@")
	if at < 0 || !isInternational(email[at+1:]) {
		return email, nil
	}
	domain, err := convert(email[at+1:])
	if err != nil {
		return email, err
	}
	return email[:at+1] + domain, nil
}

func isInternational(domain string) bool {
	return strings.ContainsFunc(domain, func(r rune) bool { return r > unicode.MaxASCII }) || strings.Contains(strings.ToLower(domain), "xn--")
}
