package right

import (
	"sync"
	"sync/atomic"
	"time"

	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
)

func joinByMutex() {
	r := New()
	defer r.Release()
	var mu sync.Mutex
	mu.Lock()
	go func() { defer mu.Unlock(); Use(r) }()
	mu.Lock()
}

func joinReaders(r Ref) {
	var mu sync.RWMutex
	for range 3 {
		mu.RLock()
		go func() { Use(r); mu.RUnlock() }()
	}
	mu.Lock()
}

type latch struct{ mu sync.Mutex }

func (l *latch) run(r Ref)   { Use(r); l.mu.Unlock() }
func (l *latch) start(r Ref) { l.mu.Lock(); go l.run(r) }
func (l *latch) finish()     { l.mu.Lock(); l.mu.Unlock() }

func joinByHelpers(l *latch) {
	r := New()
	l.start(r)
	l.finish()
	r.Release()
}

func joinTimerByMutex(mu *sync.Mutex) {
	r := New()
	defer r.Release()
	mu.Lock()
	time.AfterFunc(time.Second, func() { Use(r); mu.Unlock() })
	mu.Lock()
}

func joinBySpinning() {
	r := New()
	defer r.Release()
	var done atomic.Bool
	go func() { Use(r); done.Store(true) }()
	for !done.Load() {
	}
}

func joinByPolling(mu *sync.Mutex, done bool) {
	r := New()
	defer r.Release()
	go func() { mu.Lock(); Use(r); done = true; mu.Unlock() }()
	for {
		mu.Lock()
		finished := done
		mu.Unlock()
		if finished {
			return
		}
	}
}

func joinBySemaphore(slots chan int) {
	r := New()
	defer r.Release()
	slots <- 1
	go func() { Use(r); <-slots }()
	for range cap(slots) {
		slots <- 1
	}
}
