package main

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"go.uber.org/atomic"

	"github.com/swiftrt/swiftrt/heapobject"
)

const (
	records     = 100
	reportEvery = time.Millisecond
	cacheLife   = 2 * time.Millisecond
)

// record returns what a version of the index holds for id. All have one length.
func record(version, id int) string { return fmt.Sprintf("version %06d, record %03d\n", version, id) }

// metrics is shared by all the versions of the index.
type metrics struct {
	opened, closed, lookups atomic.Int64
	reporters               sync.WaitGroup
}

// An index is one version of the data: a file, with a cache in front of it.
//
// Its goroutine and its timer use a plain *index and hold no count, or the index
// could never die. They may run after Deinit, and then see what Deinit left.
type index struct {
	version int
	file    *os.File
	metrics *metrics
	stop    chan struct{}

	mu         sync.Mutex
	cache      map[int]string
	expiry     *time.Timer
	unreported int64 // lookups
	closed     bool
}

// buildIndex writes a version to a new file in dir. The result is owned.
func buildIndex(dir string, version int, m *metrics) (heapobject.Ref[index], error) {
	file, err := os.CreateTemp(dir, "*.index")
	if err != nil {
		return heapobject.Ref[index]{}, err
	}
	r := heapobject.New(index{version: version, file: file, metrics: m, stop: make(chan struct{}), cache: map[int]string{}})
	defer r.Release() // deletes the file, unless r has moved to the caller
	x := r.Get()
	x.start()

	var data []byte
	for id := range records {
		data = append(data, record(version, id)...)
	}
	if _, err := file.Write(data); err != nil {
		return heapobject.Ref[index]{}, err
	}
	return r.Move(), nil
}

func (x *index) start() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.expiry = time.AfterFunc(cacheLife, x.expire)
	x.metrics.opened.Inc()
	x.metrics.reporters.Go(x.reportUntilStopped)
}

// lookup needs the file, so its caller must hold a count.
func (x *index) lookup(id int) (string, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.unreported++
	if text, ok := x.cache[id]; ok {
		return text, nil
	}
	data := make([]byte, len(record(x.version, id)))
	if _, err := x.file.ReadAt(data, int64(id*len(data))); err != nil {
		return "", err
	}
	x.cache[id] = string(data)
	return x.cache[id], nil
}

// expire is the timer's function. It may already have fired when Deinit stops it.
func (x *index) expire() {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.closed {
		clear(x.cache)
		x.expiry.Reset(cacheLife)
	}
}

// reportUntilStopped is the background goroutine. Its last report follows Deinit.
func (x *index) reportUntilStopped() {
	defer x.report()
	ticker := time.NewTicker(reportEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			x.report()
		case <-x.stop:
			return
		}
	}
}

func (x *index) report() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.metrics.lookups.Add(x.unreported)
	x.unreported = 0
}

// Deinit runs inside the last release, whether that is a handler's or a reload's.
func (x *index) Deinit() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.closed = true
	x.expiry.Stop()
	close(x.stop)
	x.metrics.closed.Inc()
	return errors.Join(x.file.Close(), os.Remove(x.file.Name()))
}
