package main

import (
	"flag"
	"fmt"
	"net"
	"net/http"
	_ "net/http/pprof"
	"runtime"
	"sync"
	"time"
)

// The flag does the serving itself, since the recorded profiles refer to the lines of main.go.
func init() {
	flag.Func("listen", "serve net/http/pprof on this `address` until stopped", serve)
}

type service struct {
	lock     sync.Mutex
	sessions [][]byte
}

// leak keeps a session and a goroutine for good, up to a limit.
func (s *service) leak() {
	for i := 0; i < 5000; i++ {
		s.sessions = append(s.sessions, make([]byte, 64<<10))
		go awaitReply(make(chan struct{}))
		runtime.GC() // a heap profile describes the last finished collection
		time.Sleep(500 * time.Millisecond)
	}
}

func awaitReply(reply chan struct{}) {
	<-reply
}

// contend uses some CPU, and holds a lock that others want.
func (s *service) contend() {
	var ix indexer
	for {
		s.lock.Lock()
		for start := time.Now(); time.Since(start) < 5*time.Millisecond; {
			ix.alert(ix.build(parse([]byte("WARN upstream timeout"))))
		}
		time.Sleep(20 * time.Millisecond)
		s.lock.Unlock()
	}
}

func serve(address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	runtime.MemProfileRate = 2 << 10 // so that the first leaked session is sure to show
	runtime.SetBlockProfileRate(1)
	runtime.SetMutexProfileFraction(1)

	var s service
	go s.leak()
	go s.contend()
	go s.contend()
	fmt.Printf("http://%s/debug/pprof/\n", listener.Addr())
	return http.Serve(listener, nil)
}
