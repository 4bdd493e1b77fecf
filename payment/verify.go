package payment

import "context"

// Verifiable is a [Provider] that can ask its service whether that accepts its keys, without making anything there.
type Verifiable interface {
	Verify(ctx context.Context) error
}
