package main

import (
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime/pprof"
	"time"

	"example.com/demo/index"
)

// As in serve.go, the flag does the work itself.
func init() {
	flag.Func("search", "profile a search service under load, and write this `file`", profileSearch)
}

// searcher answers queries over HTTP. It has two common faults, for Findings to show.
type searcher struct {
	entries []entry
	segment *index.Segment
}

type answer struct {
	Hits  int      `json:"hits"`
	Lines []string `json:"lines"`
}

// highlight marks a word in one line of the answer.
func highlight(line, word string) string {
	pattern := regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(word) + `\b`)
	return pattern.ReplaceAllString(line, "<b>$0</b>")
}

func (s *searcher) find(word string) answer {
	found := answer{Hits: s.segment.Search(word, 1)}
	for _, e := range s.entries[:50] {
		found.Lines = append(found.Lines, highlight(e.message, word))
	}
	return found
}

func respond(w http.ResponseWriter, found answer) {
	w.Header().Set("Content-Encoding", "gzip")
	packer := gzip.NewWriter(w)
	check(json.NewEncoder(packer).Encode(found))
	check(packer.Close())
}

func (s *searcher) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	respond(w, s.find(r.FormValue("q")))
}

// ask stands in for the service's users.
func ask(url, word string) {
	reply, err := http.Get(fmt.Sprintf("%s/?q=%s", url, word))
	check(err)
	_, err = io.Copy(io.Discard, reply.Body)
	check(err)
	check(reply.Body.Close())
}

func profileSearch(path string) error {
	ix := indexer{random: rand.New(rand.NewSource(1))}
	entries := parse(ix.fetch(1500))
	server := httptest.NewServer(&searcher{entries, ix.build(entries)})
	words := []string{"timeout", "cache", "login", "retry"}

	file := create(path)
	check(pprof.StartCPUProfile(file))
	for i, start := 0, time.Now(); time.Since(start) < 10*time.Second; i++ {
		ask(server.URL, words[i%len(words)])
	}
	pprof.StopCPUProfile()
	check(file.Close())
	os.Exit(0)
	return nil
}
