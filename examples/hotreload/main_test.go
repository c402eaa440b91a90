package main

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/swiftrt/swiftrt/inspect"
)

func Example() {
	main()
	// Output:
	// 400 lookups, each from the version that it pinned
	// 41 indexes opened, 41 closed, and no file left
}

func TestUnderCheck(t *testing.T) {
	inspect.Check(t)
	var out strings.Builder
	if err := run(&out); err != nil || !strings.HasPrefix(out.String(), "400 lookups") || !strings.Contains(out.String(), "41 closed") {
		t.Errorf("output %q, error %v", &out, err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func get(s *service, path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.routes().ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
	return w
}

// The bubble fails the test if a goroutine is left behind.
func TestPinnedIndexOutlivesAReload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &service{dir: t.TempDir()}
		must(t, s.reload())
		pinned := s.current.Load()
		old := pinned.Get()
		must(t, s.reload())
		if text, err := old.lookup(7); text != record(1, 7) || get(s, "/records/7").Body.String() != record(2, 7) {
			t.Errorf("the old index gives %q and %v, or the service has not moved on", text, err)
		}
		time.Sleep(2 * cacheLife)
		synctest.Wait()
		if len(old.cache) != 0 || s.metrics.lookups.Load() != 2 {
			t.Error("the timer or the goroutine did not run")
		}

		_, err := old.lookup(8) // left for the last report
		must(t, errors.Join(err, pinned.Close()))
		if _, err := os.Stat(old.file.Name()); !errors.Is(err, fs.ErrNotExist) { //arc:ignore it shows what Deinit left
			t.Errorf("the last release left the file: %v", err)
		}
		must(t, s.reload()) // a new index must not take the old one's place in memory
		old.expire()        // as a timer does that fired just before Deinit
		if old.version != 1 || old.expiry.Stop() {
			t.Error("a late timer did not see the index as Deinit left it")
		}
		must(t, s.close())
		if n := s.metrics.lookups.Load(); n != 3 {
			t.Errorf("%d lookups were reported, want 3", n)
		}
	})
}

func TestFailures(t *testing.T) {
	inspect.Check(t)
	s := &service{dir: t.TempDir()}
	wantStatus := func(path string, want int) {
		if got := get(s, path).Code; got != want {
			t.Errorf("GET %s: status %d, want %d", path, got, want)
		}
	}
	wantStatus("/records/1", http.StatusServiceUnavailable)
	must(t, s.reload())
	s.dir = filepath.Join(s.dir, "missing")
	if err := s.reload(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reload into a missing folder: %v", err)
	}
	wantStatus("/records/1", http.StatusOK)
	for _, id := range []string{"-1", "100", "x"} {
		wantStatus("/records/"+id, http.StatusNotFound)
	}
	must(t, s.close())
}
