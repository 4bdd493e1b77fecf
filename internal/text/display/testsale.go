package display

// The words that set a sale through a test account apart.
const (
	TestMark   = "TEST: NOT A REAL TICKET"
	TestNotice = "This is a test sale: no money was paid, and its tickets are not real ones."
)
