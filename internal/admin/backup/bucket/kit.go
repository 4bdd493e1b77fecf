package bucket

import (
	"bytes"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"io"

	"filippo.io/age"
	"github.com/pelletier/go-toml/v2"
)

const maxKitBytes = 16 << 10

// Kit is all that it takes to read the backups when the server is gone.
type Kit struct {
	Endpoint  string `json:"endpoint" toml:"endpoint"`
	Region    string `json:"region" toml:"region"`
	Bucket    string `json:"bucket" toml:"bucket"`
	AccessKey string `json:"access_key" toml:"access_key"`
	SecretKey string `json:"secret_key" toml:"secret_key"`
	// EncryptionKey is an age identity.
	EncryptionKey string `json:"encryption_key" toml:"encryption_key"`
}

// NewEncryptionKey makes a key for a [Kit].
func NewEncryptionKey() (string, error) {
	identity, err := age.GenerateHybridIdentity()
	if err != nil {
		return "", err
	}
	return identity.String(), nil
}

// CheckCode is in the kit's file and nowhere else, so whoever types it has that file. It changes with any field.
func (k Kit) CheckCode() string { return digest(fmt.Sprintf("%q", k))[:6] }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base32.NewEncoding("0123456789ABCDEFGHJKMNPQRSTVWXYZ").EncodeToString(sum[:])
}

// File is the kit as its owner keeps it.
func (k Kit) File() []byte {
	fields, _ := toml.Marshal(k) // strings always encode
	return fmt.Appendf(nil, `# Usher recovery kit
#
# Without this file, nobody can read your backups once the server is lost.
# With it, anybody can. Keep it in a password manager or a safe, away from the server.
#
# To restore on a new machine:
#
#     usher restore --kit usher-recovery-kit.txt
#
# Check code: %s

%s`, k.CheckCode(), fields)
}

// ReadKit reads what [Kit.File] wrote. Its errors quote nothing, since the file holds secrets.
func ReadKit(from io.Reader) (k Kit, err error) {
	text, err := io.ReadAll(io.LimitReader(from, maxKitBytes))
	if err != nil {
		return k, err
	}
	err = toml.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &k) // Notepad's byte order mark
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return k, fmt.Errorf("this is not a recovery kit, or its line %d is damaged", line)
	}
	if err != nil {
		return k, errors.New("this is not a recovery kit")
	}
	_, err = k.identity()
	return k, err
}

func (k Kit) identity() (*age.HybridIdentity, error) {
	identity, err := age.ParseHybridIdentity(k.EncryptionKey)
	if err != nil {
		return nil, errors.New("the recovery kit's encryption_key is missing or mistyped")
	}
	return identity, nil
}

// Decrypt reads an object that was fetched by other means.
func (k Kit) Decrypt(object io.Reader) (io.Reader, error) {
	identity, err := k.identity()
	if err != nil {
		return nil, err
	}
	return age.Decrypt(object, identity)
}
