// Command demo indexes made-up service logs and profiles itself doing so.
package main

import (
	"bytes"
	"compress/flate"
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"strings"

	"example.com/demo/index"
)

type entry struct {
	level   string
	message string
}

type indexer struct {
	random   *rand.Rand
	cache    *index.Cache
	archiver *flate.Writer
	hits     int
}

var (
	levels = []string{"INFO", "INFO", "INFO", "DEBUG", "WARN", "ERROR"}
	events = []string{"request served", "cache miss", "upstream timeout", "retry scheduled", "login failed"}
	secret = regexp.MustCompile(`token=[0-9a-f]+`)
)

// fetch stands in for reading a batch of lines from the network.
func (ix *indexer) fetch(lines int) []byte {
	var batch bytes.Buffer
	for i := 0; i < lines; i++ {
		level := levels[ix.random.Intn(len(levels))]
		event := events[ix.random.Intn(len(events))]
		fmt.Fprintf(&batch, "%s %s user%d token=%x\n", level, event, ix.random.Intn(900), ix.random.Uint32())
	}
	return batch.Bytes()
}

func parseLine(line string) entry {
	level, message, _ := strings.Cut(line, " ")
	return entry{level, message}
}

func parse(batch []byte) []entry {
	var entries []entry
	for _, line := range strings.Split(string(batch), "\n") {
		entries = append(entries, parseLine(line))
	}
	return entries
}

func redact(entries []entry) {
	for i := range entries {
		entries[i].message = secret.ReplaceAllString(entries[i].message, "token")
	}
}

func (ix *indexer) build(entries []entry) *index.Segment {
	segment := index.NewSegment()
	for id, e := range entries {
		segment.Add(id, e.level, e.message)
	}
	segment.Seal()
	return segment
}

func (ix *indexer) alert(segment *index.Segment) {
	for _, word := range []string{"timeuot", "faild"} {
		ix.hits += segment.Search(word, 2)
	}
}

func (ix *indexer) archive(batch []byte) {
	var packed bytes.Buffer
	ix.archiver.Reset(&packed)
	_, err := ix.archiver.Write(batch)
	check(err)
	check(ix.archiver.Close())
}

// ingest labels the work done for a tenant. Fetching and archiving are shared costs.
func (ix *indexer) ingest(tenant string, lines int) {
	batch := ix.fetch(lines)
	pprof.Do(context.Background(), pprof.Labels("tenant", tenant), func(context.Context) {
		entries := parse(batch)
		redact(entries)
		segment := ix.build(entries)
		ix.alert(segment)
		ix.cache.Keep(segment)
	})
	ix.archive(batch)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func create(path string) *os.File {
	file, err := os.Create(path)
	check(err)
	return file
}

func main() {
	runtime.MemProfileRate = 64 << 10
	cpuPath := flag.String("cpu", "cpu.pb.gz", "where to write the CPU profile")
	heapPath := flag.String("heap", "heap.pb.gz", "where to write the heap profile")
	rounds := flag.Int("rounds", 200, "batches per tenant")
	flag.Parse()

	archiver, err := flate.NewWriter(nil, flate.DefaultCompression)
	check(err)
	ix := &indexer{random: rand.New(rand.NewSource(1)), cache: index.NewCache(24), archiver: archiver}

	cpu := create(*cpuPath)
	check(pprof.StartCPUProfile(cpu))
	for round := 0; round < *rounds; round++ {
		ix.ingest("acme", 4000)
		ix.ingest("globex", 2000)
		ix.ingest("initech", 500)
	}
	pprof.StopCPUProfile()
	check(cpu.Close())

	// A heap profile describes the last finished collection.
	runtime.GC()
	heap := create(*heapPath)
	check(pprof.WriteHeapProfile(heap))
	check(heap.Close())
	fmt.Printf("%d alerts, %d segments cached\n", ix.hits, ix.cache.Len())
}
