package inspect_test

import (
	"context"
	"fmt"
	"os"
	"runtime/pprof"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

// leakFrom leaks one object, depth goroutines down. Those between have exited by then.
func leakFrom(depth int, done *sync.WaitGroup) {
	if depth == 0 {
		heapobject.New(node{})
		return
	}
	done.Go(func() { leakFrom(depth-1, done) })
}

func TestChecksCoverTheirOwnGoroutines(t *testing.T) {
	var reports [4]string
	var started, finished sync.WaitGroup
	started.Add(len(reports))
	finished.Add(len(reports))
	var tests []func()
	for i := range reports {
		tests = append(tests, func() {
			reports[i] = check(func() {
				started.Done()
				started.Wait()
				var children sync.WaitGroup
				for range i {
					leakFrom(5, &children)
				}
				children.Wait()
				finished.Done()
				finished.Wait()
			})
		})
	}
	testutil.Together(append(tests, func() { started.Wait(); heapobject.New(node{}) })...)
	wantClean(t, reports[0])
	for i := 1; i < len(reports); i++ {
		wantText(t, reports[i], fmt.Sprintf("swiftrt: %d leaked", i))
	}
}

func leak() { heapobject.New(1) }

// underLabels calls f under labels of its own, and leaves the goroutine with none.
func underLabels(f func()) {
	pprof.Do(context.Background(), pprof.Labels("phase", "setup"), func(context.Context) { f() })
}

func inTimer(f func()) {
	done := make(chan struct{})
	time.AfterFunc(time.Microsecond, func() { f(); close(done) }) // with no delay, a bubble starts it as a go statement would
	<-done
}

// startWorker returns a function that runs its argument on one goroutine, until t ends.
func startWorker(t *testing.T) func(func()) {
	jobs, done := make(chan func()), make(chan struct{})
	t.Cleanup(func() { close(jobs) })
	t.Run("earlier", func(t *testing.T) {
		inspect.Check(t)
		go func() {
			for job := range jobs {
				job()
				done <- struct{}{}
			}
		}()
	})
	return func(job func()) { jobs <- job; <-done }
}

// waysToRun has functions that run their argument on a goroutine with no check's label.
func waysToRun(t *testing.T) map[string]func(*testing.T, func()) {
	worker := startWorker(t)
	return map[string]func(*testing.T, func()){
		"timer":      func(_ *testing.T, f func()) { inTimer(f) },
		"worker":     func(_ *testing.T, f func()) { worker(f) },
		"own labels": func(_ *testing.T, f func()) { testutil.Together(func() { underLabels(f) }) },
		"under Do":   func(_ *testing.T, f func()) { underLabels(func() { testutil.Together(f) }) },
		"grandchild": func(_ *testing.T, f func()) {
			underLabels(func() { testutil.Together(func() { testutil.Together(f) }) })
		},
		"after Do": func(t *testing.T, f func()) {
			underLabels(func() {})
			t.Run("outer", func(t *testing.T) { t.Run("inner", func(*testing.T) { f() }) })
		},
	}
}

func TestLeaksOnGoroutinesWithNoLabel(t *testing.T) {
	t.Run("paused", func(t *testing.T) { // until this test returns, and not to blame
		inspect.Check(t)
		t.Parallel()
	})
	for name, run := range waysToRun(t) {
		t.Run(name, func(t *testing.T) {
			wantText(t, check(func() { run(t, leak) }), "swiftrt: 1 leaked")
		})
		t.Run("unchecked "+name, func(t *testing.T) { run(t, leak) })
	}
}

func TestNoBlameForATestWithNoCheck(t *testing.T) {
	for name, run := range waysToRun(t) {
		begun, leaked, ended := make(chan struct{}), make(chan struct{}), make(chan struct{})
		testutil.Together(func() {
			t.Run(name+" checked", func(t *testing.T) {
				defer close(ended)
				wantClean(t, check(func() { close(begun); <-leaked }))
			})
		}, func() {
			t.Run(name+" unchecked", func(t *testing.T) {
				<-begun
				run(t, leak)
				close(leaked)
				<-ended
			})
		})
	}
}

func TestTimerInABubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wantText(t, check(func() { inTimer(leak) }), "1 leaked")
	})
}

func TestGODEBUGIsLeftAsItWas(t *testing.T) {
	for _, settings := range []string{"unset", "", "tracebacklabels=0"} {
		if t.Setenv("GODEBUG", settings); settings == "unset" {
			_ = os.Unsetenv("GODEBUG")
		}
		check(func() {
			testutil.Together(leak)
			if inspect.LabelInTrace() == "" {
				t.Error("the trace has no label")
			}
			if got, isSet := os.LookupEnv("GODEBUG"); isSet != (settings != "unset") || isSet && got != settings {
				t.Errorf("GODEBUG went from %q to %q", settings, got)
			}
		})
	}
}
