package object

import (
	"errors"
	"fmt"
	"sync"
)

// finishSlow completes the teardown while a panic or a Goexit unwinds through it.
// That first one goes on to the caller. Later panics go to the error handler.
func (t *teardown) finishSlow() {
	defer func() {
		// Work is left only if another deinit called Goexit. That cannot be stopped,
		// and each would nest deeper here, so each further one costs a goroutine.
		for len(t.stack) > 0 {
			var wg sync.WaitGroup
			wg.Go(t.drain)
			wg.Wait()
		}
		Report(errors.Join(t.errs...))
	}()
	t.drain()
}

func (t *teardown) drain() {
	for len(t.stack) > 0 {
		if err := Recovered(t.loop); err != nil {
			t.errs = append(t.errs, fmt.Errorf("teardown: %w", err))
		}
	}
}

// Recovered runs f, and returns its panic as an error.
func Recovered(f func()) (err error) {
	defer func() {
		switch v := recover().(type) {
		case nil:
		case error:
			err = fmt.Errorf("panic: %w", v)
		default:
			err = fmt.Errorf("panic: %v", v)
		}
	}()
	f()
	return nil
}
