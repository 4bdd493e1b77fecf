package booking

// Metadata is what a program notes on an order, such as its own number for it. Usher does nothing with it but keep it.
type Metadata map[string]string

// The limits of [Metadata]. Lengths are in characters.
const (
	MaxMetadataKeys        = 20
	MaxMetadataKeyLength   = 40
	MaxMetadataValueLength = 500
)
