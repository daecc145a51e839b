// After proto/parca/query/v1alpha1/query.proto, pkg/parcacol and pkg/server of parca-dev/parca.
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const gatewayLimit = 4 << 20

var parcaTypes = map[string]string{
	"cpu":       "parca_agent:samples:count:cpu:nanoseconds:delta",
	"heap":      "memory:inuse_space:bytes:space:bytes",
	"goroutine": "goroutine:goroutine:count:goroutine:count",
}

// Scraped from a target that has gone, so "cpu" has two meanings.
const parcaScraped = "process_cpu:cpu:nanoseconds:cpu:nanoseconds:delta"

var parcaFields = map[string]string{
	"types":             " start end ",
	"labels":            " start end profile_type ",
	"labels/job/values": " start end profile_type ",
	"query_range":       " start end query step ",
	"query":             " mode reportType merge.query merge.start merge.end ",
}

type status struct {
	code    int
	message string
}

var httpStatus = map[int]int{3: 400, 5: 404, 8: 429}

func parcaLabels(s stream) map[string]string {
	return map[string]string{"job": s.service, "pod": s.pod}
}

func parca(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc") {
		grpcWeb(w, r)
		return
	}
	if !strings.HasPrefix(r.URL.Path, "/api/") {
		http.NotFound(w, r)
		return
	}
	requests.Println(r.URL.Path, r.URL.Query())
	if answer, failure := gateway(r); failure != nil {
		reply(w, httpStatus[failure.code], object{"code": failure.code, "message": failure.message, "details": []int{}})
	} else {
		reply(w, 200, answer)
	}
}

func gateway(r *http.Request) (object, *status) {
	method, form := strings.TrimPrefix(r.URL.Path, "/api/profiles/"), r.URL.Query()
	if parcaFields[method] == "" || r.Method != "GET" {
		return nil, &status{5, "Not Found"}
	}
	for name := range form {
		if !strings.Contains(parcaFields[method], " "+name+" ") {
			return nil, &status{3, "unknown field " + name}
		}
	}
	prefix := ""
	if method == "query" {
		prefix = "merge."
	}
	start, badStart := time.Parse(time.RFC3339Nano, form.Get(prefix+"start"))
	end, badEnd := time.Parse(time.RFC3339Nano, form.Get(prefix+"end"))
	if badStart != nil || badEnd != nil || !end.After(start) {
		return nil, &status{3, "end: start timestamp must be before end; start: cannot be blank."}
	}
	from, to := start.UnixMilli(), end.UnixMilli()
	switch method {
	case "types":
		return typesOfParca(), nil
	case "query_range":
		return seriesOfParca(form, from, to)
	case "query":
		if form.Get("mode") != "MODE_MERGE" || form.Get("reportType") != "REPORT_TYPE_PPROF" {
			return nil, &status{3, "options: invalid option for mode."}
		}
		pprof, failure := mergeParca(form.Get("merge.query"), from, to)
		if len(pprof) > gatewayLimit {
			failure = &status{8, fmt.Sprintf("grpc: received message larger than max (%d vs. %d)", len(pprof), gatewayLimit)}
		}
		return object{"pprof": pprof, "total": "0", "filtered": "0"}, failure
	}
	chosen, _, failure := selectParca(form.Get("profile_type")+"{}", from, to)
	if method == "labels" {
		return object{"labelNames": listLabels(chosen, parcaLabels, ""), "warnings": []int{}}, failure
	}
	return object{"labelValues": listLabels(chosen, parcaLabels, "job"), "warnings": []int{}}, failure
}

func typesOfParca() object {
	var types []object
	for _, id := range []string{parcaTypes["heap"], parcaScraped, parcaTypes["goroutine"], parcaTypes["cpu"]} {
		p := strings.Split(id, ":")
		types = append(types, object{"name": p[0], "sampleType": p[1], "sampleUnit": p[2], "periodType": p[3], "periodUnit": p[4], "delta": len(p) == 6})
	}
	return object{"types": types}
}

// Counts of samples come back as time, which the second result says.
func selectParca(query string, from, to int64) ([]stream, string, *status) {
	id, selector, _ := strings.Cut(query, "{")
	chosen, ok := choose("{"+selector, parcaLabels)
	if !ok {
		return nil, "", &status{3, "failed to parse query"}
	}
	if parts := strings.Count(id, ":") + 1; parts != 5 && parts != 6 {
		return nil, "", &status{3, "profile-type selection must be of the form <name>:<sample-type>:<sample-unit>:<period-type>:<period-unit>(:delta)"}
	}
	chosen = filter(chosen, func(s stream) bool { return parcaTypes[s.kind] == id && s.isIn(from, to) })
	return chosen, strings.Replace(id, "samples:count", "cpu:nanoseconds", 1), nil
}

// Without either end. Steps count from 1970, and of snapshots each has only its first.
func seriesOfParca(form url.Values, from, to int64) (object, *status) {
	chosen, id, failure := selectParca(form.Get("query"), from, to)
	length, bad := time.ParseDuration(form.Get("step"))
	if failure == nil && (bad != nil || length < time.Second) {
		failure = &status{3, "parsing field \"step\""}
	}
	if failure != nil {
		return nil, failure
	}
	step, isDelta := length.Milliseconds(), strings.HasSuffix(id, ":delta")
	var series []object
	for _, s := range chosen {
		sums, last := map[int64]int64{}, int64(-1)
		s.each(from+1, to-1, func(date int64, p profile) {
			if isDelta {
				sums[date/step*step] += p.total()
			} else if date/step != last {
				sums[date], last = p.total(), date/step
			}
		})
		var samples []object
		for _, date := range sortedKeys(sums) {
			samples = append(samples, object{"timestamp": time.UnixMilli(date).UTC().Format(time.RFC3339Nano), "value": strconv.FormatInt(sums[date], 10)})
		}
		if samples != nil {
			series = append(series, object{"labelset": object{"labels": []object{{"name": "pod", "value": s.pod}}}, "samples": samples})
		}
	}
	if series == nil {
		return nil, &status{5, "No data found for the query, try a different query or time range or no data has been written to be queried yet."}
	}
	return object{"series": series}, nil
}

// The service "wide" has a large profile.
func mergeParca(query string, from, to int64) ([]byte, *status) {
	chosen, id, failure := selectParca(query, from, to)
	if failure != nil {
		return nil, failure
	}
	m := encodeProfile(merge(chosen, from, to), id, from, 0)
	if len(chosen) == 1 && chosen[0].service == "wide" {
		for noise := make([]byte, 1<<16); len(m) < gatewayLimit+len(noise); m = m.bytes(6, noise) {
			rand.Read(noise)
		}
	}
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	writer.Write(m)
	writer.Close()
	return packed.Bytes(), nil
}

func frame(flags byte, data []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{flags}, uint32(len(data))), data...)
}

func queryByGRPC(r *http.Request) ([]byte, *status) {
	body, _ := io.ReadAll(r.Body)
	if r.Method != "POST" || r.URL.Path != "/parca.query.v1alpha1.QueryService/Query" ||
		r.Header.Get("Content-Type") != "application/grpc-web+proto" {
		return nil, &status{12, "unknown method"}
	}
	if len(body) < 5 || !bytes.Equal(frame(0, body[5:]), body) {
		return nil, &status{13, "bad frame"}
	}
	request, ok := decode(body[5:], "n-b-n")
	options, hasOptions := decode([]byte(request.texts[3]), "bbb")
	start, hasStart := decode([]byte(options.texts[2]), "nn")
	end, hasEnd := decode([]byte(options.texts[3]), "nn")
	from, to := start.numbers[1]*second+start.numbers[2]/1e6, end.numbers[1]*second+end.numbers[2]/1e6
	if !ok || !hasOptions || !hasStart || !hasEnd || request.numbers[1] != 2 || request.numbers[5] != 1 || from == 0 || to <= from {
		return nil, &status{3, "options: invalid option for mode."}
	}
	if to-from > day {
		return nil, &status{8, "grpc: trying to send message larger than max (70000000 vs. 67108864)"}
	}
	return mergeParca(options.texts[1], from, to)
}

// A failure has its status in the headers, and no body.
func grpcWeb(w http.ResponseWriter, r *http.Request) {
	requests.Println(r.URL.Path)
	w.Header().Set("Content-Type", "application/grpc-web+proto")
	pprof, failure := queryByGRPC(r)
	if failure != nil {
		w.Header().Set("Grpc-Status", strconv.Itoa(failure.code))
		w.Header().Set("Grpc-Message", url.PathEscape(failure.message))
		return
	}
	w.Write(frame(0, message{}.bytes(6, pprof)))
	w.Write(frame(0x80, []byte("grpc-status: 0\r\n")))
}
