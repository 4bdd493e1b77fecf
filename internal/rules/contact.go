package rules

import (
	"net/mail"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nyaruka/phonenumbers"
	"golang.org/x/text/language"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
)

const (
	maxNameLength  = 200
	maxEmailLength = 254
	maxPhoneLength = 40
)

// CheckText refuses text that is too long, or that is not plain text on one line.
func CheckText(what, text string, limit int) error {
	if len(text) > limit {
		return fault.New(fault.Invalid, "%s is longer than %d bytes", what, limit)
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return fault.New(fault.Invalid, "%s must be UTF-8 text without control characters", what)
	}
	return nil
}

// CheckEmail refuses anything but a bare address with a domain.
func CheckEmail(email string) error {
	if err := CheckText("the email address", email, maxEmailLength); err != nil {
		return err
	}
	parsed, err := mail.ParseAddress(email)
	if err != nil || parsed.Address != email || !strings.Contains(email[strings.LastIndex(email, "@"):], ".") {
		return fault.New(fault.Invalid, "%q is not an email address", email)
	}
	return nil
}

func (s *Show) setContact(c *booking.Contact, r *booking.Request) (err error) {
	if r.Name != nil {
		c.Name = strings.TrimSpace(*r.Name)
		err = CheckText("the name", c.Name, maxNameLength)
	}
	if r.Email != nil && err == nil {
		if c.Email = strings.TrimSpace(*r.Email); c.Email != "" {
			err = CheckEmail(c.Email)
		}
	}
	if r.Phone != nil && err == nil {
		if c.Phone = strings.TrimSpace(*r.Phone); c.Phone != "" {
			c.Phone, err = internationalNumber(c.Phone, s.Cinema.Locale)
		}
	}
	return err
}

// internationalNumber reads a number without a country code as one in the locale's country, if it names one.
func internationalNumber(typed, locale string) (string, error) {
	if err := CheckText("the phone number", typed, maxPhoneLength); err != nil {
		return "", err
	}
	_, _, region := language.Make(locale).Raw()
	number, err := phonenumbers.Parse(typed, region.String())
	if err != nil || !phonenumbers.IsPossibleNumber(number) {
		return "", fault.New(fault.Invalid, "%q is not a phone number: give it in full, with + and the country code", typed)
	}
	return phonenumbers.Format(number, phonenumbers.E164), nil
}
