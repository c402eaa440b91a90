package inspect

import (
	"bytes"
	"context"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"runtime/pprof"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/swiftrt/swiftrt/internal/goroutine"
)

// A goroutine inherits the profiler labels of the one that starts it, so a label that
// lists the enclosing checks marks the goroutines of a test, even after those in between
// have exited.

const labelKey, labelPrefix = "swiftrt", "swiftrtcheck"

func setLabel(s *scope) {
	ctx, ids := context.Background(), ""
	const maxLength = 100 // beyond it, the outer checks are left out
	for ; s != nil && len(ids) < maxLength; s = s.parent {
		ids += "_" + strconv.Itoa(s.id)
	}
	if ids != "" {
		ctx = pprof.WithLabels(ctx, pprof.Labels(labelKey, labelPrefix+ids))
	}
	pprof.SetGoroutineLabels(ctx)
}

// labelledScope returns the innermost open check in the goroutine's label. It needs tracker.mu.
func labelledScope() *scope {
	for field := range strings.SplitSeq(labelReader()(), "_") {
		if id, err := strconv.Atoi(field); err == nil && scopes[id] != nil {
			return scopes[id]
		}
	}
	return nil
}

// A labelContext lets a function see, or replace, the labels that package pprof takes
// from a context.
type labelContext struct {
	context.Context
	labels func(key any) any
}

func (c labelContext) Value(key any) any { return c.labels(key) }

// labelReader returns a function that reads the calling goroutine's label. Go has no such
// function, so this sets labels on a goroutine, and looks for the word of its descriptor
// that then points to them.
var labelReader = sync.OnceValue(func() (read func() string) {
	read = labelInTrace
	var probe sync.WaitGroup
	defer probe.Wait()
	probe.Go(func() {
		var labels reflect.Value
		ctx := pprof.WithLabels(context.Background(), pprof.Labels(labelKey, ""))
		pprof.SetGoroutineLabels(labelContext{ctx, func(key any) any {
			labels = reflect.ValueOf(ctx.Value(key))
			return ctx.Value(key)
		}})
		descriptor := goroutine.Here().Descriptor()
		if descriptor == nil || labels.Kind() != reflect.Pointer {
			return
		}
		const searched = 52 * 8 // a descriptor is longer than this
		for offset := 0; offset < searched; offset += 8 {
			if *(*uintptr)(unsafe.Add(descriptor, offset)) == labels.Pointer() {
				read = func() string { return labelAt(offset, labels.Type().Elem()) }
				return
			}
		}
	})
	return read
})

func labelAt(offset int, labelsType reflect.Type) string {
	labels := reflect.NewAt(labelsType, *(*unsafe.Pointer)(unsafe.Add(goroutine.Here().Descriptor(), offset)))
	label, _ := pprof.Label(labelContext{context.Background(), func(any) any { return labels.Interface() }}, labelKey)
	return label
}

var labelPattern = regexp.MustCompile(labelPrefix + `(_\d+)+`)

// labelInTrace serves the targets whose descriptors are out of reach. A stack trace shows
// labels only with a setting in GODEBUG, which is there only for this call.
func labelInTrace() string {
	settings, isSet := os.LookupEnv("GODEBUG")
	// These fail only for a malformed name or value.
	_ = os.Setenv("GODEBUG", strings.TrimPrefix(settings+",tracebacklabels=1", ","))
	trace := make([]byte, 1024)
	head, _, _ := bytes.Cut(trace[:runtime.Stack(trace, false)], []byte("\n"))
	if isSet {
		_ = os.Setenv("GODEBUG", settings)
	} else {
		_ = os.Unsetenv("GODEBUG")
	}
	return string(labelPattern.Find(head))
}
