package display

import (
	"bytes"
	"encoding/json"
)

// TicketMembers has the JSON members that hold seats, each with the one that takes its place at an unreserved show.
var TicketMembers = map[string]string{"seat": "ticket", "seats": "tickets", "seats_before": "tickets_before"}

// WithoutSeats moves the ids of tickets in compact JSON out of the members that are for seats, into their [TicketMembers].
// It works on the encoding, so that it covers every answer and costs those with real seats one search.
func WithoutSeats(encoded []byte) []byte {
	ticket := []byte(`"ticket-`)
	if !bytes.Contains(encoded, ticket) {
		return encoded
	}
	out := make([]byte, 0, len(encoded)+64)
	for {
		start := bytes.Index(encoded, []byte(`"metadata":{`))
		if start < 0 {
			return appendRenamed(out, encoded, ticket)
		}
		// The keys of metadata are a caller's own, and stay as they are.
		object := start + len(`"metadata":`)
		decoder := json.NewDecoder(bytes.NewReader(encoded[object:]))
		_ = decoder.Decode(new(json.RawMessage)) // it has just been encoded
		end := object + int(decoder.InputOffset())
		out, encoded = append(appendRenamed(out, encoded[:start], ticket), encoded[start:end]...), encoded[end:]
	}
}

func appendRenamed(out, encoded, ticket []byte) []byte {
	for {
		start := bytes.Index(encoded, []byte(`"seat`))
		if start < 0 {
			return append(out, encoded...)
		}
		// Within a string the closing quote would be escaped, and so the name be no member's.
		name, value, _ := bytes.Cut(encoded[start+1:], []byte(`"`))
		out, encoded = append(out, encoded[:start+1]...), encoded[start+1+len(name):]
		renamed := TicketMembers[string(name)]
		switch {
		case renamed != "" && bytes.HasPrefix(value, []byte(`:"ticket-`)):
			out = append(out, renamed...)
		case renamed != "" && bytes.HasPrefix(value, []byte(`:["ticket-`)) && allTickets(value, ticket):
			out = append(append(append(out, name...), `":[],"`...), renamed...)
		default:
			out = append(out, name...)
		}
	}
}

func allTickets(list, ticket []byte) bool {
	list, _, _ = bytes.Cut(list, []byte("]"))
	return bytes.Count(list, ticket) == bytes.Count(list, []byte(","))+1
}
