package index

// A Cache holds the newest segments.
type Cache struct {
	limit    int
	segments []*Segment
}

// NewCache returns a cache of at most limit segments.
func NewCache(limit int) *Cache {
	return &Cache{limit: limit}
}

// Keep adds a segment, evicting the oldest if the cache is full.
func (c *Cache) Keep(segment *Segment) {
	if len(c.segments) == c.limit {
		c.segments = append(c.segments[:0], c.segments[1:]...)
	}
	c.segments = append(c.segments, segment)
}

// Len returns the number of segments held.
func (c *Cache) Len() int {
	return len(c.segments)
}
