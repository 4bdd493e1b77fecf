package rules

import (
	"crypto/rand"
	"fmt"
	"strings"
	"unicode"
)

// codeAlphabet is Crockford's, which has no letters that are mistaken for digits. Sixteen of them are 80 bits.
const codeAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

// NewCardCode returns a code that cannot be guessed.
func NewCardCode() string {
	var random [16]byte
	_, _ = rand.Read(random[:]) // never fails
	return CardCode(random)
}

// CardCode spells random bytes in four groups of four.
func CardCode(random [16]byte) string {
	for i, b := range random {
		random[i] = codeAlphabet[b%32]
	}
	return fmt.Sprintf("%s-%s-%s-%s", random[:4], random[4:8], random[8:12], random[12:])
}

var lookalikes = strings.NewReplacer("O", "0", "I", "1", "L", "1")

// PlainCode is a code without what differs between two people who type it.
func PlainCode(code string) string {
	plain := strings.FieldsFunc(strings.ToUpper(code), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return lookalikes.Replace(strings.Join(plain, ""))
}

// CardKey is the key of a card and of its allowance. It does not give the code away.
func CardKey(code string) string { return CardPrefix + keyDigest("gift card", PlainCode(code)) }

// CardEnding is enough of a code to tell cards apart, and too little to guess the rest.
func CardEnding(code string) string {
	characters := []rune(code)
	return string(characters[len(characters)-min(4, len(characters)/3):])
}
