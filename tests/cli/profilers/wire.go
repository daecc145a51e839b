package main

import (
	"encoding/binary"
	"encoding/json"
	"net/http"
	"strings"
)

type object = map[string]any

func reply(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(body)
}

type message []byte

func (m message) number(field int, value int64) message {
	return binary.AppendUvarint(binary.AppendUvarint(m, uint64(field<<3)), uint64(value))
}

func (m message) bytes(field int, value []byte) message {
	return append(binary.AppendUvarint(binary.AppendUvarint(m, uint64(field<<3|2)), uint64(len(value))), value...)
}

type fields struct {
	numbers map[int]int64
	texts   map[int]string
}

// The schema has a letter for each field from 1 on: n for a number, b for bytes, - for one not handled.
func decode(data []byte, schema string) (fields, bool) {
	f := fields{map[int]int64{}, map[int]string{}}
	for len(data) > 0 {
		key, n := binary.Uvarint(data)
		if n <= 0 || key>>3 == 0 || key>>3 > uint64(len(schema)) {
			return f, false
		}
		value, m := binary.Uvarint(data[n:])
		if m <= 0 {
			return f, false
		}
		field := int(key >> 3)
		data = data[n+m:]
		switch {
		case key&7 == 0 && schema[field-1] == 'n':
			f.numbers[field] = int64(value)
		case key&7 == 2 && schema[field-1] == 'b' && value <= uint64(len(data)):
			f.texts[field], data = string(data[:value]), data[value:]
		default:
			return f, false
		}
	}
	return f, true
}

// As a merge is: one sample type, no labels and no duration.
func encodeProfile(p profile, profileType string, date, period int64) message {
	var m message
	table := []string{""}
	index := func(text string) int64 {
		table = append(table, text)
		return int64(len(table) - 1)
	}
	parts := strings.Split(profileType, ":")
	m = m.bytes(1, message{}.number(1, index(parts[1])).number(2, index(parts[2])))
	for i, name := range append([]string{"main.main"}, sortedKeys(p)...) {
		id, file := int64(i+1), "/build/shop/main.go"
		if name == "other" {
			file = ""
		}
		if i > 0 {
			m = m.bytes(2, message{}.number(1, id).number(1, 1).number(2, p[name]))
		}
		m = m.bytes(4, message{}.number(1, id).bytes(4, message{}.number(1, id).number(2, int64(len(name)))))
		m = m.bytes(5, message{}.number(1, id).number(2, index(name)).number(4, index(file)))
	}
	m = m.bytes(11, message{}.number(1, index(parts[3])).number(2, index(parts[4])))
	for _, text := range table {
		m = m.bytes(6, []byte(text))
	}
	return m.number(9, date*1e6).number(12, period)
}
