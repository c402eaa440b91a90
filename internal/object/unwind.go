package object

import (
	"errors"
	"fmt"
	"log"
	"sync"
)

// finishSlow completes the teardown while a panic or a Goexit unwinds through it.
// That first one goes on to the caller. Later panics go to the error handler.
func (t *teardown) finishSlow() {
	defer func() {
		// Work is left only if another deinit called Goexit. That cannot be stopped,
		// and each would nest deeper here, so each further one costs a goroutine.
		for t.top.layout != nil {
			var wg sync.WaitGroup
			wg.Go(t.drain)
			wg.Wait()
		}
		Report(errors.Join(t.errs...))
	}()
	t.drain()
}

func (t *teardown) drain() {
	for t.top.layout != nil {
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

// Guard runs a user's function in the middle of an operation, which nothing may stop. A
// panic goes to the error handler, and one in the handler to the log.
func Guard(f func()) {
	err := Recovered(f)
	if second := Recovered(func() { Report(err) }); second != nil {
		log.Printf("swiftrt: the error handler failed on %v: %v", err, second)
	}
}
