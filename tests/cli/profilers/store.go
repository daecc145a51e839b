package main

import (
	"regexp"
	"sort"
	"strconv"
	"strings"
	"time"
)

// Dates are in milliseconds.
const (
	second = 1000
	minute = 60 * second
	day    = 24 * 60 * minute
	often  = 15 * second
	mega   = 1 << 20
)

var hour = time.Now().Truncate(time.Hour).UnixMilli()

// Values by the function that main.main calls.
type profile map[string]int64

// One process's profiles of one kind, which come every 15 seconds.
type stream struct {
	kind, service, pod string
	from, until        int64
	at                 func(date int64) profile
}

// A deploy half an hour before the hour adds main.encode, and main.compact runs for two minutes before that.
func shopCPU(date int64) profile {
	p := profile{"main.serve": 1010e6}
	if date >= hour-30*minute {
		p["main.encode"] = 490e6
	}
	if date >= hour-50*minute && date < hour-48*minute {
		p["main.compact"] = 9000e6
	}
	return p
}

func shopHeap(date int64) profile {
	p := profile{"main.cache": 100 * mega}
	if date >= hour-60*minute {
		p["main.leak"] = (date - hour + 60*minute) / minute * mega
	}
	return p
}

func wideCPU(int64) profile {
	p := profile{"main.hot": 800e6}
	for i := 0; i < 20; i++ {
		p["main.cold"+strconv.Itoa(i)] = 10e6
	}
	return p
}

func always(p profile) func(int64) profile {
	return func(int64) profile { return p }
}

const never = 1 << 60

var streams = []stream{
	{"cpu", "shop", "web-1", hour - 9*day + 2*second, never, shopCPU},
	{"cpu", "shop", "web-2", hour - 9*day + 9*second, never, shopCPU},
	{"heap", "shop", "web-1", hour - 9*day + 2*second, never, shopHeap},
	{"heap", "shop", "web-2", hour - 9*day + 9*second, never, shopHeap},
	{"cpu", "cart", "cart-1", hour - 20*minute + second, never, always(profile{"main.add": 1500e6})},
	// One pod replaces the other.
	{"goroutine", "cart", "cart-0", hour - day + second, hour - 20*minute, always(profile{"main.wait": 40})},
	{"goroutine", "cart", "cart-1", hour - 20*minute + second, never, always(profile{"main.wait": 10})},
	{"cpu", "wide", "wide-1", hour - day + second, never, wideCPU},
	{"cpu", "odd \"na&me\" #1 100%25", "odd-1", hour - day + second, never, always(profile{"main.odd": 1e9})},
}

func (s stream) each(from, to int64, visit func(date int64, p profile)) {
	date := s.from
	if from > date {
		date += (from - date + often - 1) / often * often
	}
	for ; date <= to && date < s.until && date <= time.Now().UnixMilli(); date += often {
		visit(date, s.at(date))
	}
}

func (s stream) isIn(from, to int64) bool {
	return s.from <= to && s.until > from && from <= time.Now().UnixMilli()
}

func (p profile) total() (sum int64) {
	for _, value := range p {
		sum += value
	}
	return sum
}

func merge(chosen []stream, from, to int64) profile {
	sum := profile{}
	for _, s := range chosen {
		s.each(from, to, func(_ int64, p profile) {
			for name, value := range p {
				sum[name] += value
			}
		})
	}
	return sum
}

var matcher = regexp.MustCompile(`^\s*([a-zA-Z_]\w*)\s*(=~|!~|!=|=)\s*("(?:[^"\\]|\\.)*"|'[^']*')\s*(,|$)`)

// The streams that match a selector in Prometheus's syntax; false if it is none.
func choose(selector string, labelsOf func(stream) map[string]string) ([]stream, bool) {
	if !strings.HasPrefix(selector, "{") || !strings.HasSuffix(selector, "}") {
		return nil, false
	}
	chosen := streams
	for rest := selector[1 : len(selector)-1]; rest != ""; {
		parts := matcher.FindStringSubmatch(rest)
		if parts == nil {
			return nil, false
		}
		rest = rest[len(parts[0]):]
		value, err := strconv.Unquote(`"` + parts[3][1:len(parts[3])-1] + `"`)
		if !strings.HasSuffix(parts[2], "~") {
			value = regexp.QuoteMeta(value)
		}
		pattern, bad := regexp.Compile("^(?:" + value + ")$")
		if err != nil || bad != nil {
			return nil, false
		}
		chosen = filter(chosen, func(s stream) bool {
			return pattern.MatchString(labelsOf(s)[parts[1]]) != strings.HasPrefix(parts[2], "!")
		})
	}
	return chosen, true
}

func filter(all []stream, keeps func(stream) bool) (kept []stream) {
	for _, s := range all {
		if keeps(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

func sortedKeys[K string | int64, V any](m map[K]V) []K {
	keys := []K{}
	for key := range m {
		keys = append(keys, key)
	}
	sort.Slice(keys, func(i, j int) bool { return keys[i] < keys[j] })
	return keys
}

// The values of one label, or for "" the names of all.
func listLabels(chosen []stream, labelsOf func(stream) map[string]string, name string) []string {
	seen := map[string]bool{}
	for _, s := range chosen {
		for key, value := range labelsOf(s) {
			if name == "" {
				seen[key] = true
			} else if key == name {
				seen[value] = true
			}
		}
	}
	return sortedKeys(seen)
}
