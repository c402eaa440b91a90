package main

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/swiftrt/swiftrt/heapobject"
)

// A service answers from the current index, and replaces it on request.
type service struct {
	dir     string
	metrics metrics
	current heapobject.Atomic[index]

	reloading sync.Mutex // keeps the versions in order
	version   int
}

func (s *service) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /records/{id}", s.serveRecord)
	mux.HandleFunc("POST /reload", func(w http.ResponseWriter, _ *http.Request) {
		if err := s.reload(); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	return mux
}

func (s *service) serveRecord(w http.ResponseWriter, r *http.Request) {
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil || id < 0 || id >= records {
		http.NotFound(w, r)
		return
	}

	pinned := s.current.Load() // this version stays open, whatever is reloaded meanwhile
	defer pinned.Release()
	if pinned.IsNil() {
		http.Error(w, "no index is loaded", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Index-Version", strconv.Itoa(pinned.Get().version))
	text, err := pinned.Get().lookup(id)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	_, _ = io.WriteString(w, text) // fails only if the client has gone
}

// reload waits for no handler. If one has pinned the old index, its release closes it.
func (s *service) reload() error {
	old, err := s.swapInNext()
	if err != nil {
		return fmt.Errorf("the old index stays: %w", err)
	}
	return old.Close() // outside the lock, since it may run Deinit
}

// swapInNext returns the old index, owned.
func (s *service) swapInNext() (heapobject.Ref[index], error) {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	next, err := buildIndex(s.dir, s.version+1, &s.metrics)
	if err != nil {
		return heapobject.Ref[index]{}, err
	}
	s.version++
	return s.current.Swap(next), nil
}

// close gives up the current index, and waits for every version's last report.
func (s *service) close() error {
	err := s.current.Close()
	s.metrics.reporters.Wait()
	return err
}
