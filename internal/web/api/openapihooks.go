package api

import (
	"reflect"
	"slices"

	"github.com/usher-cinema/usher/notify/sms"
	"github.com/usher-cinema/usher/notify/webhook"
)

const webhookGroup = "Outgoing webhooks"

// webhookHeaders are those of Standard Webhooks.
var webhookHeaders = []parameter{
	{"webhook-id", "The same in every attempt, so that a repeat can be dropped"},
	{"webhook-timestamp", "When this attempt was made, in Unix seconds"},
	{"webhook-signature", "For each secret, v1, and then the base64 HMAC-SHA256 of id.timestamp.body. Spaces separate them"},
}

// webhooks describes the requests that Usher makes.
func (d *spec) webhooks() object {
	event := d.webhook("receiveEvent", "Hear of an event", reflect.TypeFor[webhook.Payload](),
		"It comes at least once, with the booking or order. An answer of 410 disables the endpoint. "+
			"Later releases may add types, so ignore those that you do not know.")
	usual, others := webhook.Types()
	kind := d.schemas["WebhookPayload"].Properties["type"].TypeObject
	for _, name := range slices.Concat(usual, others) {
		kind.Enum = append(kind.Enum, string(name))
	}
	text := d.webhook("sendText", "Send a text message", reflect.TypeFor[sms.Payload](),
		"It comes only to the endpoint that is set as the gateway for texts. An answer of 410 gives up this text alone.")
	return object{"event": event, "text": text}
}

func (d *spec) webhook(id, summary string, payload reflect.Type, description string) object {
	var headers []object
	for _, header := range webhookHeaders {
		headers = append(headers, header.describe("header", true))
	}
	return object{"post": object{
		"operationId": id, "summary": summary, "description": description, "tags": []string{webhookGroup},
		"security": []object{}, "parameters": headers,
		"requestBody": object{"required": true, "content": d.content(body{mediaJSON, payload})},
		"responses": object{
			"2XX":     object{"description": "Received"},
			"410":     object{"description": "Gone: it is not tried again"},
			"default": object{"description": "It is tried again later, after any Retry-After"},
		},
	}}
}
