// Package stress holds a seeded, model-based test of the whole library, and no
// other code.
//
// In each round, workers on one to eight goroutines mix the public operations at
// random, while callbacks return errors, panic and call runtime.Goexit. A model in
// plain Go records who holds what. Whenever the workers pause, every count must be
// the model's, and whatever the model cannot reach must have been deinitialised
// exactly once. A round ends with nothing left.
//
// The test takes about two seconds. To run it for longer, and to check that memory
// stays flat as well:
//
//	go test ./stress -v -timeout=0 -soak=10m
//
// A failure prints the -seed that starts with its round. That repeats a round with
// one worker exactly. With more, the scheduler has a say too.
package stress
