package catalog

// OnConflict makes [Changes] an import, which applies only what differs from the last import of the same thing.
// It says what becomes of a conflict: a value that has been changed both in the changes and by an edit since then.
type OnConflict string

// The answers.
const (
	// RefuseConflicts refuses the changes, with a [Problem] in [ConflictField] for each thing in conflict.
	RefuseConflicts OnConflict = "refuse"
	// OverwriteEdits takes the imported value.
	OverwriteEdits OnConflict = "overwrite"
	// KeepEdits keeps the stored value.
	KeepEdits OnConflict = "keep"
)

// ConflictField is the Field of a [Problem] that [OnConflict] settles.
const ConflictField = "conflict"
