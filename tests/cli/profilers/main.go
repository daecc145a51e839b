// Stand-ins for Pyroscope and Parca on one loopback port, after their .proto files and handlers. They have
// only the methods and encodings that pproftui uses, and refuse a field that the real ones do not know.
//
// It prints its address, a second one that must never see a credential, and the date of the last full hour.
// Each request goes on a line of the file "requests".
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
)

const (
	token  = "s3cret-token"
	tenant = "team-rocket"
)

var requests *log.Logger

func route(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, "/querier.v1.QuerierService/") {
		pyroscope(w, r)
	} else {
		parca(w, r)
	}
}

// As a proxy in front of the server does, and one that is careless with what it repeats.
func secured(w http.ResponseWriter, r *http.Request) {
	_, password, _ := r.BasicAuth()
	given := r.Header.Get("Authorization")
	switch {
	case given != "Bearer "+token && password != token && r.URL.Query().Get("api_key") != token:
		reply(w, 401, object{"message": "invalid credentials: " + given + password + r.URL.Query().Get("api_key")})
	case r.Header.Get("X-Scope-OrgID") == "":
		reply(w, 401, object{"code": "unauthenticated", "message": "no org id"})
	case r.Header.Get("X-Scope-OrgID") != tenant:
		reply(w, 403, object{"message": "no tenant " + r.Header.Get("X-Scope-OrgID")})
	default:
		query := r.URL.Query()
		query.Del("api_key")
		r.URL.RawQuery = query.Encode()
		route(w, r)
	}
}

func withoutSeries(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/SelectSeries") || strings.HasSuffix(r.URL.Path, "/query_range") {
		reply(w, 503, object{"code": "unavailable", "message": "too many outstanding requests"})
	} else {
		route(w, r)
	}
}

func listen() net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	return listener
}

func main() {
	file, err := os.OpenFile("requests", os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	requests = log.New(file, "", 0)
	own, other, mux := listen(), listen(), http.NewServeMux()
	mux.HandleFunc("/", route)
	mux.Handle("/proxy/uid/x/", http.StripPrefix("/proxy/uid/x", http.HandlerFunc(secured)))
	mux.Handle("/busy/", http.StripPrefix("/busy", http.HandlerFunc(withoutSeries)))
	mux.HandleFunc("/login/", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<html>Sign in, ", r.Header.Get("Authorization"), "</html>")
	})
	mux.HandleFunc("/moved/", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://"+other.Addr().String()+strings.TrimPrefix(r.RequestURI, "/moved"), 307)
	})
	go http.Serve(other, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Println("other:", r.RequestURI, r.Header)
		route(w, r)
	}))
	fmt.Println(own.Addr(), other.Addr(), hour/1000)
	log.Fatal(http.Serve(own, mux))
}
