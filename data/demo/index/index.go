// Package index is an inverted index with typo-tolerant search.
package index

import "strings"

// A Segment maps each word of a batch to the lines that hold it.
type Segment struct {
	postings map[string][]int
	words    []string
}

// NewSegment returns an empty segment.
func NewSegment() *Segment {
	return &Segment{postings: map[string][]int{}}
}

func (s *Segment) post(word string, id int) {
	s.postings[word] = append(s.postings[word], id)
}

// Add indexes one line.
func (s *Segment) Add(id int, level, message string) {
	s.post(strings.ToLower(level), id)
	for _, word := range strings.Fields(message) {
		s.post(word, id)
	}
}

// Seal makes the segment ready for searching.
func (s *Segment) Seal() {
	for word := range s.postings {
		s.words = append(s.words, word)
	}
	s.words = mergeSort(s.words, func(a, b string) bool { return a < b })
}

// Search counts the lines with a word at most typos edits away from query.
func (s *Segment) Search(query string, typos int) int {
	lines := 0
	for _, word := range s.words {
		if distance(query, word) <= typos {
			lines += len(s.postings[word])
		}
	}
	return lines
}

func smaller(a, b int) int {
	if a < b {
		return a
	}
	return b
}

func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 0; i < len(a); i++ {
		diagonal := row[0]
		row[0] = i + 1
		for j := 0; j < len(b); j++ {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], smaller(diagonal, smaller(row[j], row[j+1])+1)
		}
	}
	return row[len(b)]
}

func mergeSort[T any](items []T, less func(a, b T) bool) []T {
	if len(items) < 2 {
		return items
	}
	left := mergeSort(items[:len(items)/2], less)
	right := mergeSort(items[len(items)/2:], less)
	merged := make([]T, 0, len(items))
	for len(left) > 0 && len(right) > 0 {
		if less(right[0], left[0]) {
			merged, right = append(merged, right[0]), right[1:]
		} else {
			merged, left = append(merged, left[0]), left[1:]
		}
	}
	return append(append(merged, left...), right...)
}
