package catalog

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/usher-cinema/usher/fault"
)

// The channels that every cinema sells through. Any other is a partner's.
const (
	// OnlineChannel is the shop, and buyers who call the API with a token of their own.
	OnlineChannel = "online"
	// CounterChannel is staff in the office.
	CounterChannel = "counter"
	// APIChannel is the Go package, and the API keys that name no channel.
	APIChannel = "api"
)

const maxChannelLength = 32

// Channels returns the names of the channels that every cinema has.
func Channels() []string { return []string{OnlineChannel, CounterChannel, APIChannel} }

// IsPartner reports whether a channel is none of the cinema's own.
func IsPartner(channel string) bool {
	return channel != "" && channel != OnlineChannel && channel != CounterChannel && channel != APIChannel
}

// ParseChannel returns a channel's name as it is stored, which is in lower case.
func ParseChannel(name string) (string, error) {
	channel := strings.ToLower(strings.Join(strings.Fields(name), " "))
	foreign := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune(" -_.", r)
	}
	if channel == "" || utf8.RuneCountInString(channel) > maxChannelLength || strings.ContainsFunc(channel, foreign) {
		return "", fault.New(fault.Invalid,
			"a channel's name has 1 to %d letters, digits, spaces, dots, hyphens or underscores, unlike %.40q", maxChannelLength, name)
	}
	return channel, nil
}
