package main

import (
	"crypto/x509"
	"encoding/binary"
	"encoding/json"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testprogram"
)

// authority is a Pebble on loopback, for which every name leads to two forwarders: "ports 443 and 80".
type authority struct {
	*testprogram.Server
	// flags point usher serve at it.
	flags []string
	// roots verify what it issues.
	roots *x509.CertPool
	// secure and plain are the addresses that its checks are forwarded to, if any.
	secure, plain atomic.Value
}

func startAuthority(t *testing.T) *authority {
	program, folder, a := testdb.Need(t, "USHER_TEST_PEBBLE", "Pebble"), t.TempDir(), &authority{roots: x509.NewCertPool()}
	write := func(name string, content []byte) string {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(folder, name)
	}
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	defer lender.Close()
	certificate := write("cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))
	key := testkit.Get(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))

	// Pebble does not say which port it got, so it is given two that were free a moment ago.
	one, two := listen(t, nil), listen(t, nil)
	directory, management := one.Addr().String(), two.Addr().String()
	config := write("config.json", testkit.Get(json.Marshal(map[string]any{"pebble": map[string]any{
		"listenAddress": directory, "managementListenAddress": management, "keyAlgorithm": "ecdsa",
		"certificate": certificate, "privateKey": write("key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
		"tlsPort":  listen(t, forward(&a.secure)).Addr().(*net.TCPAddr).Port,
		"httpPort": listen(t, forward(&a.plain)).Addr().(*net.TCPAddr).Port,
	}})))
	command := exec.Command(program, "-config", config, "-dnsserver", listen(t, resolveToLoopback).Addr().String())
	command.Env = []string{"PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0"}
	one.Close()
	two.Close()
	a.Server = testprogram.Start(t, command)
	testkit.Eventually(t, "Pebble answered", func() bool {
		_, up := fetch(lender.Client(), "https://"+directory+"/dir")
		root, _ := fetch(lender.Client(), "https://"+management+"/roots/0")
		return up != nil && a.roots.AppendCertsFromPEM([]byte(root))
	})
	a.flags = []string{"--acme-directory", "https://" + directory + "/dir", "--acme-roots", certificate}
	return a
}

// fetched is an answer whose body has been read and closed.
type fetched struct{ http.Response }

// fetch returns the error's text and no answer if there was none.
func fetch(client *http.Client, url string) (string, *fetched) {
	answer, err := client.Get(url)
	if err != nil {
		return err.Error(), nil
	}
	defer answer.Body.Close()
	return string(testkit.Get(io.ReadAll(answer.Body))), &fetched{*answer}
}

func listen(t *testing.T, serve func(net.Conn)) net.Listener {
	listener := testkit.Get(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	go func() {
		for serve != nil {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				serve(conn)
			}()
		}
	}()
	return listener
}

func forward(to *atomic.Value) func(net.Conn) {
	return func(conn net.Conn) {
		address, set := to.Load().(string)
		if !set {
			return
		}
		if onward, err := net.Dial("tcp", address); err == nil {
			defer onward.Close()
			go func() { _, _ = io.Copy(conn, onward) }() // either side may hang up
			_, _ = io.Copy(onward, conn)
		}
	}
}

// resolveToLoopback answers one DNS query over TCP.
func resolveToLoopback(conn net.Conn) {
	var size uint16
	var m dnsmessage.Message
	if binary.Read(conn, binary.BigEndian, &size) != nil || m.Unpack(testkit.Get(io.ReadAll(io.LimitReader(conn, int64(size))))) != nil {
		return
	}
	m.Response, m.Additionals = true, nil
	if q := m.Questions[0]; q.Type == dnsmessage.TypeA {
		m.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
		}}
	}
	reply := testkit.Get(m.Pack())
	_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(reply))), reply...)) // the asker reports a failure
}
