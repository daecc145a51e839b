// After api/querier/v1/querier.proto, pkg/frontend and pkg/validation of grafana/pyroscope.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"
)

const mostNodes = 8

var pyroscopeTypes = map[string]string{
	"cpu":       "process_cpu:cpu:nanoseconds:cpu:nanoseconds",
	"heap":      "memory:inuse_space:bytes:space:bytes",
	"goroutine": "goroutines:goroutine:count:goroutine:count",
}

// Listed beside the first, as Go's are.
const pyroscopeSamples = "process_cpu:samples:count:cpu:nanoseconds"

var pyroscopeFields = map[string]string{
	"ProfileTypes": " start end ",
	"LabelNames":   " start end matchers ",
	"LabelValues":  " start end matchers name ",
	"SelectSeries": " start end profileTypeID labelSelector groupBy step ",
}

type pyroscopeRequest struct {
	Start, End                         int64
	Name, ProfileTypeID, LabelSelector string
	Matchers, GroupBy                  []string
	Step                               float64
}

func pyroscopeLabels(s stream) map[string]string {
	return map[string]string{"service_name": s.service, "pod": s.pod, "__profile_type__": pyroscopeTypes[s.kind]}
}

func parsePyroscope(method string, body []byte) (request pyroscopeRequest, ok bool) {
	if method == "SelectMergeProfile" {
		f, ok := decode(body, "bbnn")
		return pyroscopeRequest{ProfileTypeID: f.texts[1], LabelSelector: f.texts[2], Start: f.numbers[3], End: f.numbers[4]}, ok
	}
	var members object
	ok = json.Unmarshal(body, &members) == nil && json.NewDecoder(bytes.NewReader(body)).Decode(&request) == nil
	for name := range members {
		ok = ok && strings.Contains(pyroscopeFields[method], " "+name+" ")
	}
	return request, ok
}

func pyroscope(w http.ResponseWriter, r *http.Request) {
	method, wanted := path.Base(r.URL.Path), "application/json"
	if method == "SelectMergeProfile" {
		wanted = "application/proto"
	} else if pyroscopeFields[method] == "" {
		http.NotFound(w, r)
		return
	}
	if r.Method != "POST" {
		w.WriteHeader(405)
		return
	}
	if r.Header.Get("Content-Type") != wanted {
		w.WriteHeader(415)
		return
	}
	body, _ := io.ReadAll(r.Body)
	request, ok := parsePyroscope(method, body)
	requests.Println(method, request.Start, request.End, request.ProfileTypeID+request.LabelSelector)
	chosen, complaint := selectPyroscope(method, &request)
	if !ok {
		complaint = "unmarshal message"
	}
	if complaint != "" {
		reply(w, 400, object{"code": "invalid_argument", "message": complaint})
	} else if method == "SelectMergeProfile" {
		w.Header().Set("Content-Type", wanted)
		w.Write(mergePyroscope(chosen, request))
	} else {
		reply(w, 200, answerPyroscope(method, chosen, request))
	}
}

func selectPyroscope(method string, request *pyroscopeRequest) ([]stream, string) {
	if request.Start == 0 || request.End == 0 {
		return nil, "missing time range in the query"
	}
	if request.Start > request.End {
		return nil, "query start time is after end time"
	}
	oldest := time.Now().UnixMilli() - 7*day
	if request.End < oldest {
		return nil, ""
	}
	if request.Start < oldest {
		request.Start = oldest
	}
	if length := request.End - request.Start; length > day {
		return nil, fmt.Sprintf("the query time range exceeds the limit (max_query_length, actual: %s, limit: 1d)",
			time.Duration(length)*time.Millisecond)
	}
	selects, selector := strings.HasPrefix(method, "Select"), "{}"
	if parts := strings.Count(request.ProfileTypeID, ":") + 1; selects && parts != 5 && parts != 6 {
		return nil, "profile-type selection must be of the form <name>:<sample-type>:<sample-unit>:<period-type>:<period-unit>(:delta)"
	}
	if method == "SelectSeries" && request.Step <= 0 {
		return nil, "step must be non-zero"
	}
	if selects {
		selector = request.LabelSelector
	} else if len(request.Matchers) > 0 {
		selector = request.Matchers[0]
	}
	selector = strings.Replace(selector, pyroscopeSamples, pyroscopeTypes["cpu"], 1)
	chosen, ok := choose(selector, pyroscopeLabels)
	if !ok {
		return nil, "failed to parse label selector"
	}
	return filter(chosen, func(s stream) bool {
		return s.isIn(request.Start, request.End) && (!selects || pyroscopeTypes[s.kind] == request.ProfileTypeID)
	}), ""
}

// The limit on nodes is one that the operator has turned on.
func mergePyroscope(chosen []stream, request pyroscopeRequest) message {
	p := merge(chosen, request.Start, request.End)
	if len(p) == 0 {
		return nil
	}
	if len(p) > mostNodes {
		total := p.total()
		for _, name := range sortedKeys(p) {
			if p[name] < total/mostNodes {
				p["other"] += p[name]
				delete(p, name)
			}
		}
	}
	period := map[string]int64{"cpu": 1e9, "heap": 512 * 1024, "goroutine": 1}[chosen[0].kind]
	return encodeProfile(p, request.ProfileTypeID, request.End, period)
}

// Empty lists and zeros are left out, and 64-bit integers are quoted.
func answerPyroscope(method string, chosen []stream, request pyroscopeRequest) object {
	switch {
	case len(chosen) == 0:
		return object{}
	case method == "ProfileTypes":
		var types []object
		for _, id := range append(listLabels(chosen, pyroscopeLabels, "__profile_type__"), pyroscopeSamples) {
			p := strings.Split(id, ":")
			types = append(types, object{"ID": id, "name": p[0], "sampleType": p[1], "sampleUnit": p[2], "periodType": p[3], "periodUnit": p[4]})
		}
		return object{"profileTypes": types}
	case method == "SelectSeries":
		return object{"series": seriesOfPyroscope(chosen, request)}
	}
	return object{"names": listLabels(chosen, pyroscopeLabels, request.Name)}
}

// Points are at the start and each step after it, up to the end. Each has the step that leads up to it.
func seriesOfPyroscope(chosen []stream, request pyroscopeRequest) (series []object) {
	step := int64(request.Step * second)
	sums, labels := map[string]map[int64]int64{}, map[string][]object{}
	for _, s := range chosen {
		var group []object
		for _, name := range request.GroupBy {
			group = append(group, object{"name": name, "value": pyroscopeLabels(s)[name]})
		}
		key := fmt.Sprint(group)
		s.each(request.Start-step+1, request.End, func(date int64, p profile) {
			if point := request.Start + (date-request.Start+step-1)/step*step; point <= request.End {
				if sums[key] == nil {
					sums[key], labels[key] = map[int64]int64{}, group
				}
				sums[key][point] += p.total()
			}
		})
	}
	for _, key := range sortedKeys(sums) {
		var points []object
		for _, date := range sortedKeys(sums[key]) {
			points = append(points, object{"value": float64(sums[key][date]), "timestamp": strconv.FormatInt(date, 10)})
		}
		one := object{"points": points}
		if labels[key] != nil {
			one["labels"] = labels[key]
		}
		series = append(series, one)
	}
	return series
}
