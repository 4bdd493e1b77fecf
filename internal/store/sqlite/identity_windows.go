package sqlite

import (
	"context"
	"fmt"
	"os"
	"syscall"
)

// Identity implements [sqldb.DB] by the file's index on its volume, which a rename keeps.
func (db *DB) Identity(context.Context) (string, error) {
	file, err := os.Open(db.path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	err = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info)
	return fmt.Sprintf("%d/%d/%d", info.VolumeSerialNumber, info.FileIndexHigh, info.FileIndexLow), err
}
