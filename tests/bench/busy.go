// Writes an execution trace of a busy HTTP server and its clients: busy BYTES >FILE.
package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime/trace"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const clients, workers, jobsInRequest = 32, 16, 30

type countingWriter struct {
	io.Writer
	written atomic.Int64
}

func (writer *countingWriter) Write(bytes []byte) (int, error) {
	writer.written.Add(int64(len(bytes)))
	return writer.Writer.Write(bytes)
}

func work(jobs <-chan chan int, lock *sync.Mutex) {
	for reply := range jobs {
		lock.Lock()
		reply <- 1
		lock.Unlock()
	}
}

func ask(client *http.Client, url string) {
	for {
		response, err := client.Get(url)
		check(err)
		_, err = io.Copy(io.Discard, response.Body)
		check(err)
		check(response.Body.Close())
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	size, err := strconv.ParseInt(os.Args[1], 10, 64)
	check(err)

	jobs := make(chan chan int)
	var lock sync.Mutex
	for i := 0; i < workers; i++ {
		go work(jobs, &lock)
	}
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, _ *http.Request) {
		reply, sum := make(chan int), 0
		for i := 0; i < jobsInRequest; i++ {
			jobs <- reply
			sum += <-reply
		}
		fmt.Fprint(response, sum)
	}))

	file := bufio.NewWriter(os.Stdout)
	out := &countingWriter{Writer: file}
	check(trace.Start(out))
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	for i := 0; i < clients; i++ {
		go ask(client, server.URL)
	}
	for out.written.Load() < size {
		time.Sleep(time.Millisecond)
	}
	trace.Stop()
	check(file.Flush())
}
