// Command server is the other end of http.sh. It listens on loopback only, writes its certificates and its
// log of requests to the current folder, and prints its addresses.
package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"math/big"
	"net"
	"net/http"
	"os"
	"time"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func writePEM(path, kind string, bytes []byte) {
	check(os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: bytes}), 0o600))
}

// certify writes NAME.pem and NAME.key. Without an issuer, it makes an authority.
func certify(name string, issuer *tls.Certificate) *tls.Certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		SerialNumber:          big.NewInt(time.Now().UnixNano()),
		Subject:               pkix.Name{CommonName: name},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().Add(time.Hour),
		IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA:                  issuer == nil,
		BasicConstraintsValid: true,
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der := must(x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey))
	writePEM(name+".pem", "CERTIFICATE", der)
	writePEM(name+".key", "PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key)))
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: must(x509.ParseCertificate(der))}
}

func routes() http.Handler {
	profile := must(os.ReadFile("cpu-before.pb.gz"))
	meeting := make(chan struct{})
	mux := http.NewServeMux()

	mux.Handle("/", http.FileServer(http.Dir(".")))
	// Like many real servers, it passes the query on.
	mux.HandleFunc("/redirect", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("to")+"?signature=granted&"+r.URL.RawQuery, http.StatusFound)
	})
	mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	mux.HandleFunc("/stall", func(w http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/cut", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(profile)))
		w.Write(profile[:100])
	})
	mux.HandleFunc("/huge", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "10000000000")
	})
	mux.HandleFunc("/refuse", func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "no entry\r\nfor "+r.Header.Get("X-Key")+" "+r.FormValue("token"), http.StatusForbidden)
	})
	mux.HandleFunc("/gateway", func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "<html>\n<body><h1>No upstream</h1></body></html>", http.StatusBadGateway)
	})
	// It answers only when two requests wait at once.
	mux.HandleFunc("/meet", func(w http.ResponseWriter, r *http.Request) {
		select {
		case meeting <- struct{}{}:
		case <-meeting:
		case <-r.Context().Done():
		}
		w.Write(profile)
	})
	return mux
}

// serve logs each request to NAME.log.
func serve(name string, listener net.Listener, handler http.Handler) {
	requests := must(os.OpenFile(name+".log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	server := http.Server{ErrorLog: log.New(io.Discard, "", 0)}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		fmt.Fprintf(requests, "%s login=%s:%s %v\n", r.RequestURI, user, password, r.Header)
		handler.ServeHTTP(w, r)
	})
	go func() { check(server.Serve(listener)) }()
	fmt.Print(listener.Addr(), " ")
}

func loopback() net.Listener {
	return must(net.Listen("tcp", "127.0.0.1:0"))
}

func main() {
	authority := certify("ca", nil)
	own := []tls.Certificate{*certify("server", authority)}
	certify("client", authority)
	trusted := x509.NewCertPool()
	trusted.AddCert(authority.Leaf)
	mutual := &tls.Config{Certificates: own, ClientCAs: trusted, ClientAuth: tls.RequireAndVerifyClientCert}

	handler := routes()
	serve("plain", loopback(), handler)
	serve("other", loopback(), handler)
	serve("secure", tls.NewListener(loopback(), &tls.Config{Certificates: own}), handler)
	serve("mutual", tls.NewListener(loopback(), mutual), handler)
	serve("socket", must(net.Listen("unix", "server.sock")), handler)
	fmt.Println()
	select {}
}
