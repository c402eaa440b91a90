package exclusivity_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

var siteVar int

// nextLine returns the place of the line after its call.
func nextLine() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d.", file, line+1)
}

func inlinedAt() string                { return nextLine() }
func inlinedBegin() exclusivity.Access { return exclusivity.Begin(&siteVar, modify) }

func TestSites(t *testing.T) {
	// Each form notes its place, and calls during while its access is open.
	asValue, withAsValue := exclusivity.Begin[int], exclusivity.With[int]
	forms := map[string]func(at *string, during func()){
		"Begin": func(at *string, during func()) {
			*at = nextLine()
			defer exclusivity.Begin(&siteVar, modify).End()
			during()
		},
		"BeginIn": func(at *string, during func()) {
			*at = nextLine()
			defer exclusivity.BeginIn(exclusivity.Current(), &siteVar, modify).End()
			during()
		},
		"With": func(at *string, during func()) {
			*at = nextLine()
			exclusivity.With(&siteVar, modify, func(*int) { during() })
		},
		"inlined caller": func(at *string, during func()) {
			*at = inlinedAt()
			defer inlinedBegin().End()
			during()
		},
		"Begin as a value": func(at *string, during func()) {
			*at = nextLine()
			defer hide(asValue)(&siteVar, modify).End()
			during()
		},
		"With as a value": func(at *string, during func()) {
			*at = nextLine()
			hide(withAsValue)(&siteVar, modify, func(*int) { during() })
		},
	}
	if !inlining() {
		delete(forms, "Begin as a value") // its wrapper is then one frame too many
	}
	for firstName, first := range forms {
		for secondName, second := range forms {
			t.Run(firstName+", then "+secondName, func(t *testing.T) {
				var previous, current string
				err := testutil.Recover(func() { first(&previous, func() { second(&current, func() {}) }) })
				testutil.WantPanic(t, func() { panic(err) }, exclusivity.ErrConflict,
					"Previous access (a modification) started at "+previous, "Current access (a modification) started at "+current)
			})
		}
	}
}

// inlining reports whether the compiler has inlined it.
func inlining() bool { return callerIsInlined() }

//go:noinline
func callerIsInlined() bool {
	pcs := make([]uintptr, 2)
	frame, _ := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)]).Next()
	return frame.Func == nil
}

//go:noinline
func hide[F any](f F) F { return f }

func TestSiteInAGoroutinesFirstFrames(t *testing.T) {
	open := make(chan []exclusivity.Info)
	list := func(*int) { open <- exclusivity.Current().Open() }
	want := nextLine()
	go func() { exclusivity.Begin(&siteVar, read); list(nil) }()
	if got := (<-open)[0]; fmt.Sprintf("%s:%d.", got.File, got.Line) != want {
		t.Errorf("%v, want it started at %s", got, want)
	}
	go exclusivity.With(&siteVar, read, list)
	if got := <-open; len(got) != 1 {
		t.Errorf("open accesses = %v, want 1", got)
	}
}
