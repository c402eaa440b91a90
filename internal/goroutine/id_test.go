package goroutine

import (
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
)

func checkIDs(t *testing.T) {
	var seen sync.Map
	var wg sync.WaitGroup
	for range 200 {
		wg.Go(func() {
			id := ID()
			if trace := string(debug.Stack()); !strings.HasPrefix(trace, fmt.Sprintf("goroutine %d ", id)) {
				t.Errorf("ID() = %d in\n%s", id, trace)
			}
			if _, taken := seen.LoadOrStore(id, true); taken {
				t.Errorf("two goroutines have ID %d", id)
			}
		})
	}
	wg.Wait()
}

func TestID(t *testing.T) {
	if !quickIDWorks {
		t.Error("the quick id disagrees with the stack trace on this Go release")
	}
	checkIDs(t)
}

func TestIDFallsBack(t *testing.T) {
	here := ID()
	for name, wrong := range map[string]func() int64{
		"zero":              func() int64 { return 0 },
		"off by one":        func() int64 { return traceID() + 1 },
		"right on this one": func() int64 { return here },
	} {
		if agreesWithTrace(wrong) {
			t.Errorf("an id that is %s passed the check", name)
		}
	}
	defer func(was bool) { quickIDWorks = was }(quickIDWorks)
	quickIDWorks = false
	checkIDs(t)
}

func TestParseHeader(t *testing.T) {
	for line, want := range map[string]int64{
		"goroutine 7 [running]:":                 7,
		"goroutine 9876543210 gp=0x1 m=0 [idle]": 9876543210,
		"goroutine running on other thread":      0,
		"created by main.f in goroutine 1":       0,
		"":                                       0,
	} {
		if id, ok := parseHeader([]byte(line)); id != want || ok != (want != 0) {
			t.Errorf("parseHeader(%q) = %d, %t, want %d", line, id, ok, want)
		}
	}
}
