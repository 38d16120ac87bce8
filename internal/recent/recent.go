// Package recent remembers the programs compiled for the input shapes that were seen last.
package recent

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/fn"
)

// capacity covers an image pyramid. A program holds no working memory between runs, so it is small.
const capacity = 32

// Cache is safe for concurrent use, and its zero value is empty.
type Cache[T any] struct {
	mu      sync.Mutex
	entries []*entry[T] // the least recently used first
}

type entry[T any] struct {
	key   string
	ready chan struct{}
	value T
	err   error
}

// Get returns the value of a key, calling build if it is not there. Goroutines that want the same
// key share one call. A failure is not remembered.
func (c *Cache[T]) Get(ctx context.Context, key string, build func() (T, error)) (T, error) {
	for {
		e, isNew := c.find(key)
		if isNew {
			c.fill(e, build)
			return e.value, e.err
		}
		select {
		case <-e.ready:
			if e.err == nil { // An error may be another caller's cancellation.
				return e.value, nil
			}
		case <-ctx.Done():
			return *new(T), ctx.Err()
		}
	}
}

// Habits is a [Cache] for what is worth building only if it is wanted again and again.
type Habits[T any] struct {
	cache  Cache[T]
	misses atomic.Uint64
}

// patience is the misses for each build. However keys come and go, a call then pays for a small part of one.
// It is prime, so that few loops are in step with it.
const patience = 11

// Get is [Cache.Get], but most misses return the zero value, so a key that comes up seldom is seldom built.
func (h *Habits[T]) Get(ctx context.Context, key string, build func() (T, error)) (T, error) {
	if !h.cache.has(key) && h.misses.Add(1)%patience != 0 {
		return *new(T), nil
	}
	return h.cache.Get(ctx, key, build)
}

func (c *Cache[T]) has(key string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.entries, func(e *entry[T]) bool { return e.key == key })
}

var errUnfinished = errors.New("the build panicked")

func (c *Cache[T]) fill(e *entry[T], build func() (T, error)) {
	defer func() {
		if e.err != nil {
			c.mu.Lock()
			c.entries = slices.DeleteFunc(c.entries, func(other *entry[T]) bool { return other == e })
			c.mu.Unlock()
		}
		close(e.ready)
	}()
	e.err = errUnfinished
	e.value, e.err = build()
}

func (c *Cache[T]) find(key string) (e *entry[T], isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.entries, func(e *entry[T]) bool { return e.key == key })
	if isNew = i < 0; isNew {
		e = &entry[T]{key: key, ready: make(chan struct{})}
		c.entries = slices.Delete(c.entries, 0, max(len(c.entries)+1-capacity, 0))
	} else {
		e = c.entries[i]
		c.entries = slices.Delete(c.entries, i, i+1)
	}
	c.entries = append(c.entries, e)
	return e, isNew
}

// AppendSignature adds x's device, dtype and shape to a key.
func AppendSignature(key []byte, x core.Value) []byte {
	if device := fn.DeviceOf(x); device != core.CPU() {
		key = append(append(append(key, 0xff), device.String()...), 0xff) // which is no dtype, and in no text
	}
	key = append(key, byte(x.DType()), byte(x.Rank()))
	for axis := range x.Rank() {
		key = binary.AppendUvarint(key, uint64(x.Size(axis)))
	}
	return key
}
