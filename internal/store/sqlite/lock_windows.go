package sqlite

// KeepLock does nothing, since closing one handle of a file leaves the locks of the others.
func (*DB) KeepLock() error { return nil }
